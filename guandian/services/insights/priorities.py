"""What to fix first: the issues that reviews complain of, ranked by what each costs."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from db.filters import Filter
from db.queries import insights
from engine.errors import Message
from engine.insights.costs import Cost, Quote, issue_costs, quote, typical_quotes
from engine.insights.shares import Rows, Share
from engine.issues import is_named, issue_name
from guandian.services.insights.selection import Group, Selection, select
from guandian.users import User
from guandian.workspace import Workspace

Unit = Literal["stars", "positive_share"]

_CANDIDATE_QUOTES = 40
_FEWEST_FOR_A_PLACE = 5


@dataclass(frozen=True)
class Issue:
    """`where` is the product or SKU that has clearly more of it than all the reviews do, if one has."""

    key: str
    name: Message
    share: Share
    cost: Cost
    quotes: tuple[Quote, ...]
    where: tuple[Group[str], Share] | None
    reviews: Filter


@dataclass(frozen=True)
class Priorities:
    """Costs are in stars of the average rating or, for reviews without stars, in the positive share.

    `vague` holds, by aspect, the complaints that name no particular fault.
    """

    unit: Unit
    reviews: int
    issues: tuple[Issue, ...]
    vague: tuple[Issue, ...]


def cost_figure(value: float, unit: Unit) -> str:
    """Stars, or percentage points."""
    return f"{value:.{2 if value >= 0.095 else 3}f}" if unit == "stars" else f"{100 * value:.1f}"


def priorities(workspace: Workspace, user: User, chosen: Filter) -> Priorities:
    with select(workspace, user, chosen) as selection:
        unit, costs = _costs(selection)
        quotes = _quotes(selection)
        places = [selection.by("products"), selection.by("skus")]
        issues = []
        for key in _ranked(selection, costs):
            rows = selection.issues[key]
            share, reviews = selection.share(rows), replace(chosen, issue=key)
            standing_out = [
                (replace(groups[position], reviews=replace(groups[position].reviews, issue=key)), own)
                for groups, breakdown in places
                for position, own in breakdown.highest(rows, _FEWEST_FOR_A_PLACE)
                if own.against(share) == "higher"
            ]
            where = max(standing_out, key=lambda place: place[1].low, default=None)
            issues.append(Issue(key, issue_name(key), share, costs[key], quotes[key], where, reviews))
        named, vague = (
            tuple(each for each in issues if is_named(each.key) == wanted) for wanted in (True, False)
        )
        return Priorities(unit, int(selection.counted.sum()), named, vague)


def top_issues(workspace: Workspace, user: User, chosen: Filter) -> list[Message]:
    """The names of the three costliest, without the rest of `priorities`."""
    with select(workspace, user, chosen) as selection:
        return [issue_name(key) for key in _ranked(selection, _costs(selection)[1]) if is_named(key)][:3]


def _ranked(selection: Selection, costs: dict[str, Cost]) -> list[str]:
    return sorted(costs, key=lambda key: (-costs[key].value, -len(selection.issues[key]), key))


def _costs(selection: Selection) -> tuple[Unit, dict[str, Cost]]:
    ratings = selection.columns.rating
    weights = selection.weights
    rated = selection.picked & (ratings > 0)
    if 2 * rated.sum() >= selection.picked.sum():
        return "stars", issue_costs(5.0 - ratings, weights * rated, selection.issues)
    not_positive = np.ones(len(ratings))
    not_positive[selection.labels["positive"]] = 0
    return "positive_share", issue_costs(not_positive, weights * selection.counted, selection.issues)


def _quotes(selection: Selection) -> dict[str, tuple[Quote, ...]]:
    unhappy = np.ones(len(selection.counted), dtype=np.bool_)
    unhappy[selection.labels["positive"]] = False

    def best_witnesses(rows: Rows) -> Rows:
        """A complaint in a review that is otherwise glad is the likeliest to be a misreading."""
        return rows[unhappy[rows]] if unhappy[rows].sum() >= _FEWEST_FOR_A_PLACE else rows

    drawn = {
        issue: set(selection.draw(best_witnesses(rows), _CANDIDATE_QUOTES))
        for issue, rows in selection.issues.items()
    }
    candidates: defaultdict[str, list[Quote]] = defaultdict(list)
    for row in insights.complaint_words(selection.connection, sorted(set().union(*drawn.values()))):
        if row.item_id in drawn.get(row.issue, ()):
            candidates[row.issue].append(quote(row.item_id, row.text, row.start, row.end))
    return {issue: tuple(typical_quotes(candidates[issue])) for issue in drawn}
