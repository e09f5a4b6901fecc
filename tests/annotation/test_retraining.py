"""Retraining the shipped models, and the judgement that follows it."""

import json
import random
from contextlib import suppress

import numpy as np
import pytest

from engine.comparison import Marks, compare
from engine.labels import Opinion
from engine.text import split_key
from guandian import jobs as job_steps
from guandian.services import datasets, items, jobs, labels, lessons, models, people, retraining
from guandian.services.items import Filter
from guandian.users import Role
from tests.annotation.invented import GOODS, OPENINGS, slang_rows

SENTIMENTS = ("negative", "neutral", "positive")


@pytest.fixture
def retrain(workspace, user):
    def run(task="sentiment", by=user):
        job = retraining.start_retraining(workspace, by, task)
        return retraining.Retraining(**jobs.run_job(workspace, by, job.id).detail)

    return run


def test_labels_teach_the_model_and_a_rollback_undoes_it(workspace, user, import_labels, retrain):
    rows = slang_rows(340)
    everything = Filter((import_labels(rows[:300]).dataset_id,))
    texts, truth = zip(*rows[300:], strict=True)
    shipped = models.classifier(workspace, user)

    run = retrain()
    jobs.run_job(workspace, user, run.rescoring)
    taught = models.classifier(workspace, user)
    assert run.promoted and taught.version == run.version
    assert run.changes[0].low > 0 and run.flips and run.curve[-1][0] == 1

    def right(model):
        return np.mean((model.predict(texts).score > 0.5) == [label == "positive" for label in truth])

    assert right(taught) > max(0.85, right(shipped))
    assert taught.predict(["质量很好，非常满意", "一般般吧", "太差了，根本不能用"]).labels == list(
        SENTIMENTS[::-1]
    )
    stored = items.list_items(workspace, user, everything, "imported", size=300).items
    assert [item.label for item in stored] == [label for _, label in rows[:300]]
    assert retrain().finding == "nothing_new"
    models.roll_back(workspace, user, "sentiment")
    assert models.classifier(workspace, user).version == shipped.version


def test_a_model_taught_shuffled_labels_is_not_promoted(workspace, user, import_labels, retrain):
    # With most labels negative, learning only that would beat the shipped model.
    draw = random.Random(0)
    import_labels([(text, draw.choices(["negative", "positive"], [4, 1])[0]) for text, _ in slang_rows(300)])
    run = retrain()
    assert (run.promoted, run.finding) == (False, "guessing")
    assert not any(version.active for version in models.list_versions(workspace, user))


def test_stance_is_retrained_at_the_command_line(cli, tmp_path):
    frames = {"对{}{}一事，照准。": "support", "对{}{}一事，着即叫停。": "oppose"}
    rows = [
        f"{frame.format(opening, goods)}\t{goods}\t{label}"
        for frame, label in frames.items()
        for opening in OPENINGS
        for goods in GOODS
    ]
    (table := tmp_path / "stance.tsv").write_text(
        "\n".join(["sentence\ttarget\tlabel", *rows]), encoding="utf-8"
    )
    assert json.loads(cli("retrain", "--task", "stance", "--json").stdout)["finding"] == "too_few"
    cli("labels", "import", table, "--dataset", "批示")
    result = json.loads(cli("retrain", "--task", "stance", "--json").stdout)
    assert result["promoted"] and result["after"] > result["before"]


def test_opinions_are_retrained_but_only_an_administrator_promotes(
    workspace, import_rows, make_user, retrain
):
    merchant, rows = make_user(Role.MERCHANT), dict(slang_rows(200))
    dataset = import_rows(list(rows), user=merchant)
    for item in items.list_items(workspace, merchant, Filter((dataset.id,)), size=200).items:
        end = item.text.index("，")
        opinion = Opinion("taste", rows[item.text], end - 2, end)
        labels.record_opinions(workspace, merchant, item.id, [opinion], method="audit")
    assert retrain("opinions").finding == "too_few"
    datasets.allow_training(workspace, merchant, dataset.id, True)
    run = retrain("opinions", merchant)
    assert (run.finding, run.promoted) == ("awaiting", False)
    assert models.tagger(workspace, merchant).version == run.base


def test_held_out_texts_and_disagreements_are_never_learned(workspace, user, import_labels):
    rows = slang_rows(200)
    import_labels(rows)
    first = lessons.gather(workspace, user, "sentiment", SENTIMENTS)
    import_labels([(f"{text}！", label) for text, label in rows], "the same again")
    assert lessons.gather(workspace, user, "sentiment", SENTIMENTS).stock.learn == first.stock.learn
    assert not {split_key(each.text) for each in first.learn} & {split_key(each.text) for each in first.judge}
    labels.label_items(
        workspace, people.pick_name(workspace, user, "乙"), dict.fromkeys(range(1, 401), "neutral")
    )
    stock = lessons.take_stock(workspace, user, "sentiment")
    assert (stock.learn, stock.judge, stock.disputed) == (0, 0, 400)


def test_only_random_and_imported_labels_judge_a_model(workspace, user, shop):
    labels.label_items(workspace, user, dict.fromkeys(range(1, 121), "positive"), "accepted")
    before = lessons.take_stock(workspace, user, "sentiment")
    labels.label_items(workspace, user, dict.fromkeys(range(1, 121), "positive"), "audit")
    after = lessons.take_stock(workspace, user, "sentiment")
    assert before.judge == after.unfair == 0 < before.unfair == after.judge


@pytest.mark.parametrize("killed", [False, True])
def test_a_cancelled_job_stores_nothing_and_a_killed_one_is_run_again(
    workspace, user, import_labels, monkeypatch, killed
):
    import_labels(slang_rows(220))
    job, report = retraining.start_retraining(workspace, user, "sentiment"), job_steps.Step.report

    def interrupt(step, done=None, *arguments, **values):
        if done and killed:
            raise SystemExit
        if done:
            jobs.cancel_job(workspace, user, job.id)
        report(step, done, *arguments, **values)

    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(job_steps.Step, "report", interrupt)
        jobs.run_job(workspace, user, job.id)
    assert models.list_versions(workspace, user) == []
    with monkeypatch.context() as patch:
        patch.setattr(job_steps, "now", lambda: job.created_at.replace(year=2400))
        job_steps.recover(workspace)
    assert jobs.run_job(workspace, user, job.id).state == ("done" if killed else "cancelled")
    assert [version.active for version in models.list_versions(workspace, user)] == [True] * killed


def marks(wrong):
    truth = ["a", "b"] * 100
    answers = ["c" if place in wrong else label for place, label in enumerate(truth)]
    return Marks(truth, answers, np.array([float(place in wrong) for place in range(200)]))


@pytest.mark.parametrize(
    ("wrong", "kept", "finding"),
    [
        (range(15), 1, "better"),
        (range(15), 0.5, "forgetful"),
        (range(10, 39), 1, "unproven"),
        (range(31), 1, "worse"),
    ],
)
def test_only_a_gain_beyond_chance_counts(wrong, kept, finding):
    found = compare(marks(range(30)), marks(wrong), kept)
    assert found.finding == finding
    assert found.flipped == sorted(set(range(30)) ^ set(wrong))
