"""Alerts for issues that rose, and this period against the last."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from dashboard import insight_charts, session, theme, ui
from dashboard.drill import linked_chart, linked_stats, reviews_button
from dashboard.filters import Scope
from dashboard.insight_charts import Series
from dashboard.insight_frame import answer, listed, open_page, sentences, with_mix
from dashboard.strings import say, t
from engine.insights.shares import FEWEST_REVIEWS, percent
from guandian.services.insights import changes
from guandian.services.insights.changes import Alert, Change, Changes
from guandian.services.insights.selection import during
from guandian.services.items import Filter

_MOST_CHARTS = 3
_MOST_ISSUES = 10


def _answer(alerts: list[Alert], scope: Scope) -> None:
    since = {alert.name: alert.period.first for alert in reversed(alerts) if alert.ongoing}
    if rising := [t("changes.since", name=say(name), day=day) for name, day in reversed(since.items())]:
        answer(t("changes.answer.rising", names=listed(rising[:4])), t("changes.method"), "negative")
    else:
        earlier = t("changes.answer.earlier", n=len(alerts)) if alerts else t("changes.method")
        answer(t("changes.answer.calm"), with_mix(earlier, scope))


def _alert_trend(alert: Alert, chosen: Filter, key: str) -> None:
    trend = session.cached(changes.issue_trend, replace(chosen, products=alert.reviews.products), alert.issue)
    if len(trend.periods) < 2:
        return

    def behind(position: int, _: int) -> tuple[str, Filter]:
        period = trend.periods[position]
        return f"{say(alert.name)} · {period.name}", replace(period.reviews, issue=alert.issue)

    series = Series(say(alert.name), theme.COLOURS["negative"], trend.shares)
    linked_chart(insight_charts.lines(trend.periods, [series], height=170), key, behind)


def _alert(alert: Alert, chosen: Filter, position: int) -> None:
    name = " · ".join(filter(None, (say(alert.name), alert.product)))
    state = (
        ui.badge(t("changes.alert.ongoing"), "negative")
        if alert.ongoing
        else ui.badge(t("changes.alert.past"))
    )
    shares = {"now": percent(alert.now.value), "before": percent(alert.before.value)}
    interval = {"low": percent(alert.now.low), "high": percent(alert.now.high)}
    note = t("changes.alert.note", period=alert.period, n=alert.now.count, size=alert.now.size, **interval)
    note = sentences(note, t("insights.same_mix") if alert.within_bands else "")
    body = Markup('<div class="gd-issue"><h3>{} {}</h3><p><b>{before} → {now}</b></p><p>{}</p></div>')
    with st.container(border=True, key=f"gd-card-alert-{position}"):
        figures, chart = (
            st.columns((2, 3), gap="medium") if position < _MOST_CHARTS else (st.container(), None)
        )
        with figures:
            ui.html(body.format(name, state, note, **shares))
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                reviews_button(
                    t("insights.read", n=alert.now.count), name, alert.reviews, f"alert-{position}"
                )
                label = t("changes.alert.earlier", n=alert.before.count)
                earlier = during(replace(alert.reviews, since=chosen.since), alert.baseline)
                reviews_button(label, name, earlier, f"baseline-{position}", quiet=True)
        if chart:
            with chart:
                _alert_trend(alert, chosen, f"alert-trend-{position}")


def _verdict(change: Change) -> str:
    direction = change.now.against(change.before)
    return t(f"changes.direction.{direction}") if direction else ""


def _periods(found: Changes, scope: Scope) -> None:
    periods = (found.period, found.previous)
    names = (t("changes.now", n=found.days), t("changes.before", n=found.days))
    negative = (found.negative.now, found.negative.before)
    tiles = [
        (
            ui.Stat(
                t("changes.negative", period=name),
                percent(share.value) if share.enough else "–",
                t(
                    "changes.tile",
                    period=period,
                    low=percent(share.low),
                    high=percent(share.high),
                    n=share.size,
                ),
            ),
            during(found.negative.reviews, period),
        )
        for name, period, share in zip(names, periods, negative, strict=True)
    ]
    linked_stats(tiles, "periods")
    if not all(share.enough for share in negative):
        ui.notice(t("changes.too_few", n=FEWEST_REVIEWS))
        return
    direction = found.negative.now.against(found.negative.before) or "same"
    ui.caption(with_mix(t(f"changes.overall.{direction}"), scope))
    if issues := found.issues[:_MOST_ISSUES]:
        now = Series(names[0], theme.COLOURS["negative"], [each.now for each in issues])
        before = Series(names[1], theme.COLOURS["neutral"], [each.before for each in issues])
        linked_chart(
            insight_charts.paired(
                [say(each.name) for each in issues], now, before, list(map(_verdict, issues))
            ),
            "changes",
            lambda row, period: (say(issues[row].name), during(issues[row].reviews, periods[period])),
        )


def render() -> None:
    scope = open_page("changes")
    if scope is None:
        return
    suggested = session.cached(changes.changes, scope.filter)
    if suggested is None:
        ui.empty(t("changes.no_dates.title"), t("changes.no_dates.hint"), "event_busy")
        return
    alerts = session.cached(changes.alerts, scope.filter)
    _answer(alerts, scope)
    for position, alert in enumerate(alerts):
        _alert(alert, scope.filter, position)
    with ui.panel(t("changes.periods.title"), t("changes.periods.note")):
        lengths = {days: t("changes.days", n=days) for days in changes.LENGTHS}
        days = ui.switch(t("changes.length"), lengths, f"period-{suggested.days}", suggested.days)
        if (
            found := suggested
            if days == suggested.days
            else session.cached(changes.changes, scope.filter, days)
        ):
            _periods(found, scope)
