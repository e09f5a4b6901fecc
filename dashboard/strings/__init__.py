"""The interface's words. Each TOML file here is a subject, and each of its keys has `en` and `zh`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import streamlit as st

from engine.errors import Language, Message
from engine.labels import ASPECTS
from engine.wording import NAMES

LANGUAGES: dict[Language, str] = {"zh": "中文", "en": "English"}
LANGUAGE_KEY = "language"
LANGUAGE_COOKIE = "guandian_language"

# Exports and reports name labels and aspects too, so their names are kept below the dashboard.
_WORDING = {f"common.{'aspect' if key in ASPECTS else 'label'}.{key}": name for key, name in NAMES.items()}


class _Plurals(Formatter):
    """Adds `{n:review|reviews}` to the usual format fields."""

    def format_field(self, value: Any, format_spec: str) -> str:
        one, bar, many = format_spec.partition("|")
        if bar:
            return one if value == 1 else many
        return format(value, format_spec)


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Message]]:
    for name, entry in table.items():
        if any(isinstance(value, str) for value in entry.values()):
            yield f"{prefix}.{name}", Message(**entry)
        else:
            yield from _flatten(f"{prefix}.{name}", entry)


@cache
def subject(name: str) -> dict[str, Message]:
    """One file's strings, by their full keys."""
    text = (Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8")
    return dict(_flatten(name, tomllib.loads(text))) | (_WORDING if name == "common" else {})


def browser_language() -> Language:
    return "zh" if (st.context.locale or "zh").lower().startswith("zh") else "en"


def language() -> Language:
    """The switch's choice, else the address's, else the last visit's, else the browser's own."""
    wishes = (
        st.session_state.get(LANGUAGE_KEY),
        st.query_params.get("lang"),
        st.context.cookies.get(LANGUAGE_COOKIE),
    )
    for wish in wishes:
        if wish in LANGUAGES:
            return wish
    return browser_language()


def say(message: Message) -> str:
    return message.say(language())


def t(key: str, /, **fields: object) -> str:
    """The string as plain text. Pass it through `ui.md` where a field holds a user's words."""
    return _Plurals().vformat(say(subject(key.partition(".")[0])[key]), (), fields)
