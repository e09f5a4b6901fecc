"""The corpus's sentences, without the documents and sentences that are kept for measuring."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recipes.corpora import json_lines

SHORTEST, LONGEST = 10, 160

_SENTENCE = re.compile(r"[^。！？\n]+(?:[。！？]|(?<=；)$)", re.MULTILINE)
_NUMERAL = "[一二三四五六七八九十百千零〇0-9０-９]+"
_NUMBERING = re.compile(rf"\s*(?:第{_NUMERAL}条(?:之.)?\s|[（(]{_NUMERAL}[）)]|{_NUMERAL}[、.．](?!\d))?\s*")
_MARKS = re.compile(r"\W")


class Document(NamedTuple):
    id: str
    title: str
    kind: str
    text: str


class Sentence(NamedTuple):
    """`text` is `document.text[start:end]`."""

    document: Document
    start: int
    end: int
    text: str


class Corpus(NamedTuple):
    """The documents that may be trained on, and the wording that may not, in whichever document."""

    documents: dict[str, Document]
    held_out: frozenset[str]

    def allows(self, text: str) -> bool:
        return wording(text) not in self.held_out

    def sentences(self) -> Iterator[Sentence]:
        """Each distinct sentence once, without its article or item number."""
        seen = set(self.held_out)
        for document in self.documents.values():
            for start, end in _spans(document.text):
                text = document.text[start:end]
                if SHORTEST <= len(text) <= LONGEST and (key := wording(text)) not in seen:
                    seen.add(key)
                    yield Sentence(document, start, end, text)


def wording(text: str) -> str:
    """What stays the same when a sentence is repeated with other spaces or punctuation."""
    return _MARKS.sub("", text)


def read_corpus(data: Path) -> Corpus:
    folder = data / "policy"
    stances = json_lines(folder / "stance_dev.jsonl")
    conflicts = json_lines(folder / "conflicts_dev.jsonl")
    measured = {row["doc_id"] for row in stances + conflicts}
    passages = [row["sentence"] for row in stances]
    passages += [row[key] or "" for row in conflicts for key in ("draft", "ref_text")]
    parts = [passage[start:end] for passage in passages for start, end in _spans(passage)]
    documents = {
        row["id"]: Document(row["id"], row["title"], row["kind"] or "", row["text"])
        for row in json_lines(folder / "documents.jsonl.gz")
        if row["id"] not in measured
    }
    return Corpus(documents, frozenset(map(wording, passages + parts)))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for match in _SENTENCE.finditer(text):
        numbering = _NUMBERING.match(text, match.start(), match.end())
        yield numbering.end() if numbering else match.start(), match.end()
