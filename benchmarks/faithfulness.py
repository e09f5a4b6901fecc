"""Whether highlights are faithful: deletes the top fifth of words, and sees how far the score moves.

python -m benchmarks.faithfulness --data ../shared/data [--texts 300] [--models default agrimfln]
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.cards import SHIPPED
from engine.classifier import Classifier, Example
from engine.explanation import Span, explain
from engine.model_files import shipped
from engine.text import is_chinese, words
from recipes import corpora

FEWEST_WORDS = 5
RANDOM_DRAWS = 5


def unseen_examples(name: str, data: Path) -> list[Example]:
    if SHIPPED[name] == "stance":
        rows = corpora.json_lines(data / "policy" / "stance_dev.jsonl")
        return [Example(row["sentence"], row["label"], row["target"]) for row in rows]
    return corpora.shopping(data, "test", "水果" if name == "agrimfln" else None)


def without_top_fifth(text: str, spans: Sequence[Span], weights: Sequence[float]) -> str:
    top = sorted(range(len(spans)), key=lambda place: -weights[place])[: round(len(spans) / 5)]
    for place in sorted(top, reverse=True):
        text = text[: spans[place].start] + text[spans[place].end :]
    return text


def measure(model: Classifier, example: Example, chance: np.random.Generator) -> tuple[float, ...]:
    """The score's move by the highlight, by attention and at random, and the explanation's seconds."""
    started = time.perf_counter()
    explanation = explain(model, example.text, example.target)
    seconds, spans = time.perf_counter() - started, explanation.highlights
    rankings = [
        [abs(span.contribution) for span in spans],
        [span.attention for span in spans],
        *chance.random((RANDOM_DRAWS, len(spans))).tolist(),
    ]
    texts = [without_top_fifth(example.text, spans, weights) for weights in rankings]
    scores = model.predict(texts, [example.target] * len(texts) if example.target else None).score
    moves = np.abs(scores - explanation.score)
    return moves[0], moves[1], moves[2:].mean(), seconds


def main() -> None:
    classifiers = [name for name, task in SHIPPED.items() if task != "opinions"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--texts", type=int, default=300)
    parser.add_argument("--models", nargs="+", choices=classifiers, default=classifiers)
    options = parser.parse_args()
    print("| Model | At random | By the highlight | By attention | Median ms | 95th percentile ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in options.models:
        model, chance = shipped(name), np.random.default_rng(0)
        usable = [
            each
            for each in unseen_examples(name, options.data)
            if is_chinese([each.text])[0] and len(words(each.text)) >= FEWEST_WORDS
        ]
        measure(model, usable[0], chance)  # the first call loads the dictionaries
        drawn = chance.permutation(len(usable))[: options.texts]
        figures = np.array([measure(model, usable[place], chance) for place in drawn])
        *highlights, random = figures[:, :3].mean(axis=0)
        cells = [f"{random:.3f}", *(f"{move:.3f} ({move / random:.1f}×)" for move in highlights)]
        cells += [f"{1000 * seconds:.0f}" for seconds in np.percentile(figures[:, 3], [50, 95])]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
