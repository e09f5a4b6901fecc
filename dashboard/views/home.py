"""The first screen: what each kind of user can do here, and where to begin."""

import streamlit as st
from markupsafe import Markup

from dashboard import navigation, ui
from dashboard.sample import sample_button
from dashboard.strings import t

_POINTS = ("first", "second", "third")


def _audience(name: str, icon: str) -> None:
    points = Markup().join(Markup("<li>{}</li>").format(t(f"home.{name}.{point}")) for point in _POINTS)
    card = Markup('<section class="gd-audience">{}<p>{}</p><h2>{}</h2><ul>{}</ul></section>')
    ui.html(card.format(ui.icon_markup(icon), t(f"home.{name}.who"), t(f"home.{name}.promise"), points))


def render() -> None:
    hero = Markup('<header class="gd-hero"><h1>{}</h1><p>{}</p></header>')
    ui.html(hero.format(t("home.title"), t("home.lead")))

    with st.grid(3, min_column_width=280):
        with ui.panel(None):
            _audience("merchants", "storefront")
            sample_button(primary=True)
            navigation.link("datasets", t("home.merchants.start"))
        with ui.panel(None):
            _audience("officials", "account_balance")
            navigation.link("check", t("home.officials.start"))
            navigation.link("stance", t("home.officials.also"))
        with ui.panel(None):
            _audience("annotators", "sell")
            navigation.link("label", t("home.annotators.start"))
            navigation.link("try_it", t("home.annotators.also"))
    ui.caption(t("home.invented"))
