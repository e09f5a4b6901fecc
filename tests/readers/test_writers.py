import csv
import io
import os
import subprocess
import sys
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from engine import writers
from engine.errors import UserError
from engine.privacy import mask
from engine.readers import read_reviews
from guandian.whole_files import written_whole

FORMATS = list(writers.MEDIA_TYPES)
TRAPS = [
    '=HYPERLINK("http://a.test","点我")',
    "+1很好",
    "-差评",
    "@客服",
    "'=1",
    "{=1+1}",
    "http://a.test",
    "007",
]


def written(format, header, rows):
    out = io.BytesIO()
    assert writers.write_table(out, format, header, iter(rows)) == len(rows)
    return out.getvalue()


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_as_it_was(format):
    texts = ["很好，\n第二行 &", *TRAPS]
    fields = {"rating": 4, "time": datetime(2025, 2, 5, 10, 1, 2), "product": "100012345678", "sku": None}
    rows = [
        [n, text, *fields.values(), "长虫了", "positive", 0.9, [{"aspect": "taste"}]]
        for n, text in enumerate(texts)
    ]
    header = ["id", "text", *fields, "follow_up", "label", "score", "aspects"]
    records = read_reviews(written(format, header, rows), f"export.{format}").records()
    assert [record["text"] for record in records] == texts
    assert all(record.items() >= (fields | {"follow_up": "长虫了"}).items() for record in records)


def test_csv_opens_in_chinese_excel_and_runs_nothing():
    data = written("csv", ["=标题", "n"], [[text, -1] for text in TRAPS[:4]])
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows == [["'=标题", "n"], *([f"'{text}", "-1"] for text in TRAPS[:4])]


def test_a_workbook_holds_no_formula_link_or_markup():
    data = written("xlsx", ["text"], [[text] for text in [*TRAPS, "<r><f>1</f></r>"]])
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"<hyperlink" not in sheet


def test_rows_past_excels_limit_go_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(writers, "EXCEL_ROWS", 150)
    book = CalamineWorkbook.from_filelike(io.BytesIO(written("xlsx", ["n"], [[n] for n in range(301)])))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
    assert [len(sheet) for sheet in sheets] == [151, 151, 2]
    assert [row[0] for sheet in sheets for row in sheet[1:]] == list(range(301))


def test_any_title_can_name_a_sheet():
    out = io.BytesIO()
    writers.write_workbook(out, [writers.Sheet("龙井/[250g]" * 9, ["n"], [[float("nan")]])] * 2)
    assert len(set(CalamineWorkbook.from_filelike(io.BytesIO(out.getvalue())).sheet_names)) == 2


@pytest.mark.parametrize("format", FORMATS)
def test_exports_mask_private_numbers(format):
    data = written(format, ["text"], [["很差，请回电13800000000"]])
    assert read_reviews(data, "export").records()[0]["text"] == "很差，请回电***********"


def test_a_file_that_cannot_be_replaced_is_named_and_leaves_no_draft(tmp_path):
    (taken := tmp_path / "shop.xlsx").mkdir()
    with pytest.raises(UserError, match=r"shop\.xlsx cannot be replaced"), written_whole(taken) as draft:
        draft.write_text("new")
    assert list(tmp_path.glob("shop*")) == [taken]


def test_an_unknown_extension_is_refused():
    assert writers.format_of("A.XLSX") == "xlsx"
    with pytest.raises(UserError, match=r"\.xlsx, \.csv or \.jsonl"):
        writers.format_of("a.pdf")


@pytest.mark.parametrize(
    "number",
    [
        "13800000000",
        "138-0000-0000",
        "138 0000 0000",
        "１３８００００００００",
        "010-60000000",
        "280000000001",
        "250205-000000000000001",
    ],
)
def test_phone_and_order_numbers_are_masked(number):
    assert (
        mask(f"请看{number}，5号买的")
        == "请看" + "".join("*" if c.isdigit() else c for c in number) + "，5号买的"
    )


@pytest.mark.parametrize(
    "text",
    ["2025-02-05 10:01:02", "2025-02-05T10:01:02", "日期20250205", "花了1299.00元买500g"],
)
def test_dates_prices_and_sizes_are_not_masked(text):
    assert mask(text) == text


@settings(derandomize=True, database=None)
@given(st.text("0138 -好👍", max_size=40))
def test_masking_moves_no_offset(text):
    assert all(
        after == before or (after == "*" and before.isdigit())
        for before, after in zip(text, mask(text), strict=True)
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no cap on a file's size")
@pytest.mark.parametrize("room", [30_000, 30_001, 30_002])
def test_a_workbook_that_fills_the_disk_within_a_character_says_so_and_leaves_nothing(tmp_path, room):
    program = f"""
import errno, io, resource
from engine.writers import write_table
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
try:
    write_table(io.BytesIO(), "xlsx", ["text"], [["好" * 20_000]] * 20)
except OSError as error:
    print(errno.errorcode[error.errno])
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-B", "-c", program], env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("EFBIG\n", "", [])
