"""Controls that the officials' three pages share."""

from datetime import date

import streamlit as st

from dashboard import session, ui
from dashboard.account_widgets import person_name
from dashboard.strings import t
from engine.policy.documents import KINDS, Territory
from engine.policy.places import known_territories, parse_territory, territory_name
from guandian.services import libraries
from guandian.services.libraries import Library

_CHOSEN = "chosen-library"


def choose_library(library_id: int | None) -> None:
    st.session_state[_CHOSEN] = library_id


def pick_library(key: str, preferred: int | None = None) -> Library | None:
    """Draws the choice, which the three pages share. None where there is no library."""
    found = {library.id: library for library in libraries.list_libraries(*session.acting())}
    if not found:
        return None
    wish = preferred or st.session_state.get(_CHOSEN)
    names = {each.id: _library_name(each) for each in found.values()}
    chosen = st.selectbox(
        t("policy.library"),
        list(found),
        index=list(found).index(wish) if wish in found else 0,
        format_func=names.__getitem__,
        key=(widget := f"{key}-library-{wish}-{hash(tuple(names.items()))}"),
        on_change=lambda: choose_library(st.session_state[widget]),
    )
    return found[chosen]


def _library_name(library: Library) -> str:
    owner = "" if library.owner_id == session.user().id else f" · {person_name(library.owner)}"
    name = t("policy.own_library") if library.name == libraries.DEFAULT_NAME else library.name
    return (
        t("policy.library_name", name=t("policy.sample_library") if library.sample else name, n=library.size)
        + owner
    )


def kind_name(kind: str) -> str:
    return t(f"policy.kind.{kind}")


def place_name(territory: Territory) -> str:
    return territory_name(territory) if territory else t("policy.nationwide")


def pick_kind(kind: str, key: str, disabled: bool = False) -> str:
    names = {each: kind_name(each) for each in KINDS}
    return st.selectbox(
        t("policy.type"), KINDS, KINDS.index(kind), names.__getitem__, key=key, disabled=disabled
    )


def pick_territory(territory: Territory, key: str) -> Territory:
    known = {place_name(each): each for each in (territory, (), *known_territories())}
    name = st.selectbox(
        t("policy.territory"), list(known), key=key, accept_new_options=True, help=t("policy.territory_help")
    )
    return known[name] if name in known else parse_territory(name or "")


def pick_day(label: str, day: date | None, key: str, help: str | None = None) -> date | None:
    return st.date_input(label, day, date(1900, 1, 1), date(2199, 12, 31), key, help, format="YYYY-MM-DD")


def start_at_top(view: int) -> None:
    """Another check or analysis takes the page's place, and would else open as far down as that was."""
    ui.script(f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0) // {view}")


def confirm(label: str, question: str, key: str) -> bool:
    """A button that asks before something is lost for good."""
    with st.popover(label, icon=":material/delete:", key=f"{key}-ask"):
        ui.caption(question)
        return st.button(t("policy.confirm"), type="primary", key=key)
