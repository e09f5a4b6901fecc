"""Tables as databases, Markdown, print() and json.dumps() write them, with invented reviews."""

import csv
import io
import json
from datetime import datetime

import pytest

from engine import limits
from engine.errors import TooLargeError, UserError
from engine.readers import delimited, read_reviews

HEADER = ("评论内容", "评分", "评论时间")
ROWS = [
    ('说是"特级",其实一般 不推荐', 3, "2025-02-05 10:01:02"),
    ("茶叶很香 | 包装也严实 \\(^o^)/", 5, "2025-02-17 08:30:41"),
    ("5 天就发霉了  it's bad\\", 1, "2025-03-01 21:15:09"),
    ('"好"', 4, "2025-03-20 07:00:30"),
]
RECORDS = [dict(zip(("content", "score", "creationTime"), row, strict=True)) for row in ROWS]
PAGE = json.dumps({"comments": RECORDS})


def read(text, name="reviews.txt"):
    file = read_reviews(text.encode(), name)
    assert not file.rejected
    return [(row["text"], row["rating"], row["time"] and str(row["time"])) for row in file.records()]


def as_csv(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def lines(spell, rows=ROWS):
    return "\r\n".join(spell(*row) for row in rows)


def markdown(text, stars, time):
    text = text.replace("|", "\\|")
    return f"| {text} | {stars}   | {time} |"


ESCAPED = {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"}
SAVED = {
    "backslashes": as_csv([HEADER, *ROWS], **ESCAPED),
    "backslashes, no header": as_csv(ROWS, **ESCAPED, delimiter=";"),
    "doubled quotes after a backslash": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "tuples": lines(lambda *row: repr(row)),
    "tuples under a header": lines(lambda *row: repr(row), [HEADER, *ROWS]),
    "tuples under a title": "正在爬取第1页\n" + lines(lambda *row: repr(row)),
    "tuples with ids": lines(lambda *row: repr((700, None, *row))),
    "tuples with times": lines(lambda text, stars, time: repr((datetime.fromisoformat(time), stars, text))),
    "a list of tuples": repr(ROWS),
    "lists with ids": lines(lambda *row: repr([700, *row])),
    "lists of strings": lines(lambda text, stars, time: repr([text, f"{stars}星", time.replace("-", ".")])),
    "JSON in a field": json.dumps({"code": 0, "data": PAGE}),
    "JSON in a field named as a text": json.dumps({"content": PAGE}),
    "JSON in a string": json.dumps(PAGE),
    "JSONP in a string": json.dumps(f"fetchJSON_comment98({PAGE});"),
    "JSON in a list of strings": json.dumps([json.dumps(record) for record in RECORDS]),
    "JSON Lines in strings": "\n".join(json.dumps(json.dumps(record)) for record in RECORDS),
    "Markdown": f"# 评论\n\n{markdown(*HEADER)}\n|:---|---:| :-: |\n{lines(markdown)}",
    "Markdown in a fence": f"```markdown\n{markdown(*HEADER)}\n|-|-|-|\n{lines(markdown)}\n```",
    "CSV in a fence": f"```csv\n{as_csv([HEADER, *ROWS])}```\n",
    "spaces": lines(lambda text, stars, time: f"{time} {stars}星 {text}"),
    "spaces, text first": lines(lambda text, stars, time: f"{text}  {stars} {time}"),
    "spaces, with names": lines(lambda text, stars, time: f"茶友{stars} {time} {text}\u3000{stars}星"),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_writing_a_table_gives_the_same_reviews(way):
    assert read(SAVED[way]) == ROWS


def test_mysqls_line_breaks_and_nulls_are_read():
    text = '"评论内容","评分"\n"说是\\"特级\\"\\\n其实一般",\\N\n"很香\\n好喝",5\n'
    assert read(text, "reviews.csv") == [('说是"特级"\n其实一般', None, None), ("很香\n好喝", 5, None)]


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ('"很香\\\n好喝",5\n"好\\\\(^o^)/",4', ["很香\n好喝", "好\\(^o^)/"]),
        ('"好\\\\(^o^)/",5\n"一般",\\N', ["好\\(^o^)/", "一般"]),
        ("很香\\,好喝\\\n再来,5\n一般,\\N", ["很香,好喝\n再来", "一般"]),
        ('\\"特级\\",5\n一般,3', ['"特级"', "一般"]),
        # Nothing shows that these were escaped.
        ('"好\\\\(^o^)/",5\n"一般",3', ["好\\\\(^o^)/", "一般"]),
        ('"好\\(^o^)/\\\\",5\n"一般",\\N', ["好\\(^o^)/\\\\", "一般"]),
        ('"唉/(ToT)\\\n坏了\n退货",1\n"一般",3', ["唉/(ToT)\\\n坏了\n退货", "一般"]),
    ],
)
def test_backslashes_are_escapes_only_where_the_file_shows_it(rows, texts):
    assert [text for text, _, _ in read(f"评论内容,评分\n{rows}\n", "reviews.csv")] == texts


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("对比：\n| 项目 | 分数 |\n|---|---|\n| 甜度 | 5 |", ","),
        ("内容：不错 纸张：厚 评分：5", ","),
        ("评分：5 内容：不错", "\t"),
        ("-", "|"),
    ],
)
def test_a_review_in_the_form_of_a_table_does_not_change_how_its_file_is_read(text, delimiter):
    odd = (text, 5, "2025-02-05 10:01:02") if text != "-" else ("-", "-", "-")
    saved = as_csv([HEADER, ROWS[0], odd, odd, *ROWS[1:]], delimiter=delimiter)
    found = read(saved, "reviews.csv")
    assert (found[:1] + found[3:], found[1][0]) == (ROWS, text)


