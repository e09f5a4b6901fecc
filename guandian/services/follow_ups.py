"""Finding the review to which a row that is only a follow-up belongs, where no comment id says so."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from db.queries import items
from engine import readers
from engine.readers import ReviewFile
from guandian.services.item_keys import as_key

if TYPE_CHECKING:
    import pandas as pd

_MOST_AT_ONE_TIME = 50  # a time that more reviews share is the scrape's, and tells nothing


class _Review(NamedTuple):
    identity: int
    time: datetime
    text: str
    follow_up: str | None


def join_follow_ups(
    connection: Connection,
    dataset_id: int,
    files: Sequence[ReviewFile],
    identities: Sequence[list[int]],
    secret: bytes,
) -> None:
    """Gives each such row its review's identity, if that review is in the dataset or in these files.

    No nickname is stored to compare. So the row is tried with the text of each review of its time, and
    belongs to the one whose identity comes out.
    """
    alone = list(map(_alone, files, identities))
    times = sorted({row.time for rows in alone for row in rows.values()})
    if not times:
        return
    reviews = [_Review(*row) for row in items.by_time(connection, dataset_id, times)]
    stored = {review.identity for review in reviews}
    for file, keys in zip(files, identities, strict=True):
        reviews += _reviews(file, file.reviews["time"].isin(times), keys).values()
    by_time: defaultdict[datetime, dict[int, str]] = defaultdict(dict)
    follow_ups: dict[int, str] = {}
    for review in reviews:
        by_time[review.time][review.identity] = review.text
        if review.follow_up:
            follow_ups.setdefault(review.identity, review.follow_up)

    for file, keys, rows in zip(files, identities, alone, strict=True):
        trials = [
            (at, identity, text)
            for at, row in rows.items()
            if row.identity not in stored and len(by_time[row.time]) <= _MOST_AT_ONE_TIME
            for identity, text in by_time[row.time].items()
        ]
        found = readers.identities_with(
            file, [at for at, *_ in trials], [text for *_, text in trials], secret
        )
        for (at, identity, _), digest in zip(trials, found, strict=True):
            # A review holds one follow-up, so a different one stays an item of its own.
            own = rows[at].follow_up or ""
            if as_key(digest) == identity and follow_ups.setdefault(identity, own) == own:
                keys[at] = identity


def _alone(file: ReviewFile, keys: Sequence[int]) -> dict[int, _Review]:
    """A day alone is too little to go by: JD's nicknames keep only their first and last character."""
    is_follow_up = (file.reviews["text"] == "") & ~file.reviews["placeholder"]
    rows = _reviews(file, is_follow_up & file.reviews["time"].notna(), keys)
    return {at: row for at, row in rows.items() if row.time.time() != time.min}


def _reviews(file: ReviewFile, chosen: "pd.Series", keys: Sequence[int]) -> dict[int, _Review]:
    """By position in the file."""
    rows = file.reviews.loc[chosen, ["time", "text", "follow_up"]].fillna({"follow_up": ""})
    return {
        at: _Review(keys[at], moment.to_pydatetime(), text, follow_up)
        for at, moment, text, follow_up in rows.itertuples(name=None)
    }
