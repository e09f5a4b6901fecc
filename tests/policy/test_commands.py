"""`stance`, `library` and `check`, each in a process of its own."""

import json
from pathlib import Path

import docx

from engine import policy
from engine.cards import shipped_folder
from engine.labels import STANCES

SAMPLES = Path(policy.__file__).with_name("samples")


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_loose_clauses_are_checked_against_an_added_folder(cli, settings, tmp_path):
    added = rows(cli("library", "add", SAMPLES / "library", "--json"))
    assert {row["title"]: row["clauses"] for row in added}["示例河湖保护法"] == 15

    draft = tmp_path / "draft.txt"
    draft.write_bytes(
        "擅自砍伐护岸林木的，处三万元以上五万元以下罚款。\r\n\r\n图书馆周一闭馆。".encode("gbk")
    )
    for index in (settings.home / "cache").iterdir():
        index.write_bytes(b"damaged, and so built again")
    done = cli("check", draft, "--as-of", "2026-06-01", "--json", "--report", tmp_path / "report.docx")
    fine, unrelated = rows(done)
    assert (fine["line"], fine["verdict"], fine["kind"]) == (1, "conflict", "amount")
    assert (fine["reference"]["title"], fine["reference"]["article"]) == ("示例河湖保护法", "第十二条")
    assert (unrelated["line"], unrelated["verdict"], unrelated["reference"]) == (3, "no_basis", None)
    assert "power" in done.stderr
    assert docx.Document(tmp_path / "report.docx").paragraphs[0].text.endswith("审查意见")


def test_a_scan_fails_when_named_and_is_only_reported_inside_a_folder(cli, tmp_path):
    folder = tmp_path / "laws"
    folder.mkdir()
    (folder / "scan.png").write_bytes(b"\x89PNG")
    (folder / "law.txt").write_text("示例法\n第一条　禁止采砂。", encoding="utf-8")
    named = cli("library", "add", folder / "scan.png", "--json")
    assert (named.returncode, named.stdout, named.stderr.count("\n")) == (1, "", 1)
    inside = cli("library", "add", folder, "--json")
    assert ([row["title"] for row in rows(inside)], inside.stderr) == (["示例法"], named.stderr)


def test_stance_answers_each_row_in_order(cli, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("sentence,target\n禁止采砂。,采砂\n保护湿地。,湿地\n禁止采砂。,采砂\n", encoding="utf-8")
    found = rows(cli("stance", table, "--json"))
    assert [row["target"] for row in found] == ["采砂", "湿地", "采砂"]
    assert all(row["label"] in STANCES and 0.3 < row["confidence"] <= 1 for row in found)


def test_stance_takes_a_models_folder_and_keeps_the_rows_if_asked(cli, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("sentence,target\n禁止采砂。,采砂\n", encoding="utf-8")
    (found,) = rows(cli("stance", table, "--model", shipped_folder("stance"), "--dataset", "kept", "--json"))
    (kept,) = rows(cli("export", "--dataset", "kept", "--json"))
    assert (found["label"], kept["label"], kept["target"]) == ("oppose", "oppose", "采砂")
