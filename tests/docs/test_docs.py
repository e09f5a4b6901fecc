"""The docs name every command and option, their commands run, and their links lead somewhere."""

import gzip
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote

import docx
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from engine import networks
from guandian.cli import app
from guandian.services.samples import REVIEWS
from tests import labelled_files

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SAMPLES = ROOT / "engine" / "policy" / "samples"

CODE = re.compile(r"^```.*?^```|^ {4}[^\n]*", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"^ *(?P<setting>\w+=\S+ |heroku run )?(?:\w+=\$\()?(?:\.venv/bin/)?guandian ([^\n#)[]+)", re.M
)
NEED_A_SERVER_OR_A_DOWNLOAD = ("serve", "worker", "bundle")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def commands_in(page):
    """One that cannot be run here gets --help, which still refuses an unknown command or option."""
    for setting, line in COMMAND.findall("\n".join(CODE.findall(page.read_text(encoding="utf-8")))):
        words = shlex.split(line)
        yield (*words, "--help") if setting or words[0] in NEED_A_SERVER_OR_A_DOWNLOAD else tuple(words)


# A translation that gives the same commands is not run again.
SCRIPTS = {script: page for page in reversed(PAGES) if (script := tuple(commands_in(page)))}


def leaves(command, path=()):
    if not hasattr(command, "list_commands"):
        yield " ".join(path), command
        return
    for name in command.list_commands(None):
        yield from leaves(command.get_command(None, name), (*path, name))


def test_the_reference_has_a_row_for_each_command_with_its_options_and_no_others():
    reference = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z ]*[a-z])[^|]*\|(.*)", reference, re.MULTILINE)
    documented = {name: set(re.findall(r"`(--?[a-z-]+)`", rest)) for name, rest in rows}
    offered = {
        name: {
            flag
            for option in command.params
            if not getattr(option, "hidden", False)
            for flag in option.secondary_opts or option.opts
            if flag.startswith("-") and flag != "--json"
        }
        for name, command in leaves(typer.main.get_command(app))
    }
    assert documented == offered


def guandian(*words, home="home"):
    password = "a long enough password\n" * 2
    done = CliRunner().invoke(app, words, password, {"GUANDIAN_HOME": str(Path(home).absolute())})
    assert done.exit_code == 0, (words, done.output, done.exception)


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """An invented file under each name that the docs use."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(REVIEWS.parent, "guandian/samples")
    shutil.copytree(SAMPLES / "library", "laws")
    pd.read_csv(REVIEWS, nrows=40).to_csv("reviews.csv", index=False)
    Path("labels.csv").write_bytes(labelled_files.table(labelled_files.reviews()))
    Path("sentences.csv").write_bytes(
        labelled_files.table(labelled_files.sentences(), ("sentence", "target", "label"))
    )
    stars = [(text, 5 if label == "positive" else 1) for text, label in labelled_files.reviews()]
    pd.DataFrame(stars, columns=["text", "stars"]).to_excel("stars.xlsx", index=False)
    laws = [{"title": f"示例第{n}号法", "text": "第一条　禁止网箱养殖。"} for n in range(12)]
    Path("laws.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, laws)).encode()))
    draft = docx.Document()
    for line in (SAMPLES / "draft.txt").read_text(encoding="utf-8").splitlines():
        draft.add_paragraph(line)
    draft.save("draft.docx")
    shutil.copy("draft.docx", "notice.pdf")  # a format is told by the content


@pytest.mark.parametrize("script", SCRIPTS, ids=map(name_of, SCRIPTS.values()))
def test_each_pages_commands_run_in_order(script, users_folder):
    for words in script:
        if words[0] in ("report", "backup"):
            guandian("import", "reviews.csv", "--dataset", words[2] if words[0] == "report" else "shop")
        if "--roll-back" in words:
            guandian("models", "--promote", "agrimfln")
        guandian(*words, home="empty" if words[0] == "restore" else "home")


def python_under(heading, page):
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(f"## {heading}\n")[2]
    return re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]


def test_the_python_example_prints_verdicts(capsys):
    exec(python_under("From Python", "api.md"), {})
    review, placeholder, stance, spans = capsys.readouterr().out.splitlines()
    assert "logistics" in review and "contribution" in spans
    assert (placeholder, stance) == ("None None ()", "support")


def test_the_example_network_can_be_trained_and_explained(users_folder, monkeypatch):
    module = ModuleType("engine.networks.pooled_words")
    exec(python_under("Add a model", "architecture.md"), vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(networks.ARCHITECTURES, "pooled-words", "pooled_words.PooledWords")
    monkeypatch.setattr(networks, "CLASSIFIERS", (*networks.CLASSIFIERS, "pooled-words"))
    guandian("train", "labels.csv", "--architecture", "pooled-words", "--epochs", "1", "--out", "pooled")
    guandian("explain", "果子很甜", "--model", "pooled")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`\n]*`", "", CODE.sub("", page.read_text(encoding="utf-8")))
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        path, _, anchor = unquote(target).partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_relative_link_leads_to_a_file_and_its_heading(page):
    broken = [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()
