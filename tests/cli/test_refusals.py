"""Input past a stated limit, a damaged model and an unreachable database each get one message."""

import gzip
import os
import shutil
import socket
import subprocess
import sys
import zipfile

import pytest

from engine import cards, limits
from engine.policy.reading import MAX_DOCUMENT_LENGTH
from guandian.services.checks import MAX_CLAUSES
from guandian.services.samples import REVIEWS

# Seconds of the processor, not of the clock, so that a busy machine changes nothing.
CAPPED = 'ulimit -d {megabytes}000 && ulimit -t 20 && exec "$@"'
# Reserved memory counts toward the cap too, and these libraries reserve it for every core.
FRUGAL = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def refusal(*arguments, under=(), **environment):
    command = [*under, sys.executable, "-m", "guandian", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
    return done.stderr


def holding(content):
    return lambda file: file.write_bytes(content())


def oversized(file):
    file.touch()
    os.truncate(file, limits.MAX_FILE_BYTES + 1)


def gzip_bomb():
    return gzip.compress(bytes(limits.MEGABYTE)) * (limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1)


def zip_bomb(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.infolist()[0].file_size = limits.MAX_UNPACKED_BYTES + 1


def table(rows, columns):
    return holding(
        lambda: b"text,rating" + b",x" * (columns - 2) + (b"\ngood,5" + b"," * (columns - 2)) * rows
    )


def repeated(text, times, opening=""):
    return holding(lambda: opening.encode() + text.encode() * times)


IMPORT, CHECK = ("import", "--dataset", "shop"), ("check",)
TOO_MANY = limits.MAX_ROWS + 1
PAST_A_LIMIT = {
    "file size": (IMPORT, oversized, "512 MB"),
    "gzip": (IMPORT, holding(gzip_bomb), "1,024 MB unpacked"),
    "workbook": (IMPORT, zip_bomb, "1,024 MB unpacked"),
    "CSV rows": (IMPORT, table(TOO_MANY, 2), "2,000,000 rows"),
    "plain lines": (IMPORT, repeated("很好\n", TOO_MANY), "2,000,000 rows"),
    "JSON lines": (IMPORT, repeated('{"text": "很好"}\n', TOO_MANY), "2,000,000 rows"),
    "JSON array": (IMPORT, repeated('{"text": "很好"},', TOO_MANY, "["), "2,000,000 rows"),
    "JSON texts": (IMPORT, repeated('"很好",', TOO_MANY, "["), "2,000,000 rows"),
    "broken lines": (IMPORT, repeated('{"a": x\n', 1_000_000, '{"text": "很好"}\n'), "damaged"),
    "HTML rows": (IMPORT, repeated("<tr><td>很好", TOO_MANY, "<table>"), "2,000,000 rows"),
    "named fields": (IMPORT, repeated("评分：5 评论：好\n", TOO_MANY), "2,000,000 rows"),
    "columns": (IMPORT, table(3, 1_000_000), "2,000 columns"),
    "cells": (IMPORT, table(limits.MAX_CELLS // 100 + 1, 100), "60,000,000 cells"),
    "JSON depth": (IMPORT, repeated('[{"a":', 1_000_000), "64 levels"),
    "document's size": (CHECK, oversized, "512 MB"),
    "document's length": (CHECK, repeated("长", MAX_DOCUMENT_LENGTH + 1), "2,000,000"),
    "draft's clauses": (CHECK, repeated("禁止网箱养殖。\n", MAX_CLAUSES + 1), "10,000"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(("command", "write", "limit"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_in_little_memory_and_time(tmp_path, command, write, limit):
    write(file := tmp_path / "upload")
    # Cells are counted as they are read, so their refusal takes what the largest accepted table does.
    capped = ["sh", "-c", CAPPED.format(megabytes=1500 if "cells" in limit else 600), "sh"]
    assert limit in refusal(*command, file, under=capped, **FRUGAL)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no cap on a file's size")
@pytest.mark.parametrize("name", ["shop.csv", "shop.xlsx"])
def test_an_export_that_fills_the_disk_says_so_and_spares_the_last_one(tmp_path, name):
    subprocess.run([sys.executable, "-m", "guandian", *IMPORT, REVIEWS], check=True, capture_output=True)
    (folder := tmp_path / "exports").mkdir()
    (file := folder / name).write_text("the last one")
    capped = ["sh", "-c", 'ulimit -f 100 && exec "$@"', "sh"]
    assert f"{file} is full" in refusal("export", "--dataset", "shop", "-o", file, under=capped)
    assert [each.read_text() for each in folder.iterdir()] == ["the last one"]


def test_a_text_past_its_limit_is_refused():
    assert "20,000" in refusal("explain", "好" * (limits.MAX_TEXT_LENGTH + 1))


def test_a_model_cut_short_is_named_as_damaged(tmp_path):
    folder = shutil.copytree(cards.shipped_folder("default"), tmp_path / "copied")
    os.truncate(folder / cards.WEIGHTS_FILE, 1000)
    assert "copied is damaged" in refusal("score", REVIEWS, "--model", folder, "--json")


@pytest.mark.parametrize(
    "command", [("serve", "--no-browser"), ("worker",), (*IMPORT, REVIEWS)], ids=lambda words: words[0]
)
def test_an_unreachable_database_is_named(command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        place = f"127.0.0.1:{closed.getsockname()[1]}/shop"
        assert f"{place} cannot be reached" in refusal(*command, DATABASE_URL=f"postgresql://me@{place}")
