"""Reads tables of labelled texts, and of sentences with their targets."""

import re
import unicodedata

import pandas as pd

from engine.errors import Message, UserError
from engine.labels import SENTIMENTS, STANCES, Task
from engine.limits import MAX_TEXT_LENGTH
from engine.readers import texts
from engine.readers.cells import by_distinct, is_typed, share
from engine.readers.columns import find_text, no_column
from engine.readers.formats import read_tables
from engine.readers.headers import Role, meaning
from engine.readers.results import LabelledFile, Rejected
from engine.readers.stars import stars
from engine.readers.table import Table

# Against, neither and in favour, as in SENTIMENTS and STANCES.
_SENTIMENT_WORDS = (
    "negative neg bad 负面 负向 消极 负 差评 差 贬义 不满意 坏 負面 負向 消極 差評",
    "neutral neu mixed 中性 中立 中 中评 一般 中評",
    "positive pos good 正面 正向 积极 正 好评 好 褒义 满意 積極 好評",
)
_STANCE_WORDS = (
    "oppose opposed opposes against con 反对 反對 不支持",
    "none neither 无关 无立场",
    "support supports favor favour for pro 支持 赞成 赞同",
)
_STANCES = {word: side for side, words in enumerate(_STANCE_WORDS) for word in words.split()}
_SENTIMENTS = {word: side for side, words in enumerate(_SENTIMENT_WORDS) for word in words.split()}
_SIDES = _SENTIMENTS | _STANCES
_SIDE_OF_STARS = {1: 0, 2: 1, 3: 1, 4: 2, 5: 2}  # JD's 差评, 中评 and 好评
# 1.0, and 1.000000000000000000e+00 as NumPy saves it.
_WHOLE_NUMBER = re.compile(r"(-?\d)(?:[.,]0*)?(?:e[+-]?0+)?")

_NO_TARGET = Message("The row has no target.", "该行没有立场对象。")


def read_labelled(
    data: bytes, name: str, task: Task | None = None, *, require_labels: bool = True
) -> LabelledFile:
    """With no task given, the targets and the words of the labels tell it."""
    tables = read_tables(data, name)
    sheets = [(table, text) for table in tables if (text := find_text(table, list(table.headers)))]
    if not sheets:
        raise no_column(
            name,
            tables,
            ("holds text", "文本所在"),
            ("Head it text or sentence.", "请把表头写为 text 或“句子”。"),
        )
    sheets = [sheet for sheet in sheets if meaning(sheet[1]).role is Role.TEXT] or sheets
    labelled = [(table, text, _label_column(table, text)) for table, text in sheets]
    if require_labels and not (labelled := [sheet for sheet in labelled if sheet[2]]):
        raise no_column(
            name, tables, ("holds labels", "标签所在"), ("Head it label.", "请把表头写为 label 或“标签”。")
        )
    task = task or _task(*labelled[0])
    if task == "stance" and not (labelled := [sheet for sheet in labelled if _target_column(*sheet)]):
        raise no_column(
            name,
            tables,
            ("holds targets", "立场对象所在"),
            ("Head it target.", "请把表头写为 target 或“对象”。"),
        )

    parts = [_read(*sheet, task, name, require_labels) for sheet in labelled]
    examples = pd.concat([frame for frame, _ in parts], ignore_index=True)
    rejected = tuple(row for _, rows in parts for row in rows)
    if examples.empty:
        row, content, reason = rejected[0]
        raise UserError(
            f"{name}: no row can be used. Row {row} ({content[:60]}): {reason.en}",
            f"{name}：没有可用的行。第 {row} 行（{content[:60]}）：{reason.zh}",
        )
    return LabelledFile(name, task, examples, rejected)


def _folded(cell: str) -> str:
    """A label's bare word or number: 正面 of 正面评价 or 2-正面, and 支持 of 支持（support）."""
    label = "".join(unicodedata.normalize("NFKC", cell[:40]).lower().replace("−", "-").split()).strip("'\"+")
    if number := _WHOLE_NUMBER.fullmatch(label):
        return number[1]
    words = re.findall(r"[a-z]+|[一-鿿]+", re.sub("^__label__|评[价论]|情[感绪]", "", label))
    sides = {_SIDES.get(word) for word in words}
    return words[0] if len(sides) == 1 and None not in sides else label


def _is_label(cell: str) -> bool:
    word = _folded(cell)
    return word in _SIDES or word in ("-1", "0") or stars(word) is not None


