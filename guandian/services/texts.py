"""Adding bare texts to a dataset: sentences with targets, or the texts of a table of labels."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import orjson
from sqlalchemy import Connection

from db.queries import datasets, items, store
from db.statements import AnyRow, batches
from engine import readers
from engine.errors import UserError
from engine.privacy import mask
from guandian import jobs
from guandian.services.access import dataset_to_fill
from guandian.services.item_keys import as_key, text_key
from guandian.services.jobs import run_job
from guandian.services.rescoring import score_now
from guandian.services.verdicts import check_texts
from guandian.users import User
from guandian.workspace import Workspace

Pair = tuple[str, str | None]


def add_texts(
    workspace: Workspace,
    user: User,
    dataset_id: int,
    texts: Sequence[str],
    targets: Sequence[str] | None = None,
) -> list[int]:
    """Each text's item, scored. Those that the dataset lacks are added, and screened as an import's are.

    A review's second occurrence here is the second stored review with that text, since two shoppers may
    write the same. A sentence and its target are one item however often they come.
    """
    check_texts(texts, targets)
    if not all(map(str.strip, texts)):
        raise UserError("An empty text cannot be stored.", "不能保存空白文本。")
    pairs: list[Pair] = list(zip(texts, [None] * len(texts) if targets is None else targets, strict=True))
    keys = [text_key(text) for text in texts]
    with workspace.read() as connection:
        dataset = dataset_to_fill(connection, user, dataset_id, "reviews" if targets is None else "stance")
        secret = store.secret(connection)
        stored: defaultdict[Pair, list[int]] = defaultdict(list)
        for row in items.by_text_key(connection, dataset_id, set(keys)):
            stored[_masked((row.text, row.target))].append(row.id)

    # The nth occurrence of a review takes the nth stored one; a sentence always takes the first.
    matches = {pair: iter(ids) if targets is None else repeat(ids[0]) for pair, ids in stored.items()}
    item_ids = [next(matches.get(_masked(pair), iter(())), 0) for pair in pairs]
    missing = [place for place, item_id in enumerate(item_ids) if not item_id]
    rows = _rows(dataset_id, secret, pairs, keys) if missing else []
    for batch in batches(missing):
        with workspace.write() as connection:
            found = _ensure(connection, dataset_id, [rows[place] for place in batch])
        for place in batch:
            item_ids[place] = found[rows[place]["identity"]].id
    score_now(workspace, user, dataset.kind, sorted(set(item_ids)))
    if missing and dataset.kind == "reviews":
        run_job(workspace, user, jobs.start(workspace, user, "screen", [None], dataset_id=dataset_id))
    return item_ids


def _masked(pair: Pair) -> Pair:
    """A table of labels may have begun as an export, which hides phone numbers."""
    return mask(pair[0].strip()), pair[1] and pair[1].strip()


def _rows(dataset_id: int, secret: bytes, pairs: Sequence[Pair], keys: Sequence[int]) -> list[dict[str, Any]]:
    """A review is known as it would be in a file of bare texts, so importing that file adds nothing."""
    texts = [text for text, _ in pairs]
    if pairs[0][1] is None:
        digests, placeholders = readers.text_identities(texts, secret), readers.is_placeholder(texts).tolist()
    else:
        digests = [hashlib.blake2b(orjson.dumps(_masked(pair)), key=secret).digest() for pair in pairs]
        placeholders = [False] * len(pairs)
    return [
        {
            "dataset_id": dataset_id,
            "identity": as_key(digest),
            "text_key": key,
            "placeholder": placeholder,
            "text": text,
            "target": target,
        }
        for (text, target), key, digest, placeholder in zip(pairs, keys, digests, placeholders, strict=True)
    ]


def _ensure(connection: Connection, dataset_id: int, rows: Sequence[dict[str, Any]]) -> dict[int, AnyRow]:
    """The stored item for each row's identity."""
    datasets.lock(connection, dataset_id)
    identities = [row["identity"] for row in rows]
    known = items.by_identity(connection, dataset_id, identities)
    new = {row["identity"]: row for row in rows if row["identity"] not in known}
    items.add(connection, list(new.values()))
    datasets.grow(connection, dataset_id, len(new))
    return items.by_identity(connection, dataset_id, identities)
