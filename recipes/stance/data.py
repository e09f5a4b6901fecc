"""Write the stance models' training data: python -m recipes.stance.data --data ../shared/data --out DIR"""

import argparse
import gzip
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import orjson

from recipes.stance.corpus import read_corpus, wording
from recipes.stance.labelled import LABELS, Row, labelled_rows, split_of
from recipes.stance.weak import weak_rows

SEED = 0
WEAK_ROWS = 60_000


def build(data: Path, labels: Path = LABELS) -> dict[str, list[Row]]:
    """The two sets by name. The labelled set's dev documents, sentences and targets are in no train row."""
    corpus = read_corpus(data)
    labelled = labelled_rows(corpus, labels)
    dev = [row for row in labelled if row.split == "dev"]
    dev_targets = {row.target for row in dev}
    corpus = corpus._replace(held_out=corpus.held_out | {wording(row.text) for row in dev})
    sentences = [sentence for sentence in corpus.sentences() if split_of(sentence.document.id) == "train"]

    def trainable(rows: Iterable[Row]) -> list[Row]:
        # A reversed copy can land on the wording of a sentence that is kept for measuring.
        return [row for row in rows if row.target not in dev_targets and corpus.allows(row.text)]

    return {"labelled": labelled, "weak": trainable(weak_rows(sentences, WEAK_ROWS, random.Random(SEED)))}


def write(rows: Iterable[Row], path: Path) -> None:
    lines = b"".join(orjson.dumps(row._asdict(), option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    path.write_bytes(gzip.compress(lines, mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds policy/")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write to")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, rows in build(arguments.data).items():
        write(rows, arguments.out / f"{name}.jsonl.gz")
        print(f"{name}: {len(rows):,} rows", dict(Counter(row.label for row in rows)))


if __name__ == "__main__":
    main()
