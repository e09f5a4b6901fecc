"""The command that reproduces the papers' tables."""

import subprocess
import sys
from dataclasses import fields
from itertools import product
from pathlib import Path

import pytest

from engine.classifier import Example
from engine.model_files import load
from engine.networks import network_class
from engine.networks.base import Schedule
from recipes.corpora import json_lines
from recipes.papers.plan import LOOK_UP, runs
from recipes.papers.running import look_up
from recipes.papers.tables import chosen
from recipes.papers.teaching import spliced
from recipes.papers.titles import title_stance


def test_every_run_has_its_own_name_and_only_settings_that_exist():
    assert len({run.name for run in runs()}) == len(runs())
    for run in runs():
        if run.architecture != LOOK_UP:
            known = fields(network_class(run.architecture).Config) + fields(Schedule)
            assert run.settings.keys() <= {"splices", *(field.name for field in known)}, run.name


def test_dev_chooses_and_test_has_no_say():
    results = {
        "fruit/agrimfln/ours": {"dev": {"accuracy": 0.8}, "test": {"accuracy": 1.0}},
        "fruit/agrimfln/paper": {"dev": {"accuracy": 0.9}, "test": {"accuracy": 0.5}},
    }
    assert chosen(results, "fruit", "agrimfln") == "fruit/agrimfln/paper"


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("山东省反家庭暴力条例", ("家庭暴力", "oppose")),
        ("中华人民共和国传染病防治法", ("传染病", "oppose")),
        ("国务院关于鼓励外商投资的规定", ("外商投资", "support")),
        ("郑州市湿地保护条例", ("湿地", "support")),
        ("中华人民共和国民法典", None),
    ],
)
def test_a_title_gives_its_target_and_label(title, found):
    assert title_stance(title) == found


def test_looking_up_gives_a_targets_usual_label_and_else_the_commonest():
    taught = [Example("", label, target) for target, label in ["甲+", "甲-", "甲-", "乙+", "乙+"]]
    assert look_up(taught, [Example("", "", target) for target in "甲乙丙"]) == ["-", "+", "+"]


def test_spliced_texts_are_made_of_training_clauses_and_carry_the_teachers_verdict():
    praise, complaints = ["很甜，", "新鲜，", "还会再买，"], ["烂了，", "太酸，", "不会再来，"]
    taught = [
        Example(one + other + "。" * row, label)
        for label, clauses in (("positive", praise), ("negative", complaints))
        for row, (one, other) in enumerate(list(product(clauses, clauses)) * 3)
    ]
    found = spliced(taught, [], 200)
    assert len(found) == 200
    for each in found:
        clauses = {f"{clause}，" for clause in each.text.replace("。", "").split("，") if clause}
        assert clauses <= {*praise, *complaints}
        if clauses <= set(praise) or clauses <= set(complaints):
            assert (each.teacher[1] > 0.5) == (clauses <= set(praise))


def test_a_second_call_adds_only_the_missing_runs(shared, tmp_path):
    command = [sys.executable, "-m", "recipes.papers", "--data", shared, "--out", tmp_path, "--toy", "--only"]
    for patterns in (["fruit/agrimfln/ours"], ["fruit/agrimfln/ours", "fruit/lstm/*"]):
        subprocess.run([*command, *patterns], cwd=Path(__file__).parents[2], check=True, capture_output=True)
    results = json_lines(tmp_path / "results.jsonl")
    assert [result["name"] for result in results] == ["fruit/agrimfln/ours", "fruit/lstm/paper"]
    assert load(tmp_path / "agrimfln").card.metrics == {"fruit": results[0]["test"]}
