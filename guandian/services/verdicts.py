"""What the models say of texts and files. Nothing here touches the store."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.errors import UserError
from engine.labels import Opinion
from engine.limits import check_text

if TYPE_CHECKING:
    from engine.classifier import Classifier, Predictions
    from engine.explanation import Explanation
    from engine.opinions import OpinionTagger
    from engine.readers import ReviewFile

ROWS_AT_ONCE = 50_000  # bounds memory, and lets a reader of the output start early


@dataclass(frozen=True)
class Verdict:
    """`score` runs from 0 (negative, oppose) to 1 (positive, support). `opinions` may not be asked for."""

    label: str
    confidence: float
    score: float
    opinions: tuple[Opinion, ...] | None = None


class Columns(NamedTuple):
    """A value for each text given, and None for each text that was None."""

    label: list[Any]
    confidence: list[Any]
    score: list[Any]


def judge(model: "Classifier", texts: Sequence[str | None], targets: Sequence[str] | None = None) -> Columns:
    given = [bool(text) for text in texts]
    predicted = model.predict(list(filter(None, texts)), targets and list(compress(targets, given)))
    table = np.full((3, len(texts)), None)
    table[:, given] = [np.array(predicted.labels, dtype=object), predicted.confidence, predicted.score]
    return Columns(*table.tolist())


def find_opinions(tagger: "OpinionTagger", texts: Sequence[str | None]) -> list[list[Opinion]]:
    found = iter(tagger.find(list(filter(None, texts))))
    return [next(found) if text else [] for text in texts]


def text_verdicts(
    model: "Classifier",
    tagger: "OpinionTagger | None",
    texts: Sequence[str],
    targets: Sequence[str] | None = None,
) -> list[Verdict]:
    predicted = checked_predictions(model, texts, targets)
    opinions = [tuple(each) for each in tagger.find(texts)] if tagger else [None] * len(texts)
    return list(
        map(Verdict, predicted.labels, predicted.confidence.tolist(), predicted.score.tolist(), opinions)
    )


def checked_predictions(
    model: "Classifier", texts: Sequence[str], targets: Sequence[str] | None = None
) -> "Predictions":
    check_texts(texts, targets)
    return model.predict(texts, targets)


def checked_explanation(model: "Classifier", text: str, target: str | None = None) -> "Explanation":
    from engine.explanation import explain

    check_texts([text], None if target is None else [target])
    return explain(model, text, target)


def check_texts(texts: Sequence[str], targets: Sequence[str] | None = None) -> None:
    for text in (*texts, *(targets or ())):
        check_text(text)
    if targets is not None and (len(targets) != len(texts) or not all(map(str.strip, targets))):
        raise UserError("Give a target for each sentence.", "请为每个句子指定一个目标。")


def file_records(
    file: "ReviewFile", model: "Classifier", tagger: "OpinionTagger | None"
) -> Iterator[list[dict[str, Any]]]:
    """A record for each of the file's reviews, in order, a batch at a time."""
    for start in range(0, len(file.reviews), ROWS_AT_ONCE):
        records = file.records(start, start + ROWS_AT_ONCE)
        texts = [record["text"] if record["scorable"] else None for record in records]
        yield _with_verdicts(records, texts, model, tagger)


def _with_verdicts(
    records: list[dict[str, Any]],
    texts: list[str | None],
    model: "Classifier",
    tagger: "OpinionTagger | None",
) -> list[dict[str, Any]]:
    follow_ups = [record["follow_up"] for record in records]
    later = judge(model, follow_ups)
    aspects, later_aspects = (
        map(as_aspects, find_opinions(tagger, each)) if tagger else [None] * len(records)
        for each in (texts, follow_ups)
    )
    columns = zip(
        records, *judge(model, texts), aspects, later.label, later.score, later_aspects, strict=True
    )
    for record, label, confidence, score, found, later_label, later_score, later_found in columns:
        del record["scorable"]
        record["label"] = label
        record["confidence"] = confidence
        record["score"] = score
        record["aspects"] = found
        record["follow_up_label"] = later_label
        record["follow_up_score"] = later_score
        record["follow_up_aspects"] = later_found
    return records


def as_aspects(opinions: Sequence[Opinion]) -> list[dict[str, Any]]:
    return [opinion._asdict() for opinion in opinions]
