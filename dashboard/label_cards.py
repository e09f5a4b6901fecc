"""What an annotator sees of an item, and how labels are worded."""

from collections.abc import Iterable, Sequence

import orjson
from markupsafe import Markup

from dashboard import session, ui
from dashboard.account_widgets import person_name
from dashboard.highlight import Mark, explained, found, marked
from dashboard.review_card import aspect_badges, facts, review_markup
from dashboard.strings import t
from engine.comparison import gist
from guandian.services import labels, scoring
from guandian.services.items import Item
from guandian.services.labelling import Turn
from guandian.services.queues import Queue


def answer_badges(answer: str | Sequence[str]) -> Markup:
    """A label, or the gist of a list of opinions."""
    if isinstance(answer, str):
        return ui.badge(t(f"common.label.{answer}"), answer)
    return aspect_badges(each.split(":") for each in answer) or ui.badge(t("label.no_opinions"))


def label_badges(task: str, value: str) -> Markup:
    """A label as it is stored."""
    return answer_badges(gist(orjson.loads(value)) if task == "opinions" else value)


def _text(words: str) -> Markup:
    return Markup('<p class="gd-text">{}</p>').format(words)


def _with_context(item: Item, text: str, follow_up: str | None) -> Markup:
    if item.target:
        return Markup('<p class="gd-meta gd-deck-target">{}<b>{}</b></p>{}').format(
            t("label.target"), item.target, _text(text)
        )
    later = Markup('<p class="gd-quote">{} {}</p>').format(ui.badge(t("reviews.follow_up")), follow_up)
    return Markup('<article class="gd-review">{}{}{}</article>').format(
        facts(item), _text(text), (follow_up and later) or ""
    )


def plain(item: Item) -> Markup:
    """With nothing that a model said."""
    return _with_context(item, marked(item.text, found(item.text, item.target or "")), item.follow_up)


def _hinted(item: Item, task: str) -> Markup:
    if task == "sentiment":
        return review_markup(item)
    if task == "stance":
        spans = scoring.explain_text(*session.acting(), item.text, item.target).highlights
        return _with_context(
            item, explained(item.text, spans, over=found(item.text, item.target or "")), None
        )
    text, follow_up = (
        marked(
            words, (Mark(o.start, o.end, o.polarity, title=t(f"common.aspect.{o.aspect}")) for o in opinions)
        )
        for words, opinions in ((item.text, item.opinions), (item.follow_up or "", item.follow_up_opinions))
    )
    return _with_context(item, text, follow_up)


def _line(parts: Iterable[str]) -> Markup:
    return Markup('<p class="gd-meta gd-chips gd-deck-line">{}</p>').format(Markup(" ").join(parts))


def _suggestion(item: Item, task: str) -> Markup:
    opinions = gist(item.opinions + item.follow_up_opinions)
    if task == "opinions":
        return _line([Markup("<span>{}</span>").format(t("label.suggestion")), answer_badges(opinions)])
    sure = t("label.sure", confidence=ui.sureness(item.confidence))
    said = Markup("<span>{}</span>{}<span>{}</span>").format(
        t("label.suggestion"), answer_badges(item.predicted or "neutral"), sure
    )
    return _line([said, answer_badges(opinions) if opinions else ""])


def _votes(item: Item, task: str) -> Markup:
    history = labels.label_history(*session.acting(), item.id)
    latest = {each.user: each.value for each in history if each.stands and each.task == task and each.value}
    vote = Markup('<span class="gd-vote">{} {}</span>')
    return _line(vote.format(person_name(name), label_badges(task, value)) for name, value in latest.items())


def is_hidden(turn: Turn, queue: Queue, blind: bool) -> bool:
    """A second reader must not be shown the first one's opinions as a suggestion."""
    anothers = queue.task == "opinions" and turn.item.opinions_source != "model" and queue.order != "disputed"
    return blind or turn.drawn or anothers


def card(turn: Turn, queue: Queue, blind: bool) -> dict[str, object]:
    """What the deck shows. A hidden suggestion is not sent to the browser at all."""
    item, hidden = turn.item, is_hidden(turn, queue, blind)
    html = plain(item) if hidden else _hinted(item, queue.task) + _suggestion(item, queue.task)
    if queue.order in ("suspect", "disputed"):
        html += _votes(item, queue.task)
    if turn.drawn:
        html += _line(
            [ui.badge(t("label.drawn"), "warning"), Markup("<span>{}</span>").format(t("label.drawn_why"))]
        )
    suggested = None if hidden else "opinions" if queue.task == "opinions" else item.predicted
    return {
        "id": item.id,
        "html": str(html),
        "suggested": suggested,
        "acceptable": queue.task == "opinions" or not hidden,
    }