def _label_column(table: Table, text: str) -> str:
    def holds_labels(header: str) -> bool:
        cells, role = table.sample[header], meaning(header).role
        if header == text:
            return False
        if role is Role.UNKNOWN:  # its numbers could be anything
            return share(cells, lambda cell: _folded(cell) in _SIDES) >= 0.9
        is_index = role is Role.UNNAMED and len(set(cells)) == len(cells) > 2 and is_typed(cells[0])
        return not is_index and share(cells, _is_label) >= 0.6

    named = table.named(Role.LABEL)
    headers = [*named, *table.named(Role.UNKNOWN)]
    if not named or meaning(named[0]).rank > 1:
        # Competition data calls its label `target`; with no label at all, stars stand in.
        headers += table.named(Role.TARGET, Role.RATING, Role.TEXT, Role.UNNAMED)
    return next(filter(holds_labels, headers), next(iter(named), ""))


def _target_column(table: Table, text: str, label: str) -> str:
    unnamed = [header for header in table.named(Role.UNNAMED) if share(table.sample[header], is_typed) < 0.5]
    headers = [*table.named(Role.TARGET), *(unnamed if len(unnamed) <= 3 else ())]
    return next((header for header in headers if header not in (text, label) and table.sample[header]), "")


def _task(table: Table, text: str, label: str) -> Task:
    words = {_folded(cell) for cell in table.sample.get(label, ())}
    target = _target_column(table, text, label)
    # Reviews have aspects and topics too, so under such a header it takes a word of stance.
    is_stance = words & _STANCES.keys() or (
        meaning(target).rank == 0 and all(_SENTIMENTS.get(word, 1) == 1 for word in words)
    )
    return "stance" if target and is_stance else "sentiment"


def _read(
    table: Table, text: str, label: str, task: Task, name: str, require_labels: bool
) -> tuple[pd.DataFrame, list[Rejected]]:
    def optional(header: str) -> pd.Series:
        cells = (
            texts.read_texts(table.cells[header]) if header else pd.Series("", table.cells.index, dtype="str")
        )
        return cells.str.strip().replace("", None)

    target = _target_column(table, text, label)
    names = STANCES if task == "stance" else SENTIMENTS
    words = by_distinct(optional(label).fillna(""), _folded, "str")
    sides = _SIDES if task == "stance" else _SENTIMENTS
    numbers = _numbering(words, meaning(label).role is Role.RATING)
    if numbers is None and require_labels:
        used = sorted(set(words) & set("0123"))
        raise UserError(
            f"{name}: the labels {', '.join(used)} in column {label} are ambiguous. "
            f"Write them as {', '.join(names)}.",
            f"{name}：“{label}”列的标签 {'、'.join(used)} 含义不明。请改写为 {'、'.join(names)}。",
        )
    spellings = {word: names[side] for word, side in (sides | (numbers or {})).items()}
    examples = pd.DataFrame(
        {
            "row": table.cells.index,
            "text": texts.read_texts(table.cells[text]),
            "target": optional(target),
            "label": by_distinct(words, spellings.get, "str"),
            "split": optional(next(iter(table.named(Role.SPLIT)), "")).str.lower(),
        }
    )
    unknown = Message(f"The label is not one of {', '.join(names)}.", f"标签不是 {'、'.join(names)} 之一。")
    faults = {
        texts.NO_TEXT: examples["text"] == "",
        texts.TOO_LONG: (examples["text"].str.len() > MAX_TEXT_LENGTH)
        | (examples["target"].str.len() > MAX_TEXT_LENGTH),
        _NO_TARGET: examples["target"].isna() & (task == "stance"),
        unknown: examples["label"].isna() & require_labels,
    }
    kept, rejected = table.sift(faults, (label, target, text))
    return examples[kept], rejected


def _numbering(words: pd.Series, are_stars: bool) -> dict[str, int] | None:
    """What the column's numbers mean, judged by which of them it uses. None if that cannot be told."""
    shares = words.value_counts(normalize=True)
    used = set(shares.index[shares > 0.01])
    if "-1" in shares.index:
        return {"-1": 0, "0": 1, "1": 2}
    if are_stars or (
        "0" not in used and any((stars(word) or 0) > 3 and word not in _SENTIMENTS for word in used)
    ):
        return {word: _SIDE_OF_STARS[count] for word in shares.index if (count := stars(word))}
    return None if "2" in used else {"0": 0, "1": 2}
