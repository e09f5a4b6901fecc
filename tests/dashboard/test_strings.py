"""Every string that the pages use exists in both languages, and none is left over."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from dashboard import strings
from engine.cards import SHIPPED, shipped_card

FOLDER = Path(strings.__file__).parent
SUBJECTS = sorted(file.stem for file in FOLDER.glob("*.toml"))
CATALOGUE = {key: message for name in SUBJECTS for key, message in strings.subject(name).items()}
CREDITS = {key for key in CATALOGUE if key.startswith("models.credit.")}  # found by their English
NODES = [
    (source.name, node)
    for source in FOLDER.parent.rglob("*.py")
    for node in ast.walk(ast.parse(source.read_text(encoding="utf-8")))
]
CALLS = [(name, node) for name, node in NODES if isinstance(node, ast.Call) and ast.unparse(node.func) == "t"]


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def keys_meant_by(node):
    """The keys that a literal, or an f-string that begins with a subject, can stand for."""
    if isinstance(node, ast.Constant):
        return {node.value} & CATALOGUE.keys()
    if not isinstance(node, ast.JoinedStr) or not node.values or not isinstance(node.values[0], ast.Constant):
        return set()
    parts = (re.escape(part.value) if isinstance(part, ast.Constant) else ".+" for part in node.values)
    return set(filter(re.compile("".join(parts)).fullmatch, CATALOGUE))


@pytest.mark.parametrize("name", SUBJECTS)
def test_both_languages_say_each_string_with_the_same_fields(name):
    for key, message in strings.subject(name).items():
        assert message.en.strip() and message.zh.strip(), key
        assert fields(message.en) == fields(message.zh), key


def test_every_key_that_is_asked_for_exists():
    missing = [
        f"{name}: {ast.unparse(call.args[0])}"
        for name, call in CALLS
        if isinstance(call.args[0], ast.Constant | ast.JoinedStr)
        and not ast.unparse(call.args[0]).startswith("f'{")
        and not keys_meant_by(call.args[0])
    ]
    assert missing == []


def test_every_call_gives_its_string_the_fields_that_it_needs():
    lacking = [
        f"{name}: {key}"
        for name, call in CALLS
        if isinstance(call.args[0], ast.Constant) and all(keyword.arg for keyword in call.keywords)
        for key in keys_meant_by(call.args[0])
        if fields(CATALOGUE[key].en) - {keyword.arg for keyword in call.keywords}
    ]
    assert lacking == []


def test_no_string_is_left_unused():
    used = CREDITS.union(*(keys_meant_by(node) for _, node in NODES))
    assert sorted(CATALOGUE.keys() - used) == []


def test_english_counts_agree_with_their_nouns(monkeypatch):
    monkeypatch.setattr(strings, "language", lambda: "en")
    assert [strings.t("reviews.count", n=n) for n in (1, 1200)] == ["1 review", "1,200 reviews"]


def test_every_credit_on_a_shipped_card_has_its_chinese():
    credits = {CATALOGUE[key].en for key in CREDITS}
    assert {line for name in SHIPPED for line in shipped_card(name).data} - credits == set()
