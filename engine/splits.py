"""From labelled files to the examples to learn from, to choose on and to report on."""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.classifier import Example
from engine.errors import UserError
from engine.readers.results import LabelledFile
from engine.text import split_key

Split = Literal["train", "dev", "test"]

_TEST_PERCENT, _DEV_PERCENT = 20, 8
_MANY_TARGETS = 25
_SPELLINGS: dict[Split, str] = {
    "train": "train training 训练 训练集",
    "dev": "dev val valid validation development 验证 验证集 开发集",
    "test": "test testing 测试 测试集",
}
_SPLITS = {word: split for split, words in _SPELLINGS.items() for word in words.split()}


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def split_of(text: str) -> Split:
    """Stable, and the same for repeats of a text."""
    lot = int(hashlib.sha256(split_key(text).encode()).hexdigest()[:8], 16) % 100
    return "test" if lot < _TEST_PERCENT else "dev" if lot < _TEST_PERCENT + _DEV_PERCENT else "train"


def named_examples(file: LabelledFile) -> list[tuple[Example, Split | None]]:
    """Each example with the split that the file names. Placeholders hold no opinion, and are left out."""
    from engine.readers.texts import is_placeholder

    found = []
    for record, placeholder in zip(file.records(), is_placeholder(file.examples["text"]), strict=True):
        if (named := split_key(record["split"] or "")) and named not in _SPLITS:
            raise UserError(
                f"{file.name}, row {record['row']}: {named[:20]} is no split. Write train, dev or test.",
                f"{file.name} 第 {record['row']} 行：无法识别划分“{named[:20]}”。请写 train、dev 或 test。",
            )
        if not placeholder:
            target = record["target"] if file.task == "stance" else None
            found.append((Example(record["text"], record["label"], target), _SPLITS.get(named)))
    return found


def examples_to_measure(file: LabelledFile, split: Split | Literal["all"] | None = None) -> list[Example]:
    """With no split asked for, the file's test rows if it names any, and otherwise all of it."""
    rows = named_examples(file)
    split = split or ("test" if any(named == "test" for _, named in rows) else "all")
    if split == "all":
        return [example for example, _ in rows]
    return getattr(split_files([file]), split)


def split_files(files: Sequence[LabelledFile]) -> Splits:
    """Follows a file's own split column, and draws the rest by text, or by target where there are many."""
    named = [named_examples(file) for file in files]
    knows_neutral = [any(example.label == "neutral" for example, _ in rows) for rows in named]
    targets = {example.target for rows in named for example, _ in rows}
    splits = Splits([], [], [])
    for rows, three_classes in zip(named, knows_neutral, strict=True):
        has_dev = any(split == "dev" for _, split in rows)
        for example, split in rows:
            # A model that is tested on targets it was taught can pass by remembering them.
            drawn = split_of(
                example.target if example.target and len(targets) >= _MANY_TARGETS else example.text
            )
            if split is None or (split == "train" and drawn == "dev" and not has_dev):
                split = drawn
            # A source with two classes files its lukewarm reviews under negative.
            unsure = any(knows_neutral) and not three_classes and example.label == "negative"
            getattr(splits, split).append(example._replace(may_be_neutral=unsure))
    held_out = set(map(_key, splits.dev + splits.test))
    return splits._replace(train=[example for example in splits.train if _key(example) not in held_out])


def _key(example: Example) -> tuple[str, str | None]:
    return split_key(example.text), example.target
