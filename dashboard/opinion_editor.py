"""Adds, changes and removes a review's opinions. Nothing is stored until they are saved."""

from collections.abc import Callable

import streamlit as st

from dashboard import errors, ui
from dashboard.strings import t
from engine.labels import ASPECTS, SENTIMENTS, Opinion
from guandian.services.items import Item

Save = Callable[[tuple[Opinion, ...], tuple[Opinion, ...]], object]
# For each row of the form, the opinion that it began as and whether that is in the follow-up.
Draft = dict[int, tuple[Opinion, bool]]


def _texts(item: Item) -> tuple[str, str]:
    return "" if item.placeholder else item.text, item.follow_up or ""


def locate(item: Item, words: str, was: Opinion, in_follow_up: bool) -> tuple[bool, int, int] | None:
    """Where the words stand: as near as can be to where the opinion was. No words mean the whole text."""
    for later in (in_follow_up, not in_follow_up):
        text = _texts(item)[later]
        wanted = words.strip() or text
        starts = [at for at in range(len(text)) if text.startswith(wanted, at)]
        if starts:
            start = min(starts, key=lambda at: abs(at - was.start))
            return later, start, start + len(wanted)
    return None


@errors.callback
def _save(item: Item, key: str, on_save: Save) -> None:
    found: tuple[list[Opinion], list[Opinion]] = ([], [])
    for row, (was, in_follow_up) in st.session_state.get(key, {}).items():
        aspect, polarity, words = (
            st.session_state[f"{key}-{row}-{part}"] for part in ("aspect", "side", "words")
        )
        place = locate(item, words, was, in_follow_up)
        if place is None:
            return  # its row says why
        later, start, end = place
        found[later].append(Opinion(aspect, polarity, start, end))
    on_save(tuple(found[0]), tuple(found[1]))


def _add(key: str) -> None:
    draft: Draft = st.session_state[key]
    row = st.session_state[f"{key}-rows"] = st.session_state.get(f"{key}-rows", 0) - 1
    draft[row] = (Opinion(ASPECTS[0], "negative", 0, 0), False)


def _remove(draft: Draft, row: int) -> None:
    draft.pop(row, None)


def _row(item: Item, key: str, draft: Draft, row: int) -> None:
    opinion, in_follow_up = draft[row]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for part, options, chosen, kind in (
            ("aspect", ASPECTS, opinion.aspect, "aspect"),
            ("side", SENTIMENTS[::-1], opinion.polarity, "label"),
        ):
            st.selectbox(
                t(f"opinions.part.{part}"),
                options,
                options.index(chosen),
                format_func={option: t(f"common.{kind}.{option}") for option in options}.__getitem__,
                key=f"{key}-{row}-{part}",
                label_visibility="collapsed",
                width=140,
            )
        words = st.text_input(
            t("opinions.part.words"),
            _texts(item)[in_follow_up][opinion.start : opinion.end],
            key=f"{key}-{row}-words",
            placeholder=t("opinions.words_hint"),
            label_visibility="collapsed",
        )
        st.button(
            t("opinions.remove"),
            key=f"{key}-{row}-remove",
            type="tertiary",
            icon=":material/close:",
            on_click=_remove,
            args=(draft, row),
        )
    if locate(item, words, opinion, in_follow_up) is None:
        ui.notice(t("opinions.not_found", words=words), "warning")


def opinion_editor(item: Item, key: str, on_save: Save) -> None:
    """Starts from the item's opinions. `on_save` gets those of the text, then those of the follow-up."""
    given = [(each, False) for each in item.opinions] + [(each, True) for each in item.follow_up_opinions]
    key = f"opinions-{key}-{item.id}-{hash(tuple(given))}"
    if f"{key}-add" not in st.session_state:  # not drawn in the last run, so any draft was abandoned
        st.session_state[key] = dict(enumerate(given))
    draft: Draft = st.session_state[key]
    with st.container(gap="xsmall"):
        for row in draft:
            _row(item, key, draft, row)
        with st.container(horizontal=True, gap="xsmall"):
            st.button(t("opinions.add"), icon=":material/add:", key=f"{key}-add", on_click=_add, args=(key,))
            save = t("opinions.save") if draft else t("opinions.save_none")
            st.button(save, type="primary", key=f"{key}-save", on_click=_save, args=(item, key, on_save))
