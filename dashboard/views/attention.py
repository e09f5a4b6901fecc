"""Reviews that the stars and the averages hide."""

import streamlit as st
from markupsafe import Markup

from dashboard import session, ui
from dashboard.drill import linked_stats, reviews_button
from dashboard.filters import Scope, leave_out_copies
from dashboard.insight_frame import answer, listed, open_page
from dashboard.review_list import review_list
from dashboard.strings import say, t
from guandian.services.insights import attention
from guandian.services.insights.attention import KINDS, Attention, Finding

_LONGEST = 160


def _answer(found: Attention) -> None:
    if found.hazards.count:
        kinds = listed([say(name) for name, _ in found.kinds[:3]])
        answer(
            t("attention.answer.hazards", n=found.hazards.count, kinds=kinds),
            t("attention.answer.read"),
            "negative",
        )
    else:
        answer(t("attention.answer.safe"))


def _clusters(found: Attention, scope: Scope) -> None:
    left_out = scope.filter.copies is False
    label = t("attention.clusters.put_back") if left_out else t("attention.clusters.leave_out")
    st.button(
        label,
        type="primary",
        icon=":material/filter_alt:",
        on_click=leave_out_copies,
        args=(scope.dataset, not left_out),
    )
    ui.caption(t("attention.clusters.shown", shown=len(found.clusters), n=found.cluster_count))
    with st.container(gap="xsmall"):
        for position, (text, cluster) in enumerate(found.clusters):
            with st.container(border=True, key=f"gd-card-cluster-{position}"):
                words, button = st.columns((4, 1), vertical_alignment="center")
                with words:
                    ui.html(
                        Markup('<p class="gd-text">{}</p>').format(
                            text[:_LONGEST] + "…" * (len(text) > _LONGEST)
                        )
                    )
                with button:
                    label = t("insights.read", n=cluster.count)
                    reviews_button(label, say(KINDS["copies"]), cluster.reviews, f"cluster-{position}")


def _hazards(found: Attention) -> Finding:
    findings = [(t("common.all"), found.hazards), *((say(name), each) for name, each in found.kinds)]
    names = {position: f"{name} {each.count:,}" for position, (name, each) in enumerate(findings)}
    return findings[ui.switch(say(KINDS["hazards"]), names, f"hazard-{len(names)}")][1]


def render() -> None:
    scope = open_page("attention", whole=True)  # an import looks for these reviews last
    if scope is None:
        return
    found = session.cached(attention.attention, scope.filter)
    findings: dict[str, Finding] = {kind: getattr(found, kind) for kind in KINDS}
    names = {kind: say(name) for kind, name in KINDS.items()}
    _answer(found)
    tiles = [
        ui.Stat(names[kind], "–", t(f"attention.missing.{kind}"))
        if kind in found.missing
        else ui.Stat(names[kind], f"{finding.count:,}", t(f"attention.hint.{kind}"))
        for kind, finding in findings.items()
    ]
    linked_stats(
        [(tile, each.reviews) for tile, each in zip(tiles, findings.values(), strict=True)], "attention"
    )
    if not (present := {kind: name for kind, name in names.items() if findings[kind].count}):
        return
    kind = ui.switch(t("attention.show"), present, f"attention-{'-'.join(present)}")
    if kind == "copies":
        _clusters(found, scope)
    else:
        review_list((_hazards(found) if kind == "hazards" else findings[kind]).reviews, "attention")
