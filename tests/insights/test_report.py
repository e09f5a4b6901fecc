import io
import json

import lxml.html
import openpyxl
import pytest

from guandian.services import accounts, datasets, jobs, samples
from guandian.services.insights.report import write_report
from guandian.services.items import Filter

HOSTILE = '=1+1<img src="x">全都发霉了，太差了，电话13812345678'


@pytest.fixture
def hostile(import_rows):
    rows = [{"评论内容": HOSTILE, "评分": 1, "商品名称": "<script>茶</script>"}]
    return Filter((import_rows(rows, "<b>shop</b>").id,))


def test_the_page_needs_nothing_else_and_keeps_users_text_as_text(workspace, user, hostile):
    page = lxml.html.fromstring(write_report(workspace, user, hostile, "html").decode())
    assert page.xpath("//script | //img | //link | //@src | //@href") == []
    assert page.findtext(".//h1") == "<b>shop</b>"
    assert '<img src="x">全都发霉了' in page.text_content()
    assert "13812345678" not in page.text_content()


def test_the_workbook_holds_no_formula_and_no_phone_number(workspace, user, hostile):
    book = openpyxl.load_workbook(io.BytesIO(write_report(workspace, user, hostile, "xlsx", "en")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or "13812345678" in str(cell.value) for cell in cells)
    assert [cell.value for cell in book["Fix first"][2][:3]] == ["Mould", 4, 1]


def test_a_report_is_noted_in_the_audit_log(workspace, user, hostile):
    write_report(workspace, user, hostile, "html")
    latest = accounts.audit_log(workspace, user)[0]
    assert (latest.action, latest.subject) == ("dataset.report", "<b>shop</b>")


@pytest.mark.parametrize("format", ["html", "xlsx"])
def test_an_empty_dataset_still_gives_a_report(workspace, user, format):
    empty = Filter((datasets.open_dataset(workspace, user, "empty").id,))
    assert write_report(workspace, user, empty, format).lstrip().startswith((b"<!doctype html>", b"PK"))


def test_the_command_writes_both_files_with_the_sample_shops_alert(workspace, user, cli, tmp_path):
    job = jobs.run_job(workspace, user, samples.load_sample_reviews(workspace, user).id)
    name = datasets.get_dataset(workspace, user, job.dataset_id).name
    page, book = tmp_path / "r.html", tmp_path / "r.xlsx"
    done = cli("report", "--dataset", name, "-o", page, "-o", book, "--json")
    assert [json.loads(line)["file"] for line in done.stdout.splitlines()] == [str(page), str(book)]
    assert "发霉 · 青禾 脐橙" in page.read_text(encoding="utf-8")
    assert openpyxl.load_workbook(book)["预警"]["A2"].value == "发霉"


@pytest.mark.parametrize(
    ("file", "more", "message"),
    [("r.pdf", (), ".html or .xlsx"), ("r.html", ("--product", "酒"), "no product")],
)
def test_bad_input_gets_one_message_and_writes_nothing(cli, hostile, tmp_path, file, more, message):
    done = cli("report", "--dataset", "<b>shop</b>", "-o", tmp_path / file, *more)
    assert (done.returncode, message in done.stderr) == (1, True)
    assert not (tmp_path / file).exists()
