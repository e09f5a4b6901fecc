"""One finding: both wordings side by side, the reason, and the official's decision."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import errors, policy_widgets, session, ui
from dashboard.highlight import Mark, marked
from dashboard.strings import say, t
from engine.policy.checking.results import KIND_NAMES, VERDICT_NAMES, Finding, Reference, Verdict
from engine.policy.documents import KINDS, Clause
from engine.policy.review import Entry, Outcome, citation, clause_name, source
from guandian.services import checks

# Nothing found is grey, never the colour of a pass.
TONES: dict[Verdict, str] = {
    "conflict": "negative",
    "review": "warning",
    "consistent": "positive",
    "no_basis": "neutral",
}
_OUTCOMES: dict[Outcome, str] = {"accepted": ":material/check:", "dismissed": ":material/close:"}
_SIDE = Markup('<div><p class="gd-meta">{}</p><p class="gd-quote gd-{}">{}</p></div>')


def verdict_badge(verdict: Verdict) -> Markup:
    return ui.badge(say(VERDICT_NAMES[verdict]), TONES[verdict])


def comparison(clause: Clause, finding: Finding) -> Markup:
    ours = marked(clause.full_text, [Mark(*span, "negative") for span in finding.marks])
    sides = _SIDE.format(t("check.draft_side", place=clause_name(clause)), TONES[finding.verdict], ours)
    if (reference := finding.reference) and reference.text:
        theirs = marked(reference.text, [Mark(*span, "positive") for span in reference.marks])
        sides += _SIDE.format(source(finding) + _kind(finding), "accent", theirs)
    return Markup('<div class="gd-sides">{}</div>').format(sides)


def elsewhere(references: Sequence[Reference]) -> Markup:
    if not references:
        return Markup()
    quotes = Markup().join(_SIDE.format(citation(each), "neutral", each.text) for each in references)
    return Markup('<details class="gd-elsewhere"><summary>{}</summary>{}</details>').format(
        t("check.elsewhere"), quotes
    )


def _kind(finding: Finding) -> str:
    kind = finding.reference.kind if finding.reference and finding.kind != "internal" else ""
    return f" · {policy_widgets.kind_name(kind)}" if kind in KINDS else ""


def finding_card(check_id: int, entry: Entry) -> None:
    finding, decision = entry.finding, entry.decision
    key = f"finding-{check_id}-{entry.key}"
    state = ui.badge(t(f"check.decided.{decision.outcome}"), "accent") if decision else ""
    with ui.panel(None, key=key):
        ui.html(
            Markup(
                '<p class="gd-finding">{}<b>{}</b><span>{}</span>{}</p><p class="gd-reason">{}</p>{}{}'
            ).format(
                verdict_badge(finding.verdict),
                say(KIND_NAMES[finding.kind]) if finding.kind else "",
                clause_name(entry.clause),
                state,
                say(finding.reason),
                comparison(entry.clause, finding),
                elsewhere(entry.elsewhere),
            )
        )

        @errors.callback
        def decide(outcome: Outcome | None) -> None:
            checks.decide(*session.acting(), check_id, entry.key, outcome, st.session_state[f"{key}-note"])

        with st.container(horizontal=True, vertical_alignment="center"):
            st.text_input(
                t("check.note"),
                decision.note if decision else "",
                key=f"{key}-note",
                placeholder=t("check.note_hint"),
                label_visibility="collapsed",
                on_change=decide if decision else None,
                args=(decision.outcome,) if decision else None,
            )
            for outcome, icon in _OUTCOMES.items():
                taken = decision is not None and decision.outcome == outcome
                st.button(
                    t(f"check.decide.{outcome}"),
                    key=f"{key}-{outcome}",
                    icon=icon,
                    type="primary" if taken else "secondary",
                    on_click=decide,
                    args=(outcome,),
                )
            if decision:
                st.button(t("check.undo"), key=f"{key}-undo", type="tertiary", on_click=decide, args=(None,))
