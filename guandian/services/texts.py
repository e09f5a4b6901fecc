"""Adding bare texts to a dataset: sentences with targets, or the texts of a table of labels."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import orjson

from db.queries import datasets, items, store
from db.statements import batches
from engine.errors import UserError
from engine.privacy import mask
from guandian.services.access import dataset_to_fill
from guandian.services.item_keys import as_key, text_key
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
    """Each text's item, scored. Those that the dataset lacks are added.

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

    item_ids: list[int] = []
    missing: list[tuple[int, int]] = []
    seen: Counter[Pair] = Counter()
    for place, pair in enumerate(map(_masked, pairs)):
        occurrence, candidates = seen[pair], stored[pair]
        seen[pair] += targets is None
        item_ids.append(candidates[occurrence] if occurrence < len(candidates) else 0)
        if not item_ids[-1]:
            missing.append((place, _identity(secret, pair, occurrence)))

    for batch in batches(missing):
        with workspace.write() as connection:
            datasets.lock(connection, dataset_id)
            identities = [identity for _, identity in batch]
            known = items.by_identity(connection, dataset_id, identities)
            new = {
                identity: {"text": pairs[place][0], "target": pairs[place][1], "text_key": keys[place]}
                for place, identity in batch
                if identity not in known
            }
            shared = {"dataset_id": dataset_id, "placeholder": False}
            items.add(connection, [shared | row | {"identity": identity} for identity, row in new.items()])
            datasets.grow(connection, dataset_id, len(new))
            known = items.by_identity(connection, dataset_id, identities)
        for place, identity in batch:
            item_ids[place] = known[identity].id
    score_now(workspace, user, dataset.kind, sorted(set(item_ids)))
    return item_ids


def _masked(pair: Pair) -> Pair:
    """A table of labels may have begun as an export, which hides phone numbers."""
    return mask(pair[0].strip()), pair[1] and pair[1].strip()


def _identity(secret: bytes, pair: Pair, occurrence: int) -> int:
    return as_key(hashlib.blake2b(orjson.dumps([*pair, occurrence]), key=secret).digest())
