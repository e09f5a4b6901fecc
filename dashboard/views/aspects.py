"""What shoppers praise and complain of: in all, by product or SKU, over time, and in their words."""

import streamlit as st
from markupsafe import Markup

from dashboard import errors, insight_charts, session, theme, ui
from dashboard.drill import linked_chart, word_reviews
from dashboard.filters import Scope
from dashboard.insight_charts import Series, side_series
from dashboard.insight_frame import answer, open_page, sentences, with_mix
from dashboard.strings import say, t
from engine.insights.shares import FEWEST_REVIEWS, percent
from engine.labels import SENTIMENTS
from guandian.services.insights import aspects, topics
from guandian.services.insights.aspects import Aspects
from guandian.services.insights.topics import SIDES, Side, Topic
from guandian.services.items import Filter

_INKS = {"positive": "#1F5F9B", "neutral": "#46525F", "negative": "#B4481A"}


def _behind(topic: Topic, side: Side, chosen: Filter, *where: str) -> tuple[str, Filter]:
    return " · ".join([*where, say(topic.name), t(f"insights.side.{side}")]), topic.reviews(chosen, side)


def _answer(found: Aspects) -> None:
    said = []
    for side in SIDES[::-1]:
        topic = max(found.topics, key=lambda topic: found.overall[topic, side].value)
        if (share := found.overall[topic, side]).count:
            said.append(t(f"aspects.answer.{side}", name=say(topic.name), share=percent(share.value)))
    if said:
        answer(sentences(*said))


def _overall(found: Aspects, chosen: Filter) -> None:
    sides = SIDES[::-1]
    series = [side_series(side, [found.overall[topic, side] for topic in found.topics]) for side in sides]
    with ui.panel(t("aspects.overall.title"), t("aspects.overall.note")):
        figure = insight_charts.opposed([say(topic.name) for topic in found.topics], *series)
        linked_chart(figure, "aspects", lambda row, side: _behind(found.topics[row], sides[side], chosen))
        with st.popover(t("aspects.topics.title"), icon=":material/add:"), st.container(width=380):
            _own_topics()


def _heat_map(found: Aspects, scope: Scope) -> None:
    fields = sorted(
        (field for field, table in found.by.items() if table.groups),
        key=lambda field: len(found.by[field].groups) < 2,
    )
    with ui.panel(t("aspects.heat.title"), t("aspects.heat.note")):
        if not fields:
            named = scope.facets.products or scope.facets.skus
            ui.caption(t("aspects.heat.few", n=FEWEST_REVIEWS) if named else t("aspects.heat.missing"))
            return
        with st.container(horizontal=True, gap="small"):
            side = ui.switch(
                t("aspects.heat.side"),
                {side: t(f"insights.side.{side}") for side in SIDES[::-1]},
                "heat-side",
            )
            names = {field: t(f"overview.by.{field}") for field in fields}
            field = ui.switch(t("aspects.heat.rows"), names, f"heat-{'-'.join(fields)}")
        table = found.by[field]
        columns = [
            Series(say(each.name), theme.COLOURS[side], table.shares[each, side]) for each in found.topics
        ]
        with st.container(key="gd-heat"):
            linked_chart(
                insight_charts.heat_map([group.name for group in table.groups], columns),
                "heat",
                lambda row, column: _behind(
                    found.topics[column], side, table.groups[row].reviews, table.groups[row].name
                ),
            )
        rest = t("aspects.heat.left_out", n=table.left_out, fewest=FEWEST_REVIEWS, most=aspects.MOST_GROUPS)
        if note := with_mix(rest if table.left_out else "", scope, field):
            ui.caption(note)


def _trend(found: Aspects, scope: Scope) -> None:
    periods = found.trend.groups
    with ui.panel(t("aspects.trend.title"), with_mix(t("insights.trend_note", n=FEWEST_REVIEWS), scope)):
        if len(periods) < 2:
            ui.caption(t("insights.few_periods") if scope.facets.first_day else t("overview.missing.dates"))
            return
        names = {position: say(topic.name) for position, topic in enumerate(found.topics)}
        topic = found.topics[ui.switch(t("aspects.trend.topic"), names, f"trend-{hash(found.topics)}")]
        linked_chart(
            insight_charts.lines(
                periods, [side_series(side, found.trend.shares[topic, side]) for side in SIDES]
            ),
            "aspect-trend",
            lambda row, side: _behind(topic, SIDES[side], periods[row].reviews, periods[row].name),
        )


def _cloud(label: str, chosen: Filter) -> None:
    words = session.cached(aspects.word_clouds, chosen)[label]
    with ui.panel(t("aspects.clouds.title", label=t(f"common.label.{label}"))):
        if not words:
            ui.caption(t("aspects.clouds.none"))
            return
        colours = {True: _INKS[label], False: theme.MUTED if label == "neutral" else theme.COLOURS[label]}
        linked_chart(
            insight_charts.cloud(words, colours),
            f"cloud-{label}",
            lambda position, _: word_reviews(words[position].word, label, chosen),
        )


@errors.callback
def _save_topic() -> None:
    keywords = st.session_state["topic-keywords"]
    topics.save_topic(*session.acting(), st.session_state["topic-name"] or keywords, keywords)


def _own_topics() -> None:
    ui.caption(t("aspects.topics.note"))
    for topic in session.cached(topics.list_topics):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            ui.html(
                Markup('<p class="gd-meta"><b>{}</b>{}</p>').format(say(topic.name), " ".join(topic.keywords))
            )
            st.button(
                t("common.delete"),
                key=f"delete-topic-{hash(topic)}",
                type="tertiary",
                on_click=errors.callback(topics.delete_topic),
                args=(*session.acting(), topic.key),
            )
    with st.form("topic", clear_on_submit=True, border=False):
        st.text_input(t("aspects.topics.name"), key="topic-name", placeholder="送礼")
        st.text_input(t("aspects.topics.keywords"), key="topic-keywords", placeholder="送人 送礼 礼盒")
        st.form_submit_button(t("aspects.topics.add"), type="primary", on_click=_save_topic)


def render() -> None:
    scope = open_page("aspects")
    if scope is None:
        return
    found = session.cached(aspects.aspects, scope.filter)
    if found.topics:
        _answer(found)
        _overall(found, scope.filter)
        _heat_map(found, scope)
        _trend(found, scope)
    else:
        with ui.panel(t("aspects.none"), t("aspects.topics.title")):
            _own_topics()
    with st.grid(3, min_column_width=330):
        for label in SENTIMENTS[::-1]:
            _cloud(label, scope.filter)
