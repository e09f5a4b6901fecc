"""Naming complaints, and finding food-safety words and copies. All sentences are invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.insights.clouds import HEIGHT, WIDTH, lay_out
from engine.insights.copies import clusters, signatures
from engine.insights.costs import quote, typical_quotes
from engine.insights.hazards import find_hazards
from engine.issues import find_complaints, issue_name, issues, name_issue, with_plain_complaints
from engine.labels import ASPECTS, Opinion


def whole(text, aspect="quality", polarity="negative"):
    return Opinion(aspect, polarity, 0, len(text))


@pytest.mark.parametrize(
    ("text", "aspect", "issue"),
    [
        ("发霉", "quality", "mould"),
        ("都长毛了", "quality", "mould"),
        ("已经霉变", "appearance", "mould"),
        ("發霉了", "quality", "mould"),
        ("真倒霉", "quality", "quality"),
        ("没有发霉但是很碎", "quality", "crumbs"),
        ("虫草太小", "quantity", "too_small"),
        ("一点都不耐泡", "taste", "weak_flavour"),
        ("不是很甜", "taste", "not_sweet"),
        ("太甜了", "taste", "too_sweet"),
        ("果肉很干", "taste", "dry_or_tough"),
        ("用完很干", "performance", "drying"),
        ("袖口脱线", "quality", "stitching"),
        ("洗一次就掉色", "quality", "fading"),
        ("尺码偏小", "size", "poor_fit"),
        ("风扇声音太大", "performance", "noise"),
        ("开不了机", "performance", "breakdown"),
        ("卡粉严重", "performance", "make_up"),
        ("快递太慢", "logistics", "slow_delivery"),
        ("发货太慢", "logistics", "slow_dispatch"),
        ("质量太差", "quality", "quality"),
    ],
)
def test_a_complaint_gets_its_issue_or_else_its_aspect(text, aspect, issue):
    assert name_issue(text, whole(text, aspect)) == issue


def test_an_issue_is_read_from_the_opinions_own_clause_and_no_other():
    assert name_issue("里面长毛太差了，物流慢", Opinion("quality", "negative", 4, 7)) == "mould"
    assert name_issue("质量太差，还长毛", Opinion("quality", "negative", 0, 4)) == "quality"


def test_every_issue_has_a_name_of_its_own_in_both_languages():
    assert len(set(issues())) == len(issues())
    for names in zip(*map(issue_name, issues()), strict=True):
        assert len(set(names)) == len(issues())


def test_plain_words_are_a_complaint_unless_the_text_is_glad_or_a_person_has_spoken():
    text = "完全是虚假宣传，也没有发霉"
    (found,) = find_complaints(text, [], "negative")
    assert (found.issue, text[found.start : found.end]) == ("not_as_shown", "虚假")
    assert find_complaints(text, [], "positive") == find_complaints(text, [], None) == []


@pytest.mark.parametrize("doubt", ["不知道咋样", "还不清楚", "不好说", "先不说"])
def test_an_effect_that_is_not_known_yet_is_no_complaint(doubt):
    assert find_complaints(f"效果{doubt}", [], "neutral") == []
    assert [each.issue for each in find_complaints("效果不明显", [], "neutral")] == ["no_effect"]


def test_saving_the_editors_opinions_unchanged_keeps_every_issue():
    text = "客服很差，一点效果都没有，还是假货"
    tagged = (Opinion("service", "negative", 0, 4),)
    offered = with_plain_complaints(text, tagged, "negative")
    assert [each.aspect for each in offered] == ["service", "performance", "authenticity"]
    assert find_complaints(text, offered, None) == find_complaints(text, tagged, "negative")


def test_a_glad_text_keeps_only_complaints_that_name_a_fault():
    vague, named = "每天都泡一杯", "就是有点贵"
    assert find_complaints(vague, [whole(vague)], "positive") == []
    assert [each.issue for each in find_complaints(vague, [whole(vague)], None)] == ["quality"]
    assert [each.issue for each in find_complaints(named, [whole(named, "price")], "positive")] == [
        "overpriced"
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("发霉不没有太小，。虫 a😀İ\n", min_size=1), st.sampled_from(ASPECTS))
def test_complaints_lie_inside_the_text_and_no_issue_comes_twice(text, aspect):
    found = find_complaints(text, [whole(text, aspect)], "negative")
    assert len({each.issue for each in found}) == len(found) > 0
    assert all(0 <= each.start < each.end <= len(text) for each in found)


@pytest.mark.parametrize(
    ("text", "hazards"),
    [
        ("打开发现发霉了，还有虫子", {"mould", "insects"}),
        ("孩子喝了拉肚子", {"illness"}),
        ("没有密封发霉了", {"mould"}),
        ("没有发霉，也没有虫子", set()),
        ("没有虫蛀和发霉", set()),
        ("无硫磺，不用担心变质", set()),
        ("虫子一点都没有", set()),
        ("冬虫夏草超过期望", set()),
    ],
)
def test_food_safety_words_count_only_where_they_are_asserted(text, hazards):
    assert set(find_hazards(text)) == hazards


def test_near_identical_texts_cluster_but_short_or_merely_similar_ones_do_not():
    template = "这款茶叶真的非常不错，汤色清亮，入口回甘，包装精美，物流很快，客服耐心，值得推荐给大家"
    texts = ["很好", "很好", "很好", template, "这款茶叶真的不怎么样，汤色浑浊，入口发苦，不推荐给大家"]
    texts += [template + "！！", template + "哦"]
    kept, minima = signatures(texts)
    assert kept[clusters(minima) >= 0].tolist() == [3, 5, 6]
    assert len(clusters(signatures(["很好"])[1])) == 0


def test_a_quotation_marks_its_complaint_and_hides_a_phone_number_that_it_cuts():
    text = "前" * 30 + "13812345678" + "后" * 16 + "发霉了，退货"
    found = quote(1, text, text.index("发霉"), text.index("发霉") + 3)
    assert found.text[found.start : found.end] == "发霉了"
    assert found.text.startswith("…******后")


def test_typical_quotations_are_like_the_rest_and_unlike_each_other():
    texts = ["收到打开一看里面发霉了"] * 3 + [
        "才放两天底下就发霉了",
        "送人的结果都发霉了",
        "上面是一层绿色的毛毛",
    ]
    found = typical_quotes(
        [quote(number, text, len(text) - 3, len(text)) for number, text in enumerate(texts)]
    )
    assert len({each.text for each in found}) == 3
    assert all("发霉" in each.text for each in found)


def test_a_clouds_words_stay_inside_it_and_off_each_other():
    placed = lay_out([("茶叶好喝"[: 1 + rank % 4], 1 / (rank + 2)) for rank in range(45)])
    assert len(placed) > 30
    for position, word in enumerate(placed):
        assert abs(word.x) + word.size * len(word.word) / 2 <= WIDTH / 2
        assert abs(word.y) + word.size / 2 <= HEIGHT / 2
        for other in placed[:position]:
            beside = abs(word.x - other.x) >= (word.size * len(word.word) + other.size * len(other.word)) / 2
            assert beside or abs(word.y - other.y) >= (word.size + other.size) / 2
