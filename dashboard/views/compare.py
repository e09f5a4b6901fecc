"""Two products or datasets, aspect by aspect."""

from dataclasses import replace

import streamlit as st

from dashboard import insight_charts, session, theme, ui
from dashboard.drill import linked_chart
from dashboard.filters import Scope
from dashboard.insight_charts import Series
from dashboard.insight_frame import answer, listed, open_page, sentences
from dashboard.strings import say, t
from engine.insights.shares import FEWEST_REVIEWS
from guandian.services import datasets, items
from guandian.services.insights import aspects
from guandian.services.insights.aspects import Comparison
from guandian.services.insights.topics import SIDES, Side
from guandian.services.items import Filter

_COLOURS = (theme.ACCENT, "#E6A23C")
Contender = tuple[str, Filter]


def _contenders(scope: Scope) -> dict[tuple[int, str | None], str]:
    """The chosen dataset's products, then every other dataset with its products."""
    found: dict[tuple[int, str | None], str] = {}
    others = [
        each for each in session.cached(datasets.list_datasets, "reviews") if each.id != scope.dataset.id
    ]
    for dataset in (scope.dataset, *others):
        products = session.cached(items.facets, (dataset.id,)).products
        if dataset.size:
            found[dataset.id, None] = dataset.name
        prefix = "" if dataset is scope.dataset else f"{dataset.name} · "
        found |= {(dataset.id, product): prefix + product for product in products if len(products) > 1}
    return found


def _choose(scope: Scope) -> list[Contender] | None:
    """The page's filters hold for both, apart from those that name a product or a SKU."""
    names = _contenders(scope)
    if len(names) < 2:
        return None
    own = [(scope.dataset.id, product) for product in (*scope.filter.products, *scope.facets.products)]
    own = [key for key in dict.fromkeys(own) if key in names]
    chosen = []
    defaults = own[:2] if len(own) > 1 else list(names)[:2]
    for who, default, column in zip(("ours", "theirs"), defaults, st.columns(2), strict=True):
        key = f"compare-{who}-{hash(default)}"
        options = list(names)
        dataset, product = picked = column.selectbox(
            t(f"compare.who.{who}"), options, options.index(default), names.__getitem__, key=key
        )
        only = replace(scope.filter, datasets=(dataset,), products=(product,) if product else (), skus=())
        chosen.append((names[picked], only))
    return chosen


def _answer(found: Comparison) -> None:
    said = []
    for lead, word in ((-1, "behind"), (1, "ahead")):
        # Fewer complaints with less praise too is no lead, so the two cancel out.
        topics = [each for each in found.topics if lead * sum(found.lead(each, side) for side in SIDES) > 0]
        if topics:
            said.append(t(f"compare.answer.{word}", names=listed([say(topic.name) for topic in topics])))
    note = t("compare.sizes", ours=found.sizes[0], theirs=found.sizes[1])
    if found.within_bands:
        note = sentences(note, t("compare.within_bands"))
    answer(sentences(*said) or t("compare.answer.level"), note)


def _chart(found: Comparison, side: Side, contenders: list[Contender]) -> None:
    series = [
        Series(name, colour, [found.shares[topic, side][number] for topic in found.topics])
        for number, ((name, _), colour) in enumerate(zip(contenders, _COLOURS, strict=True))
    ]
    verdicts = {1: t("compare.lead.ahead"), 0: "", -1: t("compare.lead.behind")}
    notes = [verdicts[found.lead(topic, side)] for topic in found.topics]

    def behind(row: int, number: int) -> Contender:
        name, chosen = contenders[number]
        return f"{name} · {say(found.topics[row].name)}", found.topics[row].reviews(chosen, side)

    with ui.panel(t(f"insights.side.{side}"), t(f"compare.note.{side}")):
        figure = insight_charts.paired(
            [say(topic.name) for topic in found.topics], series[0], series[1], notes
        )
        linked_chart(figure, f"compare-{side}", behind)


def render() -> None:
    scope = open_page("compare")
    if scope is None:
        return
    contenders = _choose(scope)
    if contenders is None:
        ui.empty(t("compare.alone.title"), t("compare.alone.hint"), "compare_arrows", page="datasets")
        return
    found = session.cached(aspects.compare, contenders[0][1], contenders[1][1])
    if min(found.sizes) < FEWEST_REVIEWS or not found.topics:
        ui.notice(t("compare.too_few", n=FEWEST_REVIEWS, ours=found.sizes[0], theirs=found.sizes[1]))
    elif not found.comparable:
        ui.notice(t("compare.no_common_band"), "warning")
    else:
        _answer(found)
        with st.grid(2, min_column_width=380):
            for side in SIDES[::-1]:
                _chart(found, side, contenders)
