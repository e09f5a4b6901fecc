"""The one way to say which items are meant. Lists, charts, exports and bulk labels all use it."""

from dataclasses import dataclass
from datetime import date, datetime, time

from sqlalchemy import ColumnElement, Text, and_, bindparam, exists, or_, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from db.tables.insights import complaints, copies, hazards
from db.tables.items import items, opinions


@dataclass(frozen=True)
class Filter:
    """All fields must hold at once; within a tuple, any value will do. An empty field asks nothing."""

    datasets: tuple[int, ...]
    labels: tuple[str, ...] = ()
    ratings: tuple[int, ...] = ()
    products: tuple[str, ...] = ()
    skus: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None  # that day included
    search: str = ""  # words apart by spaces, each of them in the text, follow-up or target
    aspect: str | None = None  # aspect and polarity must hold of one and the same opinion
    polarity: str | None = None
    issue: str | None = None
    corrected: bool | None = None  # whether a person gave the label
    sources: tuple[str, ...] = ()  # model, person, majority, tied, adjudicated
    predicted: tuple[str, ...] = ()
    placeholder: bool | None = None
    ids: tuple[int, ...] | None = None  # an empty tuple matches nothing
    keywords: tuple[str, ...] = ()  # any of them in the text or follow-up
    complains: bool = False  # the text is negative, or holds a complaint
    soured: bool = False  # the follow-up is negative, and the review was not
    hazards: tuple[str, ...] = ()  # food-safety words, in a review that is not all praise
    copies: bool | None = None  # whether it is in a cluster of near-identical reviews
    cluster: int | None = None


def conditions(chosen: Filter) -> list[ColumnElement[bool]]:
    """Conditions on `items`. Whether the user may see these datasets is for the caller to check."""
    found: list[ColumnElement[bool]] = [items.c.dataset_id.in_(chosen.datasets)]
    for column, values in (
        (items.c.label, chosen.labels),
        (items.c.rating, chosen.ratings),
        (items.c.product, chosen.products),
        (items.c.sku, chosen.skus),
        (items.c.label_source, chosen.sources),
        (items.c.predicted, chosen.predicted),
    ):
        if values:
            found.append(column.in_(values))
    if chosen.ids is not None:
        # Written into the statement, since a database takes only some 30,000 parameters.
        ids = list(map(int, chosen.ids))
        found.append(items.c.id.in_(bindparam(None, ids, expanding=True, literal_execute=True)))
    if chosen.since:
        found.append(items.c.time >= datetime.combine(chosen.since, time.min))
    if chosen.until:
        found.append(items.c.time <= datetime.combine(chosen.until, time.max))
    if chosen.corrected is not None:
        by_model = items.c.label_source == "model"
        found.append(~by_model if chosen.corrected else by_model)
    if chosen.placeholder is not None:
        found.append(items.c.placeholder == chosen.placeholder)
    found.extend(mentions(word) for word in chosen.search.split())
    if chosen.aspect or chosen.polarity:
        found.append(_has_opinion(chosen))
    return found + _findings(chosen)


def _findings(chosen: Filter) -> list[ColumnElement[bool]]:
    found: list[ColumnElement[bool]] = []
    if chosen.issue:
        found.append(items.c.id.in_(select(complaints.c.item_id).filter_by(issue=chosen.issue)))
    if chosen.keywords:
        found.append(or_(*map(mentions, chosen.keywords)))
    if chosen.complains:
        found.append(_complains())
    if chosen.soured:
        found.append(has_soured())
    if chosen.hazards:
        flagged = select(hazards.c.item_id).where(hazards.c.hazard.in_(chosen.hazards))
        found += [items.c.id.in_(flagged), is_uneasy()]
    if chosen.copies is not None:
        copied = exists().where(copies.c.item_id == items.c.id)
        found.append(copied if chosen.copies else ~copied)
    if chosen.cluster is not None:
        found.append(items.c.id.in_(select(copies.c.item_id).filter_by(cluster=chosen.cluster)))
    return found


def _complains() -> ColumnElement[bool]:
    return or_(items.c.label == "negative", exists().where(complaints.c.item_id == items.c.id))


def is_uneasy() -> ColumnElement[bool]:
    """Praise that names a hazard, such as 别家的都发霉, is nearly always about someone else's goods."""
    return or_(items.c.label == "neutral", items.c.follow_up_label == "negative", _complains())


def has_soured() -> ColumnElement[bool]:
    return and_(items.c.follow_up_label == "negative", items.c.label.is_distinct_from("negative"))


def mentions(word: str) -> ColumnElement[bool]:
    """A scan with LIKE: full-text indexes miss Chinese words of one or two characters."""
    columns = (items.c.text, items.c.follow_up, items.c.target)
    lower = "".join(letter.lower() if letter.isascii() else letter for letter in word)
    if lower.islower():
        return or_(*(_Folded(column).contains(lower, autoescape=True) for column in columns))
    return or_(*(column.contains(lower, autoescape=True) for column in columns))


def _has_opinion(chosen: Filter) -> ColumnElement[bool]:
    opinion = opinions.alias()  # the outer query may be reading opinions too
    wanted = {"aspect": chosen.aspect, "polarity": chosen.polarity}
    return exists().where(
        opinion.c.item_id == items.c.id,
        *(opinion.c[name] == value for name, value in wanted.items() if value),
    )


class _Folded(FunctionElement[str]):
    """A text whose ASCII letters LIKE matches in either case, as SQLite does by itself."""

    type = Text()
    inherit_cache = True


@compiles(_Folded, "postgresql")
def _lower_ascii(element: _Folded, compiler: SQLCompiler, **options: object) -> str:
    return f'lower({compiler.process(element.clauses, **options)} COLLATE "C")'


@compiles(_Folded)
def _as_it_is(element: _Folded, compiler: SQLCompiler, **options: object) -> str:
    return compiler.process(element.clauses, **options)
