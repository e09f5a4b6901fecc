"""What all commands share: help, failures and encodings."""

import locale
import os
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from engine.errors import Message
from guandian import cli
from guandian.cli import COMMANDS, app
from guandian.cli.output import emit, said, say, table


def guandian(*arguments, python=(), **environment):
    command = [sys.executable, *python, "-m", "guandian", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_help_loads_no_heavy_library():
    done = guandian("--help", python=("-X", "importtime"))
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "serve" in done.stdout and "typer" in loaded
    assert not loaded & {"torch", "pandas", "numpy", "sqlalchemy", "streamlit", "rich"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_explains_itself(name):
    done = CliRunner().invoke(app, [name, "--help"])
    assert done.exit_code == 0 and f" {name} [OPTIONS]" in done.output


def test_output_is_utf8_whatever_the_code_page():
    assert "观点" in guandian("--help", PYTHONIOENCODING="cp1252").stdout


def test_a_missing_file_is_one_message_that_names_it(tmp_path):
    done = guandian("score", str(tmp_path / "评价.csv"), "--json")
    assert done.returncode != 0 and done.stdout == ""
    assert "评价.csv" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("lang", "system", "expected"),
    [
        ("zh_CN.UTF-8", None, "中"),
        ("", "Chinese (Simplified)_China", "中"),
        ("", "English_United States", "en"),
        ("C.UTF-8", "Chinese (Simplified)_China", "en"),
    ],
)
def test_messages_follow_lang_or_else_the_systems_language(monkeypatch, lang, system, expected):
    monkeypatch.setenv("LANG", lang)
    monkeypatch.setattr(locale, "getlocale", lambda: (system, None))
    assert said(Message("en", "中")) == expected


def test_a_misspelt_setting_is_one_message_with_an_example():
    done = guandian("models", GUANDIAN_JOB_TIMEOUT="soon")
    assert (done.returncode, done.stderr) == (
        1,
        "GUANDIAN_JOB_TIMEOUT is not understood. Write it like this: 15.0\n",
    )


def test_running_out_of_memory_is_one_message(monkeypatch, capsys):
    monkeypatch.setattr(cli, "app", lambda prog_name: bytes(2**62))
    with pytest.raises(SystemExit):
        cli.main()
    assert capsys.readouterr().err.startswith("There is not enough memory.")


def test_a_port_in_use_is_one_message_with_the_remedy():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = guandian("serve", "--port", str(taken.getsockname()[1]), "--no-browser")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "--port" in done.stderr


def test_a_reviews_text_cannot_drive_the_terminal(capsys):
    say("好\x1b[2J")
    table(["text"], [["[bold]差\x1b]0;x\x07"]])
    printed = capsys.readouterr().out
    assert "\x1b" not in printed and "[bold]差" in printed


def test_json_lines_hold_one_record_each_and_null_for_what_is_unknown(capsys):
    emit([{"text": "好\n吃", "score": float("nan")}])
    assert capsys.readouterr().out == '{"text":"好\\n吃","score":null}\n'
