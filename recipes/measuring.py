"""The figures by which the shipped models are judged. `--cards` writes them to the models' cards."""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from engine import cards
from engine.classifier import Classifier, Example, Predictions
from engine.labels import SENTIMENTS, STANCES
from engine.metrics import calibration_error, opinion_scores, scores
from engine.model_files import Model, load
from engine.opinions import OpinionTagger
from recipes import corpora

Figures = dict[str, dict[str, float]]
Judge = Callable[[Sequence[str]], Predictions]


def _two_class(judge: Judge, examples: Sequence[Example]) -> dict[str, float]:
    score = judge([each.text for each in examples]).score
    truth, answers = [each.label for each in examples], np.where(score > 0.5, "positive", "negative")
    found = scores(truth, answers.tolist(), ("negative", "positive"))
    error = calibration_error(np.maximum(score, 1 - score), answers == truth)
    return {"accuracy": found.accuracy, "f1": found.f1, "calibration_error": error}


def _three_class(judge: Judge, examples: Sequence[Example]) -> dict[str, float]:
    verdicts, truth = judge([each.text for each in examples]), [each.label for each in examples]
    found = scores(truth, verdicts.labels, SENTIMENTS)
    error = calibration_error(verdicts.confidence, np.array(verdicts.labels) == truth)
    return {"accuracy": found.accuracy, "f1": found.f1, "calibration_error": error}


def sentiment_figures(judge: Judge, data: Path, split: str) -> Figures:
    jd = corpora.jd_rated(data, split)
    figures = {
        "shopping": _two_class(judge, corpora.shopping(data, split)),
        "fruit": _two_class(judge, corpora.shopping(data, split, "水果")),
        "jd_rated": _three_class(judge, jd),
        "jd_rated 1 / 4-5 ★": _two_class(judge, [each for each in jd if each.label != "neutral"]),
    }
    hard = corpora.invented_sentiment("dev")
    if split == "test":
        hard = [
            Example(row["text"], row["label"])
            for row in corpora.json_lines(data / "reviews/hard_cases.jsonl")
        ]
    return figures | {"hard_cases": {"accuracy": _three_class(judge, hard)["accuracy"]}}


def stance_figures(model: Classifier, data: Path) -> Figures:
    rows = corpora.json_lines(data / "policy/stance_dev.jsonl")
    answers = model.predict([row["sentence"] for row in rows], [row["target"] for row in rows]).labels
    found = scores([row["label"] for row in rows], answers, STANCES)
    figures = {"stance_dev": {"accuracy": found.accuracy, "f1": found.f1}}
    for kind in ("flipped", "two_targets"):
        pairs = defaultdict(list)
        for row, answer in zip(rows, answers, strict=True):
            if row["kind"] == kind:
                pairs[row["pair"]].append(answer == row["label"])
        figures[f"stance_dev {kind}"] = {"accuracy": float(np.mean([all(pair) for pair in pairs.values()]))}
    return figures


def opinion_figures(tagger: OpinionTagger, data: Path, split: str) -> Figures:
    figures = {}
    for name in ("jd_agri", "zhijiang2019"):
        examples = corpora.opinions(data, name, split)
        truth = [each.opinions for each in examples]
        aspects = {opinion.aspect for opinions in truth for opinion in opinions}
        found = opinion_scores(truth, tagger.find([each.text for each in examples]), aspects)
        figures[name] = {"precision": found.precision, "recall": found.recall, "f1": found.f1}
    return figures


def accuracy(model: Model, data: Path, split: str) -> Figures:
    if isinstance(model, OpinionTagger):
        return opinion_figures(model, data, split)
    if model.card.task == "stance":
        return stance_figures(model, data)
    figures = sentiment_figures(model.predict, data, split)
    if "neutral" not in model.card.labels:
        del figures["jd_rated"], figures["hard_cases"]
    return figures


def per_second(model: Model, data: Path) -> float:
    """The best of three runs over 6,000 reviews, or sentences with their targets."""
    if model.card.task == "stance":
        rows = corpora.json_lines(data / "policy/stance_dev.jsonl") * 20
        inputs = [row["sentence"] for row in rows], [row["target"] for row in rows]
    else:
        inputs = ([each.text for each in corpora.jd_rated(data, "test")[::5][:6000]],)
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        (model.find if isinstance(model, OpinionTagger) else model.predict)(*inputs)
        seconds.append(time.perf_counter() - started)
    return round(len(inputs[0]) / min(seconds), -1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="models; the shipped ones if none is named")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--cards", action="store_true", help="time the models too, and write their cards")
    options = parser.parse_args()
    for folder in options.folders or map(cards.shipped_folder, cards.SHIPPED):
        model = load(folder)
        figures = accuracy(model, options.data, options.split)
        figures = {name: {key: round(each, 4) for key, each in row.items()} for name, row in figures.items()}
        if options.cards:
            figures["speed"] = {"per_second": per_second(model, options.data)}
            meta = json.loads((folder / cards.META_FILE).read_bytes())
            meta["card"]["metrics"] = figures
            (folder / cards.META_FILE).write_bytes(json.dumps(meta, ensure_ascii=False).encode())
        print(folder.name, *(f"  {name}: {row}" for name, row in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
