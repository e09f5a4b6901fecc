"""The pieces that pages are laid out with. Each takes plain text and shows it as text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar

import streamlit as st
from markupsafe import Markup, escape
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard import navigation

T = TypeVar("T")

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit looks for these after Markdown's escapes are gone: emoji codes, links, addresses, arrows.
_AFTER_ESCAPES = re.compile(r":(?=[\w+/-]+:|//)|www(?=\.)|(?<=\w)@|[-<](?=[->])|[<>~](?==)", re.A | re.I)
_WORD_JOINER = "\u2060"
_MOST_SEGMENTS = 2  # more wrap on a phone, where only pills still look whole

_NOTICES = {
    "info": (st.info, ":material/info:"),
    "success": (st.success, ":material/check_circle:"),
    "warning": (st.warning, ":material/warning:"),
    "error": (st.error, ":material/error:"),
}


class Stat(NamedTuple):
    label: str
    value: str
    note: str = ""
    tone: str | None = None


def md(text: str) -> str:
    """Markdown that shows `text` as it is. Streamlit reads every label, caption and tooltip as Markdown."""
    parted = _AFTER_ESCAPES.sub(rf"\g<0>{_WORD_JOINER}", text.strip())
    return re.sub(r"\s*[\r\n]\s*", "  \n", _PUNCTUATION.sub(r"\\\g<0>", parted))


def html(markup: str) -> None:
    """Shows `Markup` as HTML, and any other string as text."""
    # The wrapper keeps st.html from taking the string for the name of a file to show.
    st.html(f"<div>{escape(markup)}</div>")


def script(code: str) -> None:
    """Runs our own JavaScript. Never put a user's words in it."""
    st.html(f'<span class="gd-script"></span><script>{code}</script>', unsafe_allow_javascript=True)


def scroll_to(key: str, occasion: int = 0) -> None:
    """Brings the container with this key into view, once for each occasion: a script runs when it changes."""
    script(f"document.querySelector('.st-key-{key}')?.scrollIntoView() // {occasion}")


def icon_markup(name: str) -> Markup:
    return Markup('<span class="gd-icon" translate="no" aria-hidden="true">{}</span>').format(name)


def badge(text: str, tone: str = "muted") -> Markup:
    return Markup('<span class="gd-badge gd-{}">{}</span>').format(tone, text)


def sureness(confidence: float | None) -> str:
    """A model is never certain, however its confidence rounds."""
    return f"{min(confidence or 0, 0.99):.0%}"


def header(title: str, lead: str = "") -> None:
    html(Markup('<div class="gd-header"><h1>{}</h1><p>{}</p></div>').format(title, lead))


def panel(title: str | None, note: str | None = None, key: str | None = None) -> DeltaGenerator:
    """A white card, to be filled in a `with` block. Cards side by side share one height."""
    card = st.container(border=True, key=key, height="stretch")
    with card:
        html(Markup('<div class="gd-panel-head"><h2>{}</h2><p>{}</p></div>').format(title or "", note or ""))
    return card


def stats(figures: Sequence[Stat]) -> None:
    tile = Markup('<div class="gd-stat gd-{}"><dt>{}</dt><dd>{}</dd><p>{}</p></div>')
    tiles = (tile.format(stat.tone or "plain", stat.label, stat.value, stat.note) for stat in figures)
    html(Markup('<dl class="gd-stats">{}</dl>').format(Markup().join(tiles)))


def empty(title: str, hint: str = "", icon: str = "inbox", page: str | None = None) -> None:
    """Says why there is nothing to show, and what to do about it."""
    with st.container(horizontal_alignment="center", gap="xsmall"):
        body = Markup('<div class="gd-empty">{}<h3>{}</h3><p>{}</p></div>')
        html(body.format(icon_markup(icon), title, hint))
        if page:
            navigation.link(page)


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    show, icon = _NOTICES[kind]
    show(md(text), icon=icon)


def switch(label: str, names: Mapping[T, str], key: str, default: T | None = None, **look: Any) -> T:
    """A row of choices, of which one is always on: `default`, or else the first."""
    first = next(iter(names)) if default is None else default
    if len(names) == 1:
        return first
    return (st.pills if len(names) > _MOST_SEGMENTS else st.segmented_control)(
        label,
        list(names),
        default=first,
        required=True,
        format_func=lambda option: md(names[option]),
        key=key,
        **(look or {"label_visibility": "collapsed", "size": "small"}),
    )


@contextmanager
def paged(total: int, size: int, key: str) -> Iterator[slice]:
    """The rows to draw in the block, which gets a pager under it. Give a new key for other rows."""
    body = st.container(gap="xsmall", key=(name := f"gd-page-{abs(hash(key))}"))
    page, turned = 1, f"{key}-turned"
    if total > size:
        with st.container(horizontal_alignment="center"):
            page = st.pagination(
                -(-total // size), key=key, on_change=lambda: st.session_state.update({turned: True})
            )
    with body:
        yield slice((page - 1) * size, page * size)
    if st.session_state.pop(turned, False):
        scroll_to(name, page)


def file_name(upload: UploadedFile) -> str:
    """Browsers send a double quote in it as %22."""
    return upload.name.replace("%22", '"')


def caption(text: str) -> None:
    html(Markup('<p class="gd-caption">{}</p>').format(text))


def toast(text: str, icon: str = "check_circle") -> None:
    st.toast(md(text), icon=f":material/{icon}:")
