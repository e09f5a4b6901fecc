"""Stance over a whole text or table, kept as a dataset, and what a library says about a target."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

from db.queries import items
from engine.errors import TooLargeError, UserError
from engine.limits import check_text
from engine.policy.documents import Document
from engine.policy.metadata import parse_document, plain_text
from engine.policy.reading import File, check_length
from engine.policy.targets import Sentence, sentences, suggest_targets
from engine.readers.results import LabelledFile
from guandian.services import datasets, scoring, texts
from guandian.services.datasets import Dataset
from guandian.services.items import Filter, require_filter
from guandian.services.library_search import list_documents
from guandian.users import Permission, User
from guandian.workspace import Workspace

MAX_PAIRS = 20_000
_LIBRARY_SENTENCES = 200
_SURE = 0.7


class Cell(NamedTuple):
    """What a grid needs of an item. Whole items, with their opinions, are slow to load by the thousand."""

    id: int
    text: str
    target: str
    label: str | None
    label_source: str
    predicted: str | None
    confidence: float | None

    @property
    def corrected(self) -> bool:
        return self.label_source != "model"


@dataclass(frozen=True)
class Column:
    """What the sentences say about one target."""

    target: str
    items: dict[str, Cell]  # by sentence

    @cached_property
    def sides(self) -> Counter[str]:
        return Counter(item.label or "" for item in self.items.values() if self.takes_a_side(item))

    @property
    def disputed(self) -> bool:
        return len(self.sides) > 1

    def takes_a_side(self, item: Cell) -> bool:
        """Among hundreds of sentences about other things, one slip of the model must not make a dispute."""
        pieces = (self.target[start : start + 2] for start in range(max(len(self.target) - 1, 1)))
        sure = (item.confidence or 0) >= _SURE and any(piece in item.text for piece in pieces)
        return (item.corrected or sure) and item.label in ("support", "oppose")

    def dissents(self, item: Cell) -> bool:
        """Whether the item is on the smaller side of a dispute, or on either side of an even one."""
        return (
            self.disputed
            and self.takes_a_side(item)
            and self.sides[item.label or ""] == min(self.sides.values())
        )


@dataclass(frozen=True)
class Grid:
    sentences: list[str]
    columns: list[Column]  # the disputed first


@dataclass(frozen=True)
class Saying:
    document: Document
    sentence: Sentence
    label: str
    confidence: float


def suggested_targets(workspace: Workspace, user: User, text: str) -> list[str]:
    user.require(Permission.SCORE)
    check_length(text, "text")
    return suggest_targets(parse_document(text))


def read_pairs(workspace: Workspace, user: User, file: File) -> LabelledFile:
    """A table with a sentence and a target in each row."""
    from engine.readers import read_labelled

    user.require(Permission.SCORE)
    return read_labelled(file.data, file.name, "stance", require_labels=False)


def analyse_text(workspace: Workspace, user: User, text: str, targets: Sequence[str]) -> Dataset:
    """Judges every sentence against every target."""
    user.require(Permission.POLICY)
    check_length(text, "text")
    document = parse_document(text)
    found = list(dict.fromkeys(sentence.text for sentence in sentences(document.clauses)))
    wanted = list(dict.fromkeys(filter(None, (plain_text(target).strip() for target in targets))))
    if not found or not wanted:
        raise UserError("Give at least one sentence and one target.", "请至少给出一句话和一个对象。")
    _check_size(len(found) * len(wanted))
    return analyse_pairs(workspace, user, document.title or found[0][:16], list(product(found, wanted)))


def analyse_pairs(workspace: Workspace, user: User, name: str, pairs: Sequence[tuple[str, str]]) -> Dataset:
    """Keeps the pairs of sentence and target as a new dataset, whose items can be relabelled."""
    user.require(Permission.POLICY)
    _check_size(len(pairs))
    for sentence, target in pairs:
        check_text(sentence + target)
    taken = {dataset.name for dataset in datasets.list_datasets(workspace, user)}
    name = " ".join(name.split())[:60]
    names = (f"{name}（{number}）" if number > 1 else name for number in count(1))
    dataset = datasets.open_dataset(
        workspace, user, next(each for each in names if each not in taken), "stance"
    )
    texts.add_texts(workspace, user, dataset.id, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    return datasets.get_dataset(workspace, user, dataset.id)


def stance_grid(workspace: Workspace, user: User, dataset_id: int) -> Grid:
    chosen = Filter(datasets=(dataset_id,))
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        rows = items.rows(connection, items.ids(connection, chosen, limit=MAX_PAIRS), Cell._fields)
    found = list(map(Cell._make, rows))
    by_target: dict[str, dict[str, Cell]] = defaultdict(dict)
    for item in found:
        by_target[item.target][item.text] = item
    columns = [Column(target, cells) for target, cells in by_target.items()]
    return Grid(
        list(dict.fromkeys(item.text for item in found)), sorted(columns, key=lambda each: not each.disputed)
    )


def library_stances(workspace: Workspace, user: User, library_id: int, target: str) -> list[Saying]:
    """The sentences in force today that name the target: those that take a side first, then by authority."""
    today = date.today()
    found = [
        (document, sentence)
        for document in list_documents(workspace, user, library_id)
        if document.in_force(today)
        for sentence in sentences(document.clauses, naming=target)
    ]
    # A document named for the target has more to say about it than one that mentions it in passing.
    found = sorted(found, key=lambda each: target not in each[0].title)[:_LIBRARY_SENTENCES]
    if not found:
        return []
    judged = scoring.stance_of(
        workspace, user, [sentence.text for _, sentence in found], [target] * len(found)
    )
    sayings = [
        Saying(document, sentence, label, float(confidence))
        for (document, sentence), label, confidence in zip(
            found, judged.labels, judged.confidence, strict=True
        )
    ]
    return sorted(sayings, key=lambda each: (each.label == "neutral", each.document.rank, -each.confidence))


def _check_size(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise TooLargeError(
            f"That makes {pairs:,} pairs of sentence and target; the limit is {MAX_PAIRS:,}. "
            "Use fewer of either.",
            f"共有 {pairs:,} 组句子和对象，超过了 {MAX_PAIRS:,} 组的上限。请减少句子或对象。",
        )
