"""Every page, in its group, with the permission that it needs. A page is `render()` in views/<name>.py."""

from importlib import import_module
from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dashboard import session
from dashboard.strings import t
from guandian.users import Permission


class Entry(NamedTuple):
    group: str | None
    icon: str
    permission: Permission


PAGES = {
    "home": Entry(None, "home", Permission.SCORE),
    "overview": Entry("merchants", "monitoring", Permission.ANALYSE),
    "reviews": Entry("merchants", "reviews", Permission.ANALYSE),
    "aspects": Entry("merchants", "category", Permission.ANALYSE),
    "fix_first": Entry("merchants", "build", Permission.ANALYSE),
    "changes": Entry("merchants", "trending_up", Permission.ANALYSE),
    "compare": Entry("merchants", "compare_arrows", Permission.ANALYSE),
    "attention": Entry("merchants", "flag", Permission.ANALYSE),
    "datasets": Entry("merchants", "upload_file", Permission.IMPORT),
    "stance": Entry("officials", "balance", Permission.POLICY),
    "check": Entry("officials", "fact_check", Permission.POLICY),
    "library": Entry("officials", "library_books", Permission.POLICY),
    "label": Entry("annotators", "sell", Permission.LABEL),
    "team": Entry("annotators", "groups", Permission.LABEL),
    "retrain": Entry("annotators", "model_training", Permission.TRAIN),
    "try_it": Entry("models", "edit_note", Permission.SCORE),
    "models": Entry("models", "neurology", Permission.SCORE),
    "account": Entry("admin", "account_circle", Permission.SCORE),
    "admin": Entry("admin", "admin_panel_settings", Permission.ADMINISTER),
}


def may_open(name: str) -> bool:
    return session.user().can(PAGES[name].permission)


def _page(name: str) -> StreamlitPage:
    def render() -> None:
        session.user().require(PAGES[name].permission)
        # Imported on the first visit, so that no page waits for another's libraries.
        import_module(f"dashboard.views.{name}").render()

    return st.Page(
        render,
        title=t(f"nav.{name}"),
        icon=f":material/{PAGES[name].icon}:",
        url_path=name,
        default=name == "home",
        # Left out, a colleague's link to it would be answered by Streamlit, in English, that it is missing.
        visibility="visible" if may_open(name) else "hidden",
    )


def current() -> StreamlitPage:
    """Draws the menu of the pages that this user may open, and returns the one that was asked for."""
    groups: dict[str, list[StreamlitPage]] = {}
    for name, (group, _, _) in PAGES.items():
        groups.setdefault(t(f"nav.group.{group}") if group else "", []).append(_page(name))
    return st.navigation(groups, expanded=True)


def go(name: str) -> None:
    st.switch_page(_page(name))


def link(name: str, label: str | None = None) -> None:
    """A link to a page, unless this user may not open it."""
    if may_open(name):
        st.page_link(_page(name), label=label)
