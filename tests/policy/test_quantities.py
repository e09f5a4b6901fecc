import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.policy.checking.quantities import find_quantities
from engine.text import normalise

seeded = settings(derandomize=True, max_examples=150, deadline=None)
amounts = st.integers(1, 10**10)


def read(text):
    return [
        (each.dimension, pytest.approx(each.value), each.bound) for each in find_quantities(normalise(text))
    ]


def spellings(number):
    myriads, rest = divmod(number, 10_000)
    yield from (str(number), f"{number:,}", cn2an.an2cn(number), cn2an.an2cn(number, "up"))
    yield str(number).translate(str.maketrans("0123456789", "０１２３４５６７８９"))
    if myriads:
        yield f"{myriads}万{rest or ''}"
        yield f"{myriads}.{rest:04}万"


@seeded
@given(amounts)
def test_a_sum_has_one_value_in_every_spelling(number):
    for spelling in spellings(number):
        assert read(f"处{spelling}元以下罚款") == [("money", number, "ceiling")], spelling


@seeded
@given(st.integers(1, 99), st.integers(1, 400), st.sampled_from([str, cn2an.an2cn]))
def test_a_range_reads_alike_however_it_is_joined(low, width, spell):
    a, b = spell(low), spell(low + width)
    expected = [("money", low * 10_000, "floor"), ("money", (low + width) * 10_000, "ceiling")]
    for text in (
        f"{a}万元以上{b}万元以下",
        f"{a}万以上{b}万元以下",
        f"{a}万元至{b}万元",
        f"{a}至{b}万元",
        f"{a}—{b}万元",
    ):
        assert read(text) == expected, text


@seeded
@given(st.integers(1, 100))
def test_a_percentage_is_the_same_in_words_and_in_figures(number):
    assert read(f"百分之{cn2an.an2cn(number)}") == read(f"{number}％") == [("ratio", number / 100, "exact")]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.text("0123456789.,一二两十百千万亿零点分之半个元倍日月年%至以上下内每第/ ", max_size=24))
def test_any_jumble_of_numerals_gives_spans_inside_the_text(text):
    spans = [each.span for each in find_quantities(text)]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("两万元", [("money", 20_000, "exact")]),
        ("五百至一万元", [("money", 500, "floor"), ("money", 10_000, "ceiling")]),
        ("五十至五百元", [("money", 50, "floor"), ("money", 500, "ceiling")]),
        ("百分之五十以上三倍以下", [("ratio", 0.5, "floor"), ("ratio", 3, "ceiling")]),
        ("等值以上三倍以下", [("ratio", 1, "floor"), ("ratio", 3, "ceiling")]),
        ("千分之二", [("ratio", 0.002, "exact")]),
        ("万分之五", [("ratio", 0.0005, "exact")]),
        ("三分之二以上", [("ratio", 2 / 3, "floor")]),
        ("过半数", [("ratio", 0.5, "floor")]),
        ("半年内", [("time", 180, "ceiling")]),
        ("一个半月", [("time", 45, "exact")]),
        ("提前十天", [("time", 10, "floor")]),
        ("不得少于保质期满后六个月", [("time", 180, "floor")]),
        ("每年至少两次", [("time", 360, "ceiling"), ("次", 2, "floor")]),
        ("未满十六周岁", [("age", 16, "ceiling")]),
    ],
)
def test_quantities_come_with_their_bounds(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text", ["2026年6月1日", "二〇二六年六月一日", "12月31日前", "第三十条", "第一次会议", "千万不要"]
)
def test_dates_and_ordinals_are_no_quantities(text):
    assert read(text) == []
