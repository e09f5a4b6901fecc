"""The default model beside its peers, on the same texts in the same run. Prints the table for the docs.

    pip install fasttext-wheel snownlp
    python -m benchmarks.peers --data ../shared/data

Each peer is trained for each test set on that set's own train split.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from engine.classifier import Example
from engine.labels import SENTIMENTS
from engine.metrics import scores
from engine.model_files import shipped
from recipes import corpora

Predict = Callable[[list[str]], Sequence[str]]
Fit = Callable[[Sequence[Example]], Predict]
_REVIEWS, _SLOW_REVIEWS, _RUNS = 100_000, 500, 3


def svm(examples: Sequence[Example]) -> Predict:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(features, LinearSVC(C=0.5, class_weight="balanced"))
    return pipeline.fit([each.text for each in examples], [each.label for each in examples]).predict


def fast_text(examples: Sequence[Example]) -> Predict:
    import fasttext

    def spaced(text: str) -> str:
        return " ".join("".join(text.split()))

    order = np.random.default_rng(0).permutation(len(examples))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "train.txt"
        file.write_text(
            "".join(f"__label__{examples[n].label} {spaced(examples[n].text)}\n" for n in order), "utf-8"
        )
        model = fasttext.train_supervised(
            str(file), wordNgrams=3, dim=32, epoch=5, lr=0.5, thread=2, verbose=0
        )
    return lambda texts: [
        labels[0].removeprefix("__label__") for labels in model.predict(list(map(spaced, texts)))[0]
    ]


def snow(texts: list[str]) -> list[str]:
    from snownlp import SnowNLP

    return ["positive" if SnowNLP(text or " ").sentiments > 0.5 else "negative" for text in texts]


def ours(examples: Sequence[Example]) -> Predict:
    """The one shipped model, whatever the examples. They say only how many classes are asked for."""
    model = shipped("default")
    if any(each.label == "neutral" for each in examples):
        return lambda texts: model.predict(texts).labels
    return lambda texts: np.where(model.predict(texts).score > 0.5, "positive", "negative").tolist()


def least_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(_RUNS):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def command_seconds(reviews: pd.DataFrame) -> float:
    """`guandian score` from file to JSON, less what it takes on one review."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "reviews.csv"
        command = [
            sys.executable,
            "-m",
            "guandian",
            "score",
            file,
            "--model",
            "default",
            "--no-aspects",
            "--json",
        ]
        seconds = []
        for table in (reviews[:1], reviews):
            table.to_csv(file, index=False)
            seconds.append(
                least_seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
            )
    return seconds[1] - seconds[0]


def figure(predict: Predict, examples: Sequence[Example], name: str = "accuracy") -> float:
    answers = list(predict([each.text for each in examples]))
    return getattr(scores([each.label for each in examples], answers, SENTIMENTS), name)


def main(data: Path) -> None:
    shopping, fruit = corpora.shopping(data, "test"), corpora.shopping(data, "test", "水果")
    jd = pd.concat([corpora.reviews(data, "jd_rated", split) for split in ("test", "dev", "train")])
    timed = jd.sample(_REVIEWS, random_state=0)[["product_id", "time", "stars", "text"]]
    texts = timed["text"].tolist()
    print("| | Shopping | Fruit | jd_rated, macro-F1 | Reviews a second |\n|---|--:|--:|--:|--:|")
    speed = _SLOW_REVIEWS / least_seconds(lambda: snow(texts[:_SLOW_REVIEWS]))
    print(
        f"| SnowNLP (a tenth of the split) | {figure(snow, shopping[::10]):.1%} | | | {speed:,.0f} |",
        flush=True,
    )
    contenders: dict[str, Fit] = {"fastText": fast_text, "TF-IDF with an SVM": svm, "Guandian": ours}
    for name, fit in contenders.items():
        predict = fit(corpora.shopping(data, "train"))
        on_fruit = figure(fit(corpora.shopping(data, "train", "水果")), fruit)
        on_jd = figure(fit(corpora.jd_rated(data, "train")), corpora.jd_rated(data, "test"), "f1")
        speed = _REVIEWS / least_seconds(lambda predict=predict: predict(texts))
        print(
            f"| {name} | {figure(predict, shopping):.1%} | {on_fruit:.1%} | {on_jd:.3f} | {speed:,.0f} |",
            flush=True,
        )
    print(f"| Guandian, from file to JSON | | | | {_REVIEWS / command_seconds(timed):,.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    main(parser.parse_args().data)
