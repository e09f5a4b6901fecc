"""Labelling by key. The browser's half is static/deck.js."""

from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, theme, ui
from dashboard.annotator import annotator
from dashboard.label_cards import card, is_hidden
from dashboard.opinion_editor import opinion_editor
from dashboard.strings import language, t
from engine.errors import UserError
from engine.labels import Opinion
from guandian.services import items, labelling, labels
from guandian.services.labelling import Turn
from guandian.services.queues import Queue
from guandian.store_errors import StoreError
from guandian.users import User

_UNDOABLE = 20


@dataclass
class _Sitting:
    """`stored` is the time of the last entry of the browser's outbox that is in the store."""

    stored: int = 0
    behind: list[Turn] = field(default_factory=list)
    turns: dict[int, Turn] = field(default_factory=dict)
    cards: dict[tuple[Turn, Queue, bool, str], dict[str, object]] = field(default_factory=dict)

    def note(self, item_id: int, undone: bool = False) -> None:
        others = [turn for turn in self.behind if turn.item.id != item_id]
        passed = [] if undone or item_id not in self.turns else [self.turns[item_id]]
        self.behind = [*others, *passed][-_UNDOABLE:]


@cache
def _component() -> Any:
    script = (theme.STATIC / "deck.js").read_text(encoding="utf-8")
    return st.components.v2.component(
        "deck", html='<div class="gd-deck"></div>', js=script, isolate_styles=False
    )


def _outbox(user: User, queue: Queue) -> str:
    return (
        f"deck-{user.id}-{queue.dataset_id}-{queue.task}-{'ruling' if queue.order == 'disputed' else 'vote'}"
    )


def _sitting(user: User, queue: Queue) -> _Sitting:
    return st.session_state.setdefault(_outbox(user, queue), _Sitting())


def _store(user: User, queue: Queue, entry: dict[str, Any]) -> None:
    acting, item_id, suggested = (session.workspace(), user, queue), entry["item"], entry["suggested"]
    if entry["action"] == "undo":
        labelling.take_back(*acting, item_id)
    elif entry["action"] == "skip":
        labelling.skip(*acting, item_id)
    elif queue.task == "opinions":
        item = items.get_item(session.workspace(), user, item_id)
        shown = (item.opinions, item.follow_up_opinions) if suggested else ((), ())
        labelling.answer_opinions(*acting, item_id, *shown, blind=not suggested)
    else:
        labelling.answer(*acting, item_id, entry.get("label") or suggested, suggested)


@errors.callback
def _receive(name: str | None, queue: Queue, key: str) -> None:
    """An entry that the store could not take stays in the browser, with those after it, and comes again."""
    user = annotator(name)
    sitting = _sitting(user, queue)
    for entry in st.session_state[key]["outbox"]["entries"]:
        if entry["at"] > sitting.stored:
            try:
                _store(user, queue, entry)
            except UserError as error:
                if not isinstance(error, StoreError):
                    sitting.stored = entry["at"]  # it never will be taken
                raise
            sitting.stored = entry["at"]
            sitting.note(entry["item"], undone=entry["action"] == "undo")


def _frame(queue: Queue, blind: bool) -> Markup:
    button = Markup(
        '<button type="button" class="gd-{3}" data-key="{0}" data-action="{2}" data-label="{3}" '
        'aria-keyshortcuts="{0}"><kbd>{0}</kbd>{1}</button>'
    )
    choices = labels.CHOICES.get(queue.task, ())[::-1]
    answers = [
        button.format(key, t(f"common.label.{each}"), "label", each) for key, each in enumerate(choices, 1)
    ]
    accept = t("label.key.confirm") if queue.task == "opinions" else t("label.key.accept")
    others = [button.format("A", accept, "accept", "")] if queue.task == "opinions" or not blind else []
    others += [
        button.format("S", t("label.key.skip"), "skip", ""),
        button.format("Z", t("label.key.undo"), "undo", ""),
    ]
    return Markup(
        '<div class="gd-deck-answers">{}</div><div class="gd-deck-face" aria-live="polite"></div>'
        '<div class="gd-deck-others">{}<span class="gd-deck-status" role="status"></span></div>'
    ).format(Markup().join(answers), Markup().join(others))


def _message(icon: str, title: str, hint: str = "") -> str:
    return str(
        Markup('<div class="gd-empty">{}<h3>{}</h3><p>{}</p></div>').format(ui.icon_markup(icon), title, hint)
    )


@st.fragment
def deck(name: str | None, queue: Queue, blind: bool = False) -> None:
    """`name` is the one picked where there are no accounts."""
    user = annotator(name)
    sitting, hand = _sitting(user, queue), labelling.take_hand(session.workspace(), user, queue)
    sitting.turns = {turn.item.id: turn for turn in (*sitting.behind, *hand.turns)}
    wanted = [(turn, queue, blind, language()) for turn in (*sitting.behind, *hand.turns)]
    sitting.cards = {each: sitting.cards.get(each) or card(*each[:3]) for each in wanted}
    cards = [sitting.cards[each] for each in wanted]
    key = f"{_outbox(user, queue)}-{queue.digest[:12]}"
    data = {
        "outbox": _outbox(user, queue),
        "stored": sitting.stored,
        "behind": cards[: len(sitting.behind)],
        "ahead": cards[len(sitting.behind) :],
        "frame": str(_frame(queue, blind)),
        "empty": _message("done_all", t("label.empty"), t(f"label.queue.{queue.order}.empty")),
        "waiting": _message("hourglass_top", t("label.waiting")),
        "status": t("label.saved", n=hand.saved),
        "unsaved": t("label.unsaved"),
    }
    _component()(key=key, data=data, on_outbox_change=partial(_receive, name, queue, key))
    if hand.turns and queue.task != "stance":
        _opinions(name, queue, hand.turns[0], is_hidden(hand.turns[0], queue, blind))


def _opinions(name: str | None, queue: Queue, turn: Turn, hidden: bool) -> None:
    """Where opinions are the task, saving them answers the card. Elsewhere it leaves the card showing."""
    item, asked = turn.item, queue.task == "opinions"

    def save(opinions: tuple[Opinion, ...], later: tuple[Opinion, ...]) -> None:
        user = annotator(name)
        if asked:
            labelling.answer_opinions(session.workspace(), user, queue, item.id, opinions, later, hidden)
            _sitting(user, queue).note(item.id)
        else:
            labels.record_opinions(session.workspace(), user, item.id, opinions, later)

    if asked or st.toggle(t("label.edit_opinions"), key="label-edit-opinions"):
        unseen = hidden and (asked or item.opinions_source == "model")
        with ui.panel(t("label.opinions"), key="gd-deck-opinions"):
            opinion_editor(
                replace(item, opinions=(), follow_up_opinions=()) if unseen else item, "deck", save
            )
