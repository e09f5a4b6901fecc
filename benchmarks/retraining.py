"""Retraining on a new domain, with waimai_10k's labels standing in for an annotator.

    python -m benchmarks.retraining targets --data ../shared/data
    python -m benchmarks.retraining curve --data ../shared/data
    python -m benchmarks.retraining tune --data ../shared/data '{"paces": [0.1, 0.01, 0], "kept": 0.6}' ...

`tune` tries changes to the sentiment recipe on the dev splits.
`targets` runs the commands as a user would. `curve` labels through the queues, retraining as it goes.
"""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from engine.classifier import Classifier, Example
from engine.labels import SENTIMENTS
from engine.model_files import as_classifier, shipped
from engine.offsets import Paces
from engine.retraining import RECIPES, retrain
from guandian.services import datasets, labelling, lessons, models, rescoring, texts
from guandian.services.queues import Order, Queue
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace
from recipes import corpora

LABELS = 1000
# The sizes at which each queue's labels are learned.
STOPS: dict[Order, tuple[int, ...]] = {"informative": (125, 250, 500), "audit": (250, 500, 1000)}


def accuracy(scores: object, table: pd.DataFrame) -> float:
    return float(np.mean((np.array(scores, dtype=float) > 0.5) == (table["label"] == "positive")))


def command_line(home: str) -> Callable[..., list[dict]]:
    def run(*arguments: object) -> list[dict]:
        environment = os.environ | Settings(home=Path(home), database_url=None).environment()
        command = [sys.executable, "-m", "guandian", *map(str, arguments), "--json"]
        printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in printed.splitlines()]

    return run


def targets(options: Namespace) -> None:
    names = ("waimai_10k", "online_shopping_10_cats")
    tests = [corpora.reviews(options.data, name, options.split) for name in names]
    pool = corpora.reviews(options.data, names[0], "train")

    def measure(guandian: Callable[..., list[dict]], file: Path) -> list[float]:
        pd.concat(tests)[["text"]].to_csv(file, index=False)
        scores = [row["score"] for row in guandian("score", file, "--no-aspects")]
        return list(map(accuracy, np.split(np.array(scores, dtype=float), [len(tests[0])]), tests))

    print("| Seed | Promoted | waimai | Errors removed | Shopping | Change | Seconds |\n" + "|---" * 7 + "|")
    before = None
    for seed in range(options.seeds):
        with TemporaryDirectory() as home:
            guandian, file = command_line(home), Path(home) / "table.csv"
            before = before or measure(guandian, file)
            pool.sample(LABELS, random_state=seed)[["text", "label"]].to_csv(file, index=False)
            guandian("labels", "import", file, "--dataset", "waimai")
            start = time.perf_counter()
            (result,) = guandian("retrain", "--task", "sentiment")
            seconds = time.perf_counter() - start
            waimai, shopping = measure(guandian, file)
        print(
            f"| {seed} | {'Yes' if result['promoted'] else 'No'} | {before[0]:.1%} → {waimai:.1%} "
            f"| {(waimai - before[0]) / (1 - before[0]):.1%} | {before[1]:.1%} → {shopping:.1%} "
            f"| {100 * (shopping - before[1]):+.2f} | {seconds:.0f} |",
            flush=True,
        )


def label_and_retrain(pool: pd.DataFrame, test: pd.DataFrame, order: Order, seed: int) -> dict[int, float]:
    """Each round's model is put in use without the test for promotion, which so few labels cannot pass."""
    truth, found = dict(zip(pool["text"], pool["label"], strict=True)), {}
    with (
        TemporaryDirectory() as home,
        Workspace.open(Settings(home=Path(home), database_url=None)) as workspace,
    ):
        acting = workspace, LOCAL_USER
        dataset = datasets.open_dataset(*acting, "waimai")
        item_ids = texts.add_texts(*acting, dataset.id, pool["text"].tolist())
        queue, done = Queue(dataset.id, "sentiment", order), 0
        for stop in STOPS[order]:
            while done < stop:
                for turn in labelling.take_hand(*acting, queue).turns[: stop - done]:
                    labelling.answer(*acting, queue, turn.item.id, truth[turn.item.text], None)
                    done += 1
            given = lessons.gather(*acting, "sentiment", SENTIMENTS).learn
            model = retrain(models.classifier(*acting), given, teacher=shipped("default"), seed=seed)
            found[stop] = accuracy(model.predict(test["text"].tolist()).score, test)
            models.promote(*acting, models.store_model(*acting, model).version)
            if order == "informative" and stop < STOPS[order][-1]:
                rescoring.score_now(*acting, "reviews", item_ids)
    return found


def curve(options: Namespace) -> None:
    pool, test = (corpora.reviews(options.data, "waimai_10k", split) for split in ("train", options.split))
    found: defaultdict[tuple[int, Order], list[float]] = defaultdict(list)
    for seed in range(options.seeds):
        for order in STOPS:
            reached = label_and_retrain(pool.sample(frac=0.8, random_state=seed), test, order, seed)
            print(f"seed {seed}, {order}: {reached}", file=sys.stderr, flush=True)
            for stop, figure in reached.items():
                found[stop, order].append(figure)
    print("| Labels | Informative queue | Random order |\n|---|---|---|")
    for stop in sorted({stop for stop, _ in found}):
        figures = (found.get((stop, order)) for order in STOPS)
        cells = (f"{np.mean(each):.1%} ± {100 * np.std(each):.1f}" if each else "" for each in figures)
        print(f"| {stop:,} | {' | '.join(cells)} |")


def tune(options: Namespace) -> None:
    pool = corpora.reviews(options.data, "waimai_10k", "train").sample(frac=1, random_state=0)
    taught = pool[: LABELS * 4 // 5]
    examples = [
        Example(text, label, may_be_neutral=label == "negative")
        for text, label in zip(taught["text"], taught["label"], strict=True)
    ]
    # The dev split alone is too small to tell recipes apart.
    waimai = pd.concat([corpora.reviews(options.data, "waimai_10k", "dev"), pool[-2000:]])
    devs = waimai, corpora.reviews(options.data, "online_shopping_10_cats", "dev")

    def measure(model: Classifier) -> np.ndarray:
        return np.array([accuracy(model.predict(dev["text"].tolist()).score, dev) for dev in devs])

    before, usual = measure(shipped("default")), RECIPES["sentiment"]
    print(f"waimai {before[0]:.1%}, shopping {before[1]:.1%}")
    for changes in options.recipes or [{}]:
        RECIPES["sentiment"] = replace(
            usual, **changes | {"paces": Paces(*changes.get("paces", usual.paces))}
        )
        gain = measure(as_classifier(retrain(shipped("default"), examples))) - before
        print(
            f"{changes}: {gain[0] / (1 - before[0]):.1%} of errors removed, shopping {100 * gain[1]:+.2f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["targets", "curve", "tune"])
    parser.add_argument("recipes", nargs="*", type=json.loads, help="for tune: fields of Recipe, as JSON")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="tune on dev only")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_intermixed_args()
    {"targets": targets, "curve": curve, "tune": tune}[arguments.what](arguments)
