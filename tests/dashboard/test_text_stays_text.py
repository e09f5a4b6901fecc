"""Whatever a user wrote comes out of highlights, labels and charts as the same text."""

import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dashboard import charts, ui
from dashboard.highlight import Mark, explained, found, marked
from engine.explanation import Span

TEXTS = st.text("好用😀 <>&\"'*_~`[]()!#$%{}\\:/-=.wab1", max_size=40)
OFFSETS = st.integers(0, 45)
seeded = settings(derandomize=True, max_examples=200, deadline=None)


def shown(markup):
    return html.unescape(re.sub(r"</?mark[^>]*>", "", str(markup)))


@seeded
@given(
    TEXTS, st.lists(st.builds(Mark, OFFSETS, OFFSETS, st.just("positive"), st.just(1.0), TEXTS), max_size=5)
)
def test_marks_change_nothing_in_the_text_however_they_overlap(text, marks):
    markup = marked(text, marks)
    assert shown(markup) == text
    assert set(re.findall(r"</?(\w*)", markup)) <= {"mark"}


@seeded
@given(TEXTS.filter(str.strip))
def test_a_label_is_never_read_as_markdown(text):
    (_, inline, _) = MarkdownIt().enable("strikethrough").parse(ui.md(text))
    assert {token.type for token in inline.children} == {"text"}
    assert "".join(token.content for token in inline.children).replace("\u2060", "") == text.strip()


@seeded
@given(TEXTS)
def test_a_chart_label_holds_no_tag_or_field(text):
    label = charts.label(text, width=40)
    assert not set("<>%$") & set(label)
    assert html.unescape(label) == text


def test_a_long_label_keeps_both_its_ends():
    assert charts.label("青禾赣南脐橙新鲜水果礼盒10斤", width=10) == "青禾赣南脐橙…10斤"


def test_each_word_takes_the_colour_of_its_side_and_faint_ones_stay_plain():
    spans = [Span(0, 2, 0.1, 0.6), Span(2, 3, 0.8, 0.01), Span(3, 5, 0.1, -0.9)]
    marks = re.findall(r'gd-mark gd-(\w+)"[^>]*>(\w+)<', explained("好吃但太贵", spans))
    assert marks == [("positive", "好吃"), ("negative", "太贵")]
    assert re.findall(r">(\w+)</mark", explained("好吃但太贵", spans, by="attention")) == ["但"]


def test_a_searched_word_shows_over_the_models_reasons():
    markup = explained("已经发霉了", [Span(0, 4, 1.0, -1.0)], over=found("已经发霉了", "霉 (.*"))
    assert re.findall(r">(\w+)</mark", markup) == ["霉"]


def test_long_names_that_differ_only_in_the_middle_are_told_apart():
    skus = [
        f"网络类型:无需合约版;机身颜色:金色;存储容量:{size};套餐类型:官方标配" for size in ("128GB", "16GB")
    ]
    assert [name[:5] for name in charts.shortened([*skus, "5斤"], 20)] == ["…128G", "…16GB", "5斤"]
