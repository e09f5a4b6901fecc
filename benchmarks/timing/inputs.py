"""Real reviews, sentences and documents at each size, written out as users would bring them."""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.draft_check import in_national_library
from engine.policy.metadata import parse_document
from recipes.corpora import json_lines

HEADERS = {"text": "评论内容", "stars": "评分", "time": "评论时间", "product_id": "商品ID"}
_WRITERS = {
    "csv": lambda table, file: table.to_csv(file, index=False),
    "gbk.tsv": lambda table, file: table.to_csv(file, sep="\t", index=False, encoding="gb18030"),
    "xlsx": lambda table, file: table.to_excel(file, index=False, engine="xlsxwriter"),
    "json": lambda table, file: table.to_json(file, orient="records", force_ascii=False),
    "jsonl": lambda table, file: table.to_json(file, orient="records", force_ascii=False, lines=True),
    "txt": lambda table, file: file.write_text("\n".join(table[HEADERS["text"]]), encoding="utf-8"),
}
FORMATS = tuple(_WRITERS)


class Size(NamedTuple):
    reviews: int  # in a dataset
    texts: int  # scored and not stored
    characters: int  # in one explained text
    pairs: int
    documents: int
    clauses: int
    labels: int
    keys: int


_LARGE = Size(100_000, 20_000, 2_000, 5_000, 1_000, 2_000, 5_000, 100)
SIZES = {
    "toy": Size(300, 20, 20, 10, 3, 10, 250, 5),
    "small": Size(1_000, 200, 20, 50, 10, 20, 250, 25),
    "large": _LARGE,
    "million": _LARGE._replace(reviews=1_000_000),
}


@cache
def _table(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, dtype=str, keep_default_na=False)


@cache
def _documents(data: Path) -> list[dict[str, Any]]:
    return json_lines(data / "policy" / "documents.jsonl.gz")


def _spliced(table: pd.DataFrame, distance: int) -> pd.DataFrame:
    """Each review ends as a neighbour does. Plain copies would all be flagged as near-identical."""
    texts = table["text"].tolist()
    pairs = zip(texts, texts[distance:] + texts[:distance], strict=True)
    return table.assign(text=[ours[: len(ours) // 2] + theirs[len(theirs) // 2 :] for ours, theirs in pairs])


class Inputs:
    """Each file is written when it is first asked for."""

    def __init__(self, data: Path, size: Size, folder: Path) -> None:
        self.data, self.size, self.folder = data, size, folder
        folder.mkdir()

    @cached_property
    def reviews(self) -> pd.DataFrame:
        real = _table(self.data / "reviews" / "jd_rated.csv.gz")[list(HEADERS)]
        rounds = [_spliced(real, distance) for distance in range(1, self.size.reviews // len(real) + 1)]
        return pd.concat([real, *rounds], ignore_index=True).sample(self.size.reviews, random_state=9)

    @cached_property
    def texts(self) -> list[str]:
        return self.reviews["text"][: self.size.texts].tolist()

    @cached_property
    def long_text(self) -> str:
        return "。".join(self.texts)[: self.size.characters]

    def review_file(self, format: str = "csv", rows: int | None = None) -> Path:
        file = self.folder / f"shop{rows or ''}.{format}"
        if not file.exists():
            _WRITERS[format](self.reviews[:rows].sort_index().rename(columns=HEADERS), file)
        return file

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Once each sentence has had its own target, it gets those of the others."""
        rows = json_lines(self.data / "policy" / "stance_dev.jsonl")
        known = len(rows)
        numbers = ((at % known, (at + at // known) % known) for at in range(self.size.pairs))
        pairs = [(rows[sentence]["sentence"], rows[target]["target"]) for sentence, target in numbers]
        return pd.DataFrame(pairs, columns=["sentence", "target"])

    @cached_property
    def pair_file(self) -> Path:
        self.pairs.to_csv(file := self.folder / "pairs.csv", index=False)
        return file

    @cached_property
    def label_file(self) -> Path:
        table = _table(self.data / "reviews" / "waimai_10k.csv.gz").query("split == 'train'")
        labelled = table.sample(self.size.labels, random_state=9).rename(columns={"review": "text"})
        labelled[["text", "label"]].to_csv(file := self.folder / "labels.csv", index=False)
        return file

    @cached_property
    def library_file(self) -> Path:
        national = list(filter(in_national_library, _documents(self.data)))[: self.size.documents]
        lines = (json.dumps(record, ensure_ascii=False) for record in national)
        (file := self.folder / "library.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return file

    def draft_file(self, clauses: int | None = None) -> Path:
        """Long local regulations, one after another, cut at that many clauses."""
        wanted = clauses or self.size.clauses
        file = self.folder / f"draft{wanted}.txt"
        if not file.exists():
            lines: list[str] = []
            for record in _documents(self.data):
                if wanted and record["kind"] == "地方性法规" and len(record["text"]) > 12_000:
                    document = parse_document(record["text"])
                    taken = document.clauses[:wanted]
                    lines += document.text.split("\n")[taken[0].line - 1 if lines else 0 : taken[-1].line]
                    wanted -= len(taken)
            file.write_text("\n".join(lines), encoding="utf-8")
        return file
