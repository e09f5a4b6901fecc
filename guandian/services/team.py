"""A dataset's labelling as its lead sees it: the plan, progress, agreement and batches."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import combinations

import orjson

from db.filters import Filter, conditions
from db.queries import audit, desks, queues, teamwork
from engine.agreement import cohen_kappa, krippendorff_alpha
from engine.comparison import gist
from engine.errors import UserError
from engine.labels import Task
from guandian.services.access import require_dataset
from guandian.services.items import Item, load_items, require_filter
from guandian.users import Permission, User
from guandian.workspace import Workspace

MOST_READERS = 5
MAX_GUIDELINES = 4000
_LISTED = 200


@dataclass(frozen=True)
class Plan:
    """`overlap` percent of the items go to `readers` people each, and the rest to one."""

    overlap: int = 0
    readers: int = 2
    guidelines: str = ""


@dataclass(frozen=True)
class Annotator:
    """`methods` counts their standing labels by how each was made."""

    name: str
    methods: dict[str, int]
    skipped: int
    latest: datetime | None


@dataclass(frozen=True)
class Progress:
    items: int
    labelled: int
    disputed: int
    annotators: tuple[Annotator, ...]


@dataclass(frozen=True)
class Pair:
    one: str
    other: str
    items: int
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """On the `items` that several people labelled. Opinions agree if their aspects and polarities do."""

    items: int
    alpha: float | None
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class BatchRecord:
    """`method` is queue (one sitting), bulk or import. Of `size` labels, `standing` are not undone."""

    id: int
    user_id: int
    user: str
    method: str
    created_at: datetime
    size: int
    standing: int


def get_plan(workspace: Workspace, user: User, dataset_id: int) -> Plan:
    user.require(Permission.LABEL)
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id)
        return Plan(*desks.plan(connection, dataset_id) or ())


def set_plan(workspace: Workspace, user: User, dataset_id: int, plan: Plan) -> None:
    """For the dataset's owner, and for reviewers."""
    user.require(Permission.LABEL)
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=not user.can(Permission.REVIEW))
        fits = 0 <= plan.overlap <= 100 and 2 <= plan.readers <= MOST_READERS
        if not fits or len(plan.guidelines) > MAX_GUIDELINES or "\0" in plan.guidelines:
            raise UserError(
                f"Give an overlap of 0 to 100%, 2 to {MOST_READERS} people for it, "
                f"and guidelines of at most {MAX_GUIDELINES:,} characters.",
                f"重叠比例须为 0 到 100%，每条由 2 到 {MOST_READERS} 人标注，"
                f"标注规范不超过 {MAX_GUIDELINES} 字。",
            )
        desks.set_plan(connection, dataset_id, **asdict(plan))
        audit.record(connection, user.id, "labels.plan", dataset.name)


def progress(workspace: Workspace, user: User, dataset_id: int, task: Task) -> Progress:
    user.require(Permission.LABEL)
    methods: defaultdict[str, dict[str, int]] = defaultdict(dict)
    latest: dict[str, datetime] = {}
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id)
        sources = teamwork.by_source(connection, dataset_id, task)
        skips = teamwork.skips(connection, dataset_id, task)
        for name, method, count, time in teamwork.by_person(connection, dataset_id, task):
            methods[name][method] = count
            latest[name] = max(time, latest.get(name, time))
    names = sorted({*methods, *skips}, key=lambda name: (-sum(methods[name].values()), name))
    return Progress(
        sum(sources.values()),
        sum(sources.values()) - sources.get("model", 0),
        sum(sources.get(source, 0) for source in queues.DISPUTED),
        tuple(Annotator(name, methods[name], skips.get(name, 0), latest.get(name)) for name in names),
    )


def agreement(workspace: Workspace, user: User, dataset_id: int, task: Task) -> Agreement:
    """Each person's latest label counts. A ruling does not: it was made with the others in view."""
    user.require(Permission.LABEL)
    units: defaultdict[int, dict[str, Hashable]] = defaultdict(dict)
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id)
        for item_id, name, value in teamwork.shared_votes(connection, dataset_id, task):
            units[item_id][name] = gist(orjson.loads(value)) if task == "opinions" else value
    shared: defaultdict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for votes in units.values():
        for one, other in combinations(sorted(votes), 2):
            shared[one, other].append((votes[one], votes[other]))
    pairs = (
        Pair(
            *names,
            len(both),
            sum(mine == theirs for mine, theirs in both),
            cohen_kappa(*zip(*both, strict=True)),
        )
        for names, both in sorted(shared.items())
    )
    return Agreement(
        len(units), krippendorff_alpha([*votes.values()] for votes in units.values()), tuple(pairs)
    )


def list_batches(workspace: Workspace, user: User, dataset_id: int) -> list[BatchRecord]:
    """The latest first."""
    user.require(Permission.LABEL)
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id)
        return [BatchRecord(**row._mapping) for row in teamwork.batches_in(connection, dataset_id, _LISTED)]


def lately_labelled(workspace: Workspace, user: User, chosen: Filter) -> list[Item]:
    """Items that have a history, the last touched first."""
    user.require(Permission.LABEL)
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        return load_items(connection, teamwork.lately_labelled(connection, conditions(chosen), _LISTED))
