import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from engine.errors import UserError
from guandian.cli import app

REVIEWS = """\
评论id,评论时间,评分,商品名称,规格,评论内容,追评
10000001,2025-03-01 10:00:07,5,苹果,5斤,苹果很甜&hellip;物流很快,
10000001,2025-03-01 10:00:07,5,苹果,5斤,苹果很甜&hellip;物流很快,
10000002,2025-03-02 11:00:07,5,苹果,,此用户未填写评价内容,放了两天全烂了，太差了
10000003,,,苹果,5斤,,吃完了，很满意
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "评论.csv"
    path.write_text(REVIEWS, encoding="gb18030")
    return path


def run(*arguments, settings=None):
    """In this process, where the models are already loaded."""
    environment = settings.environment() if settings else {}
    result = CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return (
        [json.loads(line) for line in result.stdout.splitlines()] if "--json" in arguments else result.stdout
    )


def test_score_prints_every_row_in_order_and_stores_nothing(file):
    first, repeat, placeholder, follow_up = run("score", file, "--json")
    assert (
        first.items()
        >= {
            "text": "苹果很甜…物流很快",
            "rating": 5,
            "time": "2025-03-01T10:00:07",
            "product": "苹果",
            "sku": "5斤",
            "follow_up": None,
            "placeholder": False,
            "label": "positive",
        }.items()
    )
    assert first["score"] == pytest.approx(repeat["score"]) and first["score"] > 0.5
    assert ("logistics", "positive") in {(each["aspect"], each["polarity"]) for each in first["aspects"]}
    assert [placeholder[key] for key in ("placeholder", "label", "score", "sku")] == [True, None, None, None]
    assert (placeholder["follow_up_label"], follow_up["follow_up_label"]) == ("negative", "positive")
    assert [follow_up[key] for key in ("text", "time", "rating", "label")] == ["", None, None, None]
    assert not (file.parent / "home").exists()


def test_score_without_aspects_gives_the_same_verdicts(file):
    plain, full = run("score", file, "--no-aspects", "--json"), run("score", file, "--json")
    assert plain == [row | {"aspects": None, "follow_up_aspects": None} for row in full]
    assert "2 positive, 2 not scored" in run("score", file)


def test_import_then_export_gives_the_keys_of_score(file, settings, tmp_path):
    first, again = run("import", file, file, "--dataset", "春茶", "--json", settings=settings)
    counts = ("rows", "imported", "duplicates", "placeholders", "rejected")
    assert [[report[key] for key in counts] for report in (first, again)] == [
        [4, 2, 1, 1, 0],
        [4, 0, 4, 0, 0],
    ]

    exported = run("export", "--dataset", "春茶", "--json", settings=settings)
    keys = ("text", "rating", "time", "product", "sku", "follow_up", "placeholder", "label", "aspects")
    scored = run("score", file, "--json")[1:]
    assert [[row[key] for key in keys] for row in exported] == [[row[key] for key in keys] for row in scored]
    assert exported[0]["predicted"] == "positive" and len({row["id"] for row in exported}) == 3

    for name, start in (("a.XLSX", b"PK"), ("a.csv", b"\xef\xbb\xbfid,text"), ("a.jsonl", b'{"id"')):
        assert "Wrote 3 items" in run("export", "--dataset", "春茶", "-o", tmp_path / name, settings=settings)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_one_unreadable_file_gives_one_message_and_imports_nothing(cli, file, tmp_path):
    (tmp_path / "orders.csv").write_text("订单号,金额\n1,2.5\n2,3.5\n", encoding="utf-8")
    result = cli("import", file, tmp_path / "orders.csv", "--dataset", "shop", "--json")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert result.stderr.startswith("orders.csv")
    assert "no dataset named shop" in cli("export", "--dataset", "shop").stderr


def test_models_shows_promotion_and_rollback(file, settings):
    def in_use(*options):
        listed = run("models", *options, "--json", settings=settings)
        return [each["key"] for each in listed if each["active"] and each["task"] == "sentiment"]

    def scores():
        return [row["score"] for row in run("export", "--dataset", "shop", "--json", settings=settings)]

    run("import", file, "--dataset", "shop", settings=settings)
    before = scores()
    assert in_use("--promote", "sac-bilstm") == ["sac-bilstm"] and scores() != before
    assert in_use("--roll-back", "sentiment") == ["default"] and scores() == pytest.approx(before)


def test_backup_and_restore_move_a_store(file, settings, blank_settings, tmp_path):
    run("import", file, "--dataset", "shop", settings=settings)
    (backup,) = run("backup", tmp_path, "--json", settings=settings)
    run("restore", backup["file"], settings=blank_settings)
    here, there = (
        run("export", "--dataset", "shop", "--json", settings=each) for each in (settings, blank_settings)
    )
    assert here == there != []


def test_a_missing_store_is_not_backed_up_as_an_empty_one(tmp_path):
    with pytest.raises(UserError, match="no store"):
        run("backup", tmp_path / "backup.db")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("command", ["backup", "export --dataset shop -o"])
def test_a_full_disk_gives_one_message_and_keeps_the_old_file(settings, import_rows, tmp_path, command):
    import_rows([f"第{number}次买了，很好吃" * 20 for number in range(300)])
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "kept.xlsx").write_text("old")
    limited = ["sh", "-c", 'ulimit -f 128; exec "$@"', "sh", sys.executable, "-m", "guandian"]
    result = subprocess.run(
        [*limited, *command.split(), folder / "kept.xlsx"],
        env=os.environ | settings.environment(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
