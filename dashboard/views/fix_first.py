"""The issues that shoppers complain of, the costliest first."""

import streamlit as st
from markupsafe import Markup

from dashboard import session, ui
from dashboard.drill import reviews_button
from dashboard.highlight import Mark, marked
from dashboard.insight_frame import answer, listed, open_page
from dashboard.strings import say, t
from engine.insights.shares import percent
from guandian.services.insights import priorities
from guandian.services.insights.priorities import Issue, Priorities, cost_figure

_SHOWN = 8
_FIGURES = Markup(
    '<div class="gd-issue"><h3><i>{rank}</i>{name}</h3><p><b>−{cost}</b> {unit}</p>'
    '<div class="gd-cost"><span style="width:{width:.1%}"></span>'
    '<i style="left:{low:.1%};right:{rest:.1%}"></i></div>'
    "<p>{note}</p></div>"
)


def _figures(issue: Issue, rank: str, found: Priorities) -> Markup:
    widest = max(each.cost.high for each in found.issues + found.vague) or 1
    cost, low, high = (cost_figure(value, found.unit) for value in issue.cost)
    return _FIGURES.format(
        rank=rank,
        name=say(issue.name),
        cost=cost,
        unit=t(f"fix_first.unit.{found.unit}"),
        width=issue.cost.value / widest,
        low=issue.cost.low / widest,
        rest=1 - issue.cost.high / widest,
        note=t("fix_first.note", low=low, high=high, share=percent(issue.share.value)),
    )


def _card(issue: Issue, rank: str, found: Priorities) -> None:
    name = say(issue.name)
    with st.container(border=True, key=f"gd-card-issue-{issue.key}"):
        figures, words = st.columns((2, 3), gap="medium")
        with figures:
            ui.html(_figures(issue, rank, found))
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                reviews_button(
                    t("insights.read", n=issue.share.count), name, issue.reviews, f"issue-{issue.key}"
                )
                if issue.where:
                    place, share = issue.where
                    label = t("fix_first.where", name=place.name[:24], share=percent(share.value))
                    reviews_button(
                        label, f"{name} · {place.name}", place.reviews, f"where-{issue.key}", quiet=True
                    )
        with words:
            quotes = (
                marked(each.text, [Mark(each.start, each.end, "negative", 0.4)]) for each in issue.quotes
            )
            ui.html(Markup().join(map(Markup('<p class="gd-quote">{}</p>').format, quotes)))


def render() -> None:
    scope = open_page("fix_first")
    if scope is None:
        return
    found = session.cached(priorities.priorities, scope.filter)
    if not found.issues + found.vague:
        ui.empty(t("fix_first.none.title"), t("fix_first.none.hint"), "thumb_up")
        return
    if top := found.issues[:3]:
        cost = cost_figure(sum(issue.cost.value for issue in top), found.unit)
        sentence = t("fix_first.answer", names=listed([say(issue.name) for issue in top]))
        note = t(f"fix_first.gain.{found.unit}", cost=cost)
        answer(sentence, note if top[0].share.count >= 5 else t("fix_first.thin"))
    everything = st.session_state.get("all-issues", False)
    with st.container(gap="xsmall"):
        for rank, issue in enumerate(found.issues[: None if everything else _SHOWN], start=1):
            _card(issue, str(rank), found)
    if rest := len(found.issues[_SHOWN:]) + len(found.vague) * bool(found.issues):
        st.toggle(t("fix_first.more", n=rest), key="all-issues")
    if found.vague and (everything or not found.issues):
        ui.caption(t("fix_first.vague"))
        with st.container(gap="xsmall"):
            for issue in found.vague:
                _card(issue, "", found)
