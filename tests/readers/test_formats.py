"""The same reviews give the same result however they were saved, and other files get a clear refusal."""

import contextlib
import csv
import gzip
import io
import json
import zipfile
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine import limits
from engine.errors import TooLargeError, UserError
from engine.readers import identities, read_labelled, read_reviews

EXPORTS = Path(__file__).parents[3] / "shared" / "data" / "exports"
HEADER = ["昵称", "评论内容", "评分", "评论时间"]
ROW = ["j***1", "茶叶很香，包装也严实", 5, datetime(2025, 2, 5, 10, 1, 2)]

rows = st.lists(
    st.tuples(
        st.sampled_from(["j***1", "小王"]),
        st.text("好差茶，。,;\t\n\"' a1👍", max_size=20).map("味道很好{}了".format),
        st.integers(1, 5),
        st.datetimes(datetime(2012, 1, 1), datetime(2026, 1, 1)).map(
            lambda time: time.replace(microsecond=0)
        ),
    ),
    min_size=1,
    max_size=6,
)


def delimited(table, encoding="utf-8", **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(table)
    return out.getvalue().encode(encoding)


def workbook(*sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for table in sheets:
            sheet = book.add_worksheet()
            for at, row in enumerate(table):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def content(file):
    return [[row["text"], row["rating"], row["time"]] for row in file.records()]


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(
    rows,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\r\n", "\r\r\n"]),
    st.sampled_from([[], [["茶叶评论"], []]]),
)
def test_every_way_of_saving_gives_the_same_reviews(rows, encoding, delimiter, line_end, titles):
    table = [*titles, HEADER, *rows]
    text = delimited(table, encoding, delimiter=delimiter, lineterminator=line_end)
    lines = "\n".join(json.dumps(dict(zip(HEADER, row, strict=True)), default=str) for row in rows)
    files = [
        read_reviews(data, "reviews") for data in (text, gzip.compress(text), workbook(table), lines.encode())
    ]
    for file in files:
        assert content(file) == [list(row[1:]) for row in rows]
        assert identities(file, b"key") == identities(files[0], b"key")


def test_every_sheet_of_reviews_is_read_and_notes_are_not():
    notes = [["这是店里导出的评论，请不要外传"]]
    other = [["score", "content"], [1, "到手就发霉了"]]
    file = read_reviews(workbook(notes, [HEADER, ROW], [], other, [ROW]), "a.xlsx")
    assert content(file) == [ROW[1:], ["到手就发霉了", 1, None], ROW[1:]]
    assert (
        content(read_reviews(workbook(notes, [HEADER, ROW], other), "a.xlsx", file.columns))
        == content(file)[:2]
    )


def test_words_cut_from_a_text_are_not_taken_for_it():
    texts = ["茶叶很香，包装也严实", "到手就发霉了，客服不理人", "价格 内容 不错", "评价晚了，质量很好"]
    file = read_reviews(
        workbook([[text, *["质量", "不错", "价格", "评价"][n:] * 25] for n, text in enumerate(texts)]), "a"
    )
    assert [(row["text"], row["follow_up"], row["product"]) for row in file.records()] == [
        (t, None, None) for t in texts
    ]


def test_a_merged_cell_stands_in_each_of_its_rows():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C3", "茶叶评论")
        sheet.write_row("B4", ["商品名称", "评论内容"])
        sheet.merge_range("B5:B6", "龙井")
        sheet.write_column("C5", ["很香", "太苦了", "还不错"])
    rows = read_reviews(out.getvalue(), "a.xlsx").records()
    assert [(row["row"], row["product"]) for row in rows] == [(5, "龙井"), (6, "龙井"), (7, None)]


@pytest.mark.parametrize(
    "page",
    [
        "<html><table><tr><th>评论内容<th>评分<tr><td>很香<br>很浓<td>5</table></html>",
        "<style>td{}</style><table><tr><th>评论内容<th>评分<tr><td>很香<br>很浓<td>5</table>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell>评论内容</Cell><Cell/><Cell>评分</Cell></Row>'
        '<Row><Cell><Data>很香&#10;很浓</Data></Cell><Cell ss:Index="3">5</Cell></Row></Table></Workbook>',
    ],
)
def test_a_table_in_markup_named_xls_is_read(page):
    assert content(read_reviews(page.encode("gb18030"), "a.xls")) == [["很香\n很浓", 5, None]]


def archive(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no rows"),
        ("评论内容,评分\n".encode(), "no rows"),
        (b"[]", "no rows"),
        (b"%PDF-1.7\n", "holds no table"),
        (b"<!DOCTYPE html><p>Please sign in</p>", "holds no table"),
        ("评论内容\n茶叶很香\n".encode() * 50 + b"\xff\xfe\xfd", "invalid bytes at offset 1300"),
        ("茶叶很香\n".encode("utf-8-sig") * 70_000 + b"\xff", "invalid bytes at offset 1120000"),
        (gzip.compress(b"text\n" * 99)[:-9], "cut short"),
        (workbook([HEADER, ROW])[:-99], "cut short"),
        (archive(notes=b"text"), "no workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "no workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_a_message_that_names_the_cause(data, cause):
    with pytest.raises(UserError, match=f"^upload: .*{cause}"):
        read_reviews(data, "upload")


@pytest.mark.parametrize(
    ("limit", "value", "data"),
    [
        ("MAX_FILE_BYTES", limits.MEGABYTE, bytes(2 * limits.MEGABYTE)),
        ("MAX_UNPACKED_BYTES", limits.MEGABYTE, gzip.compress(bytes(2 * limits.MEGABYTE))),
        ("MAX_UNPACKED_BYTES", limits.MEGABYTE, archive(sheet=bytes(2 * limits.MEGABYTE))),
        ("MAX_ROWS", 5, delimited([HEADER, *[ROW] * 9])),
        ("MAX_ROWS", 5, workbook([HEADER, *[ROW] * 9])),
        ("MAX_ROWS", 5, "很好\n".encode() * 9),
        ("MAX_ROWS", 5, b'{"text": "good"}\n' * 9),
        ("MAX_COLUMNS", 3, delimited([HEADER, ROW])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(monkeypatch, limit, value, data):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TooLargeError, match="past the limit"):
        read_reviews(data, "upload")


def test_a_sheet_with_one_far_cell_is_refused_before_it_is_loaded():
    with pytest.raises(TooLargeError):
        read_reviews(workbook([HEADER, ROW, *[[]] * 1_000_000, [None] * 1_900 + ["远"]]), "upload")


PIECES = [
    *HEADER,
    "很好",
    "5",
    "2025-02-05",
    "1/2/2024",
    *',,\t"\n\n\r{}[]: \0',
    '"content"',
    "label",
    "追评",
    "&#0;",
]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@example('=""\n很好"内容')
def test_any_text_is_read_or_refused_with_a_message(text):
    with contextlib.suppress(UserError):
        file = read_reviews(text.encode(), "upload.csv")
        assert len(identities(file, b"key")) == len(file.reviews) > 0
        assert all(row["text"] or row["follow_up"] for row in file.records())
    with contextlib.suppress(UserError):
        assert read_labelled(text.encode(), "upload.csv").examples["label"].notna().all()


@pytest.mark.skipif(not EXPORTS.exists(), reason="needs the real exports in ../shared/data")
def test_real_exports_give_what_is_expected_of_them():
    for name, expected in json.loads((EXPORTS / "expected.json").read_bytes()).items():
        if expected.get("refused"):
            with pytest.raises(UserError, match="invalid bytes"):
                read_reviews((EXPORTS / name).read_bytes(), name)
            continue
        reviews = read_reviews((EXPORTS / name).read_bytes(), name).reviews
        days = sorted(reviews["time"].dropna().dt.strftime("%Y-%m-%d"))
        found = {
            "reviews": len(reviews),
            "placeholders": reviews["placeholder"].sum(),
            "ratings": Counter(map(str, reviews["rating"].dropna())),
            "dates": [days[0], days[-1]] if days else None,
        }
        assert found == {key: expected.get(key, value) for key, value in found.items()}, name
