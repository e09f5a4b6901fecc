"""The frame around every page."""

import streamlit as st

from dashboard import errors, navigation, session, theme, ui
from dashboard.account_widgets import logout_form
from dashboard.strings import LANGUAGE_COOKIE, LANGUAGE_KEY, LANGUAGES, browser_language, language, t

_YEAR = 365 * 24 * 3600


def _language_switch() -> None:
    st.session_state.setdefault(LANGUAGE_KEY, language())
    st.segmented_control(
        t("nav.language"),
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key=LANGUAGE_KEY,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        persist_state="session",  # else a button that opens another page resets it
    )


def _declare_language() -> None:
    """`lang` picks the Simplified forms of shared characters and the style sheet's Chinese wording."""
    chosen = language()
    kept_for = 0 if chosen == browser_language() else _YEAR
    ui.script(
        f"document.documentElement.lang = '{'zh-CN' if chosen == 'zh' else 'en'}';"
        f"document.cookie = '{LANGUAGE_COOKIE}={chosen}; path=/; max-age={kept_for}';"
    )


def main() -> None:
    st.set_page_config(page_icon=theme.STATIC / "icon.svg", layout="wide", initial_sidebar_state=232)
    st.html(theme.style_sheet())
    st.logo(theme.STATIC / "logo.svg", size="large", icon_image=theme.STATIC / "icon.svg")
    with st.sidebar:
        if session.logged_in():
            logout_form()
        _language_switch()
    _declare_language()
    errors.show_last_refusal()
    page = navigation.current()
    st.set_page_config(page_title=f"{page.title} · {t('nav.product')}")
    page.run()
