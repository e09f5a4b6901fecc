"""Tells one review from another, across files and formats, without keeping who wrote it."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.privacy import mask
from engine.readers.cells import CHUNK_ROWS, change, is_empty, is_starred_name, matches, share
from engine.readers.headers import Role, meaning
from engine.readers.results import ReviewFile
from engine.readers.table import Table
from engine.readers.texts import is_placeholder

# Not a row number, and not what Excel leaves of a long id: 1.03531E+12, or zeros after 15 digits.
_ID = r"[0-9]{7,}|[0-9A-Za-z][0-9A-Za-z_=-]{15,}"
_ROUNDED = r"[0-9]{15}0+"
_ANONYMOUS = ("匿名", "匿名用户", "匿名买家", "匿名購買", "***", "****")
# What a save in GBK or on one line loses: spaces, and emoji, which become question marks.
_FRAGILE = "[ \t\n?\xa0\u2000-\u2bff\u3000\ufe0f\U00010000-\U0010ffff]+"
# Two shoppers do not write the same text of this length about one product at one time.
_DISTINCTIVE_LENGTH = 15


def find_origins(table: Table, texts: pd.Series) -> pd.DataFrame:
    """Each row's comment id, where it can be trusted, and nickname. Empty where there is none."""
    origins = _no_origins(table.cells.index)
    for header in table.named(Role.COMMENT_ID):
        ids = table.cells[header].str.strip(" \t'").str.removesuffix(".0")
        usable = matches(ids, _ID)
        if usable.any() and not matches(ids[usable], _ROUNDED).all():
            repeated = usable & ids.duplicated(keep=False) & (texts != "")
            pairs = pd.DataFrame({"id": ids[repeated], "text": texts[repeated]})
            # An id that heads two texts is a shopper's or a product's.
            if not pairs.drop_duplicates()["id"].duplicated().any():
                origins["comment_id"] = ids.where(usable, "")
                break
    starred = (
        header
        for header, cells in table.sample.items()
        if meaning(header).role in (Role.UNNAMED, Role.UNKNOWN) and share(cells, is_starred_name) > 0.3
    )
    if header := next(iter(table.named(Role.NICKNAME)), "") or next(starred, ""):
        names = table.cells[header].str.strip()
        origins["nickname"] = names.mask(is_empty(names) | names.isin(_ANONYMOUS), "")
    return origins


def _no_origins(index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame({"comment_id": "", "nickname": ""}, index=index, dtype="str")


def identities(file: ReviewFile, key: bytes) -> list[bytes]:
    """Sixteen bytes for each of `file.reviews`; equal bytes mean the same review. A follow-up plays no part.

    Stored reviews are known by these bytes, so a change here needs a migration.
    """
    return _digests(file.reviews, file.origins, key)


def identities_with(file: ReviewFile, rows: Sequence[int], texts: Sequence[str], key: bytes) -> list[bytes]:
    """What the reviews at these positions would be known by, if they had these texts."""
    reviews, origins = (
        frame.iloc[list(rows)].reset_index(drop=True) for frame in (file.reviews, file.origins)
    )
    reviews["text"], reviews["follow_up"] = pd.Series(texts, dtype="str"), ""
    return _digests(reviews.assign(scorable=~is_placeholder(reviews["text"])), origins, key, counted=False)


def text_identities(texts: Sequence[str], key: bytes) -> list[bytes]:
    """What `identities` gives for a file that holds only these texts."""
    reviews = pd.DataFrame({"text": texts, "product": "", "follow_up": ""}, dtype="str")
    reviews = reviews.assign(time=np.datetime64("NaT", "s"), scorable=~is_placeholder(reviews["text"]))
    return _digests(reviews, _no_origins(reviews.index), key)


def _digests(reviews: pd.DataFrame, origins: pd.DataFrame, key: bytes, counted: bool = True) -> list[bytes]:
    """A mark that two shoppers could share is told apart by its occurrence; if not `counted`, it is void."""
    keyed = hashlib.blake2b(key=hashlib.sha256(key).digest(), digest_size=16, person=b"guandian-1")
    digests = []
    seen: dict[bytes, int] = {}
    for start in range(0, len(reviews), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        marks, is_certain = _marks(reviews.iloc[chunk], origins.iloc[chunk])
        for mark, certain in zip(marks.tolist(), is_certain.tolist(), strict=True):
            digest = keyed.copy()
            digest.update(mark.encode())
            if not certain and not counted:
                digest.update(b"\0")
            elif not certain:
                first = digest.digest()
                seen[first] = occurrence = seen.get(first, 0) + 1
                digest.update(b"\0%d" % occurrence if occurrence > 1 else b"")
            digests.append(digest.digest())
    return digests


def _marks(reviews: pd.DataFrame, origins: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """What marks each review, and whether two rows with that mark are surely one review."""
    comment_id, nickname = origins["comment_id"], origins["nickname"]
    has_id, is_named, is_dated = comment_id != "", nickname != "", reviews["time"].notna()
    text = reviews["text"].where(reviews["text"] != "", reviews["follow_up"].fillna("")).str.strip()
    text = change(text, "[0-9]{4}", mask)  # as our own exports have it
    bare = text.str.replace(_FRAGILE, "", regex=True)
    text = bare.where((is_named | is_dated) & (bare != ""), text)

    seconds = pd.Series(np.where(is_dated, reviews["time"].to_numpy().astype("int64"), 0), reviews.index)
    has_clock = seconds % 86_400 != 0
    is_distinctive = (text.str.len() >= _DISTINCTIVE_LENGTH) & reviews["scorable"]
    # Excel drops the seconds when it saves a CSV, so they count only where little else does.
    moment = seconds.where(~(is_named | is_distinctive), seconds // 60 * 60)
    marks = _joined(nickname, moment.astype("str"), reviews["product"].fillna(""), text)

    is_certain = (is_named & (is_dated | is_distinctive)) | (is_dated & is_distinctive)
    is_certain |= has_clock & (seconds % 60 != 0)
    if has_id.any():
        # Two platforms may give out the same id, but not on the same day.
        day = (seconds // 86_400).astype("str").where(is_dated, text)
        marks = _joined("id " + comment_id, day).where(has_id, marks)
    return marks, is_certain | has_id


def _joined(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first + "\x1f" + other
    return first
