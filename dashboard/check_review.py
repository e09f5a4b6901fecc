"""A kept check: its figures, its findings, every clause, and what it rests on."""

import re
from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, policy_widgets, session, ui
from dashboard.account_widgets import local_minute, share_with
from dashboard.check_findings import TONES, comparison, elsewhere, finding_card, verdict_badge
from dashboard.strings import say, t
from engine.policy.checking.results import VERDICT_NAMES, ClauseCheck
from engine.policy.review import Review, clause_name
from guandian.services import checks
from guandian.services.checks import Check

_FINDINGS = 12  # on a page

Opener = Callable[[int | None], None]


def show_review(check: Check, open_check: Opener, edit: Callable[[], None]) -> None:
    review, own = check.review, session.user().manages(check.run.owner_id)
    kind = t("check.loose_clauses") if review.loose else policy_widgets.kind_name(review.kind)
    place = policy_widgets.place_name(review.territory)
    ui.header(review.title, t("check.scope", kind=kind, place=place, day=review.result.as_of))
    with st.container(horizontal=True):
        downloads.link(
            t("check.download"),
            "审查意见-" + re.sub(r"[^\w（）]", "", review.title)[:60] + ".docx",
            downloads.bytes_of(checks.word_report, check.run.id),
            f"check-report-{check.run.id}",
            type="primary",
            icon=":material/download:",
        )
        if own:
            st.button(t("check.edit"), icon=":material/edit:", on_click=edit)
        st.button(t("check.another"), icon=":material/add:", on_click=open_check, args=(None,))
    ui.stats(
        [
            ui.Stat(say(VERDICT_NAMES[verdict]), f"{count:,}", t(f"check.means.{verdict}"), TONES[verdict])
            for verdict, count in review.counts.items()
        ]
    )
    _warnings(review)
    names = [t("check.tab.findings"), t("check.tab.clauses"), t("check.tab.record")]
    findings, clauses, record = st.tabs(names, key=f"check-tabs-{check.run.id}")
    with findings:
        _findings(check)
    with clauses:
        _clauses(check)
    with record:
        _record(check, own, open_check)


def _warnings(review: Review) -> None:
    lines = [say(note) for note in review.result.notes]
    if not review.library.documents:
        lines.append(t("check.was_empty"))
    if review.library.sample:
        lines.append(t("check.was_sample"))
    if review.result.missing:
        lines.append(t("check.missing", titles="".join(f"《{title}》" for title in review.result.missing)))
    if lines:
        ui.notice("\n".join(lines), "warning")


def _findings(check: Check) -> None:
    entries = check.review.entries
    if not entries:
        ui.empty(t("check.nothing"), t("check.nothing_hint", n=check.review.counts["no_basis"]), "rule")
        return
    undecided = [entry for entry in entries if entry.decision is None]
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.caption(t("check.progress", n=len(entries), done=len(entries) - len(undecided)))
        only_open = st.toggle(t("check.only_open"), key=f"only-open-{check.run.id}")
    shown = undecided if only_open else entries
    with ui.paged(len(shown), _FINDINGS, f"findings-{check.run.id}-{(len(shown) - 1) // _FINDINGS}") as page:
        for entry in shown[page]:
            finding_card(check.run.id, entry)


def _clauses(check: Check) -> None:
    names = {t("common.all"): None} | {say(name): verdict for verdict, name in VERDICT_NAMES.items()}
    chosen = st.pills(
        t("check.tab.clauses"),
        list(names),
        default=t("common.all"),
        required=True,
        label_visibility="collapsed",
    )
    shown = [each for each in check.review.result.clauses if names[chosen] in (None, each.verdict)]
    key = f"clauses-{check.run.id}-{names[chosen]}"
    with ui.panel(None, t("check.clauses_hint")), ui.paged(len(shown), 60, key) as page:
        ui.html(Markup().join(map(_clause_row, shown[page])))


def _clause_row(check: ClauseCheck) -> Markup:
    findings = (
        Markup('<p class="gd-reason">{}</p>').format(say(finding.reason))
        + (comparison(check.clause, finding) if finding.reference else "")
        for finding in check.findings or (check.main,)
    )
    summary = "<summary><span>{}</span><span><b>{}</b> {}</span></summary>"
    return Markup(f'<details class="gd-clause-row">{summary}{{}}{{}}</details>').format(
        verdict_badge(check.verdict),
        clause_name(check.clause),
        check.clause.text,
        Markup().join(findings),
        elsewhere(check.elsewhere),
    )


def _record(check: Check, own: bool, open_check: Opener) -> None:
    library, draft_id = check.review.library, check.run.draft_id
    with ui.panel(t("check.basis")):
        facts = {"name": library.name, "n": library.documents, "newest": library.newest or "—"}
        ui.caption(
            t("check.library_state", updated=library.updated, **facts)
            if library.documents
            else t("check.was_empty")
        )
    with ui.panel(t("check.runs"), t("check.runs_hint")):
        for run in checks.list_runs(*session.acting(), draft_id)[:30]:
            tally = t("check.tally", n=run.conflicts, doubts=run.doubts)
            st.button(
                ui.md(f"{local_minute(run.created_at)} · {tally}"),
                key=f"run-{run.id}",
                type="tertiary",
                icon=":material/check:" if run.id == check.run.id else ":material/history:",
                on_click=open_check,
                args=(run.id,),
            )
    if not own:
        return
    share_with(
        f"share-draft-{draft_id}",
        t("check.share_hint"),
        checks.draft_guests(*session.acting(), draft_id),
        lambda names: checks.share_draft(*session.acting(), draft_id, names),
    )
    if policy_widgets.confirm(t("check.delete"), t("check.delete_question"), f"delete-draft-{draft_id}"):
        checks.delete_draft(*session.acting(), draft_id)
        open_check(None)
        st.rerun()
