"""The clause splitter. Every text here is invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.policy.lines import in_words
from engine.policy.metadata import parse_document

REGULATION = """示例市公园条例
目　　录
第一章　总　　则………………1
第二章　管理………………2
第一章　总　　则
第一条　为了管理公园，制定本条例。
第二章　管理
第2条 公园应当每日开放。
公园内禁止下列行为：
（一）攀折花木；
(二)在下列地点游泳：
1.湖泊；
2.喷水池。
违反前款规定的，责令改正。
— 2 —
第二条之一　公园可以设置商亭。
"""


def outline(text):
    return [(clause.line, clause.place, clause.text) for clause in parse_document(text).clauses]


def test_each_paragraph_and_item_is_a_clause_with_its_line_and_citation():
    assert outline(REGULATION) == [
        (6, "第一条", "为了管理公园，制定本条例。"),
        (8, "第二条第一款", "公园应当每日开放。"),
        (9, "第二条第二款", "公园内禁止下列行为："),
        (10, "第二条第二款第（一）项", "攀折花木；"),
        (11, "第二条第二款第（二）项", "在下列地点游泳："),
        (12, "第二条第二款第（二）项第1目", "湖泊；"),
        (13, "第二条第二款第（二）项第2目", "喷水池。"),
        (14, "第二条第三款", "违反前款规定的，责令改正。"),
        (16, "第二条之一", "公园可以设置商亭。"),
    ]


def test_an_item_keeps_its_lead_in_and_chapter():
    clause = parse_document(REGULATION).clauses[6]
    assert clause.full_text == "公园内禁止下列行为：在下列地点游泳：喷水池。"
    assert (clause.chapter, clause.article) == ("第二章 管理", "第二条")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_change_nothing(line_end):
    assert outline(REGULATION.replace("\n", line_end)) == outline(REGULATION)


def test_a_notice_is_split_by_its_outline_without_addressee_signature_or_imprint():
    notice = """示例市人民政府关于加强公园管理的通知
各区人民政府：
现通知如下：
一、开放时间
（一）公园应当每日开放。
（二）夜间禁止下列活动：
1、放烟花；
2、露营。
二、严禁在公园内烧烤
示例市人民政府
2024年5月1日
抄送：市委各部门，市人大常委会办公室。
市法院，市检察院。"""
    assert outline(notice) == [
        (3, "", "现通知如下："),
        (5, "第一部分第（一）项", "公园应当每日开放。"),
        (6, "第一部分第（二）项", "夜间禁止下列活动："),
        (7, "第一部分第（二）项第1点", "放烟花；"),
        (8, "第一部分第（二）项第2点", "露营。"),
        (9, "第二条", "严禁在公园内烧烤"),
    ]
    assert [clause.lead_in for clause in parse_document(notice).clauses if clause.lead_in] == [
        "夜间禁止下列活动："
    ] * 2


def test_loose_clauses_stay_one_a_line_whatever_they_look_like():
    lines = [
        "经营者应当遵守有关规定",
        "",
        "禁止下列行为：（一）采砂；（二）取土。",
        "第十条规定的期限为十日。",
        "3.5米以下的车辆可以通行。",
    ]
    document = parse_document("\n".join(lines))
    assert document.loose
    assert [(clause.line, clause.text) for clause in document.clauses] == [
        (number, line) for number, line in enumerate(lines, 1) if line
    ]


def test_articles_that_a_web_page_ran_together_are_parted_but_a_cited_one_is_not():
    text = "示例办法\n第一章 总则第一条 禁止采砂。第二条 依照本办法第三条 处理。第三条 禁止取土。"
    assert [clause.article for clause in parse_document(text).clauses] == ["第一条", "第二条", "第三条"]


PHRASES = st.sampled_from(
    [
        "经营者应当如实记录",
        "违反本条例第十条规定的",
        "处1.5倍以下罚款",
        "依照《示例法》第三条第（二）项",
        "由主管部门责令限期改正",
    ]
)
SENTENCES = st.lists(PHRASES, min_size=3, max_size=9).map(lambda parts: "，".join(parts) + "。")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(SENTENCES, min_size=6, max_size=14), st.integers(20, 30), st.sampled_from(["", "　　"]))
def test_hard_wraps_and_page_numbers_change_no_clause(articles, width, indent):
    paragraphs = [f"{indent}第{in_words(number)}条　{text}" for number, text in enumerate(articles, 1)]
    lines = [text[start : start + width] for text in paragraphs for start in range(0, len(text), width)]
    lines.insert(5, "- 1 -")
    clauses = parse_document("\n".join(["示例管理条例", *lines])).clauses
    assert [clause.text for clause in clauses] == articles


def test_a_long_heading_and_a_line_of_digits_survive_a_hard_wrap():
    heading = "（一）为守信的经营者提供更多便利和机会"
    body = "有关部门应当为守信经营者提供绿色通道和容缺受理等便利，并在评优评先时优先考虑，定期公布名单。"
    dated = "本通知自2026年10月15日起至2028年10月14日止在全市试行，试行期满以后由市人民政府组织评估。"
    texts = [f"　　{text}" for text in (heading, body, body, dated)]
    lines = [text[start : start + 24] for text in texts for start in range(0, len(text), 24)]
    clauses = parse_document("\n".join(["关于激励守信的通知", *lines])).clauses
    assert [clause.text for clause in clauses] == [body, body, dated]


WORDS = "示例条例|关于|的通知|附件|下列|第一条 |第二条|本条例自|起施行|有效期|同时废止|通过|2024年2月30日"
PIECES = st.sampled_from(
    [*"第条章一二十百零年令号、（）().：。，《》1０①²〇 　\t\n\n\r\x00\u2028", *WORDS.split("|")]
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(PIECES, max_size=40).map("".join))
def test_any_text_gives_clauses_in_order_that_start_on_the_lines_they_name(text):
    lines = text.replace("\x00", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    clauses = parse_document(text).clauses
    assert [clause.line for clause in clauses] == sorted(clause.line for clause in clauses)
    assert all(clause.text and lines[clause.line - 1].strip() for clause in clauses)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_loose_clause_with_line_breaks_shifts_no_line_after_it(end):
    lines = [
        "",
        "禁止下列行为：",
        "（一）采砂；",
        "（二）取土。",
        "",
        "倾倒垃圾的，",
        "处五百元罚款。",
        "不得猎捕。",
    ]
    assert [(clause.line, clause.text) for clause in parse_document(end.join(lines)).clauses] == [
        (2, "禁止下列行为："),
        (3, "采砂；"),
        (4, "取土。"),
        (6, "倾倒垃圾的，处五百元罚款。"),
        (8, "不得猎捕。"),
    ]
