"""The first screen: what each kind of user can do here, and where to begin."""

import streamlit as st
from markupsafe import Markup

from dashboard import errors, navigation, ui
from dashboard.sample import sample_button
from dashboard.strings import t

_POINTS = ("first", "second", "third")


def _audience(name: str, icon: str) -> None:
    points = Markup().join(Markup("<li>{}</li>").format(t(f"home.{name}.{point}")) for point in _POINTS)
    card = Markup('<section class="gd-audience">{}<p>{}</p><h2>{}</h2><ul>{}</ul></section>')
    ui.html(card.format(ui.icon_markup(icon), t(f"home.{name}.who"), t(f"home.{name}.promise"), points))


def _sample_check() -> None:
    if navigation.may_open("check") and st.button(t("home.officials.start"), icon=":material/play_arrow:"):
        # The first screen must not wait for the checker's libraries.
        from dashboard.views.check import open_sample

        with errors.shown(), st.spinner(t("common.job.running")):
            open_sample()


def render() -> None:
    hero = Markup('<header class="gd-hero"><h1>{}</h1><p>{}</p></header>')
    ui.html(hero.format(t("home.title"), t("home.lead")))

    with st.grid(3, min_column_width=280):
        with ui.panel(None):
            _audience("merchants", "storefront")
            sample_button("primary")
            navigation.link("datasets", t("home.merchants.start"))
        with ui.panel(None):
            _audience("officials", "account_balance")
            _sample_check()
            navigation.link("check", t("home.officials.also"))
        with ui.panel(None):
            _audience("annotators", "sell")
            if navigation.may_open("label") and st.button(
                t("home.annotators.start"), icon=":material/play_arrow:"
            ):
                navigation.go("label")
            navigation.link("try_it", t("home.annotators.also"))
    ui.caption(t("home.invented"))