@pytest.mark.parametrize("mark", ["，", "；", ", ", " | "])
def test_the_mark_between_named_values_is_part_of_none(mark):
    text = lines(lambda text, stars, time: f"评论内容：{text}{mark}评分：{stars}{mark}时间：{time}")
    assert read(f"商品评论\n{text}") == ROWS


@pytest.mark.parametrize("line_break", ["<br>", "<br/>", "<br />"])
def test_markdowns_line_breaks_are_read(line_break):
    assert read(f"| 评论内容 | 评分 |\n|---|---|\n| 很香{line_break}好喝 | 5 |") == [("很香\n好喝", 5, None)]


@pytest.mark.parametrize(
    "texts",
    [
        ["五星 下次还来"],
        ["好评 很香", "好评 物流快", "差评 发霉了"],
        ["2025年2月5日买的 很香", "2025年2月6日到的 发霉了", "很好 2025-02-05"],
        ['("特级")其实一般', "(1) 很香", "[微笑] 好喝"],
        ["很香", "|---|", "好喝"],
        ["内容：不错 纸张：厚 评分：5", "物流很快", "包装破了"] * 2,
    ],
)
def test_plain_lines_that_resemble_a_table_stay_whole(texts):
    assert read("\n".join(texts)) == [(text, None, None) for text in texts]


def test_a_spaced_line_that_lacks_a_cell_is_rejected():
    file = read_reviews(f"{SAVED['spaces']}\n2025-03-21 味道很不错".encode(), "reviews.txt")
    assert [(row.row, row.content) for row in file.rejected] == [(5, "味道很不错")]


def test_a_review_that_looks_like_json_stays_a_text():
    texts = ['{"content": "很好"}', '{"content": "很']
    assert [row[0] for row in read(json.dumps([{"text": text} for text in texts]))] == texts


def test_json_cut_short_inside_a_string_is_refused():
    with pytest.raises(UserError, match="damaged or cut short"):
        read(json.dumps({"data": PAGE[:-30]}))


def test_quoted_rows_are_counted_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    row = ('很香\n"好喝"\n再来', 5, "2025-02-05")
    assert len(read(as_csv([HEADER, *[row] * 4]))) == 4
    monkeypatch.delattr(delimited, "_find_layout")
    with pytest.raises(TooLargeError, match="5 rows"):
        read(as_csv([HEADER, *[row] * 5]))


@pytest.mark.parametrize("stray", ['27" 的屏幕', '"没说完', '说是"特级'])
def test_a_stray_quote_does_not_change_the_count_of_rows(monkeypatch, stray):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    start, row = f"评论内容,评分\n{stray},3\n", '"很香\n好喝\n不贵\n再来",5\n'
    assert [text for text, _, _ in read(start + row * 3)] == [stray, *["很香\n好喝\n不贵\n再来"] * 3]
    monkeypatch.delattr(delimited, "_find_layout")
    with pytest.raises(TooLargeError, match="5 rows"):
        read(start + "很香,5\n" * 9)
