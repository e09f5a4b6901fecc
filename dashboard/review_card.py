"""One review: its text with the words that decided it, and its label, which can be corrected in place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.highlight import Mark, Weight, explained, found, marked
from dashboard.opinion_editor import opinion_editor
from dashboard.strings import t
from engine.explanation import Span
from engine.insights.hazards import find_hazards
from engine.issues import find_complaints, with_plain_complaints
from engine.labels import SENTIMENTS, Opinion
from guandian.services import labels, models, scoring
from guandian.services.items import Filter, Item

_EDITING = "editing-opinions"
_SIGNS = {"negative": "−", "neutral": "·", "positive": "+"}


@lru_cache(maxsize=2000)
def _spans(text: str, model_version: str) -> tuple[Span, ...]:
    return scoring.explain_text(*session.acting(), text).highlights


def _sentiments(item: Item) -> tuple[str | None, str | None]:
    """What the complaints of the text and the follow-up were checked against."""
    return (item.predicted, item.follow_up_label) if item.opinions_source == "model" else (None, None)


def shows_reasons(why: Filter) -> bool:
    """Whether its reviews have the model's reasons marked, and not the words that were sought."""
    return not (why.hazards or why.issue or why.complains or why.aspect or why.polarity)


def _highlighted(
    text: str, opinions: tuple[Opinion, ...], sentiment: str | None, why: Filter | None, by: Weight
) -> Markup:
    """A review that is listed for an aspect shows its words on it; any other, the model's reasons."""
    if why and why.hazards:
        hazards = find_hazards(text).items()
        return marked(text, (Mark(*span, "negative") for hazard, span in hazards if hazard in why.hazards))
    if why and (why.issue or why.complains):
        complaints = [
            each for each in find_complaints(text, opinions, sentiment) if why.issue in (None, each.issue)
        ]
        if complaints or why.issue:
            return marked(text, (Mark(each.start, each.end, "negative") for each in complaints))
    if why and (why.aspect or why.polarity):
        wanted = (
            Mark(each.start, each.end, each.polarity)
            for each in opinions
            if why.aspect in (None, each.aspect) and why.polarity in (None, each.polarity)
        )
        return marked(text, wanted)
    spans = _spans(text, models.classifier(*session.acting()).version)
    return explained(text, spans, by, over=found(text, " ".join([why.search, *why.keywords])) if why else ())


def facts(item: Item) -> Markup:
    """Stars, date, product and SKU."""
    parts = [Markup("<span>{}</span>").format(fact) for fact in (item.product, item.sku) if fact]
    if item.time:
        parts.insert(0, Markup("<time>{:%Y-%m-%d}</time>").format(item.time))
    if item.rating:
        stars = Markup('<span class="gd-stars" role="img" aria-label="{}/5">{}<i>{}</i></span>')
        parts.insert(0, stars.format(item.rating, "★" * item.rating, "★" * (5 - item.rating)))
    return Markup('<p class="gd-meta">{}</p>').format(Markup().join(parts)) if parts else Markup()


def review_markup(item: Item, why: Filter | None = None, by: Weight = "contribution") -> Markup:
    """Everything that the shopper gave. `why` is the filter that found the review."""
    body = facts(item)
    sentiments = _sentiments(item)
    if item.placeholder:
        body += Markup('<p class="gd-text gd-faint">{}</p>').format(item.text)
    elif item.text:
        body += Markup('<p class="gd-text">{}</p>').format(
            _highlighted(item.text, item.opinions, sentiments[0], why, by)
        )
    if item.follow_up:
        tone = item.follow_up_label or "muted"
        name = t("reviews.follow_up") + (f" · {t(f'common.label.{tone}')}" if item.follow_up_label else "")
        text = _highlighted(item.follow_up, item.follow_up_opinions, sentiments[1], why, by)
        body += Markup('<p class="gd-quote gd-{}">{} {}</p>').format(tone, ui.badge(name, tone), text)
    return Markup('<article class="gd-review">{}</article>').format(body)


def aspect_badges(opinions: Iterable[Sequence[str]]) -> Markup:
    """Each opinion is an aspect and a polarity."""
    return Markup(" ").join(
        ui.badge(f"{t(f'common.aspect.{aspect}')} {_SIGNS[side]}", side) for aspect, side in opinions
    )


def _verdict(item: Item) -> Markup:
    """Who gave the label, and the aspects that the review speaks of."""
    if item.placeholder:
        source = t("reviews.source.placeholder")
    elif item.corrected and item.predicted not in (None, item.label):
        source = t("reviews.source.corrected", label=t(f"common.label.{item.predicted}"))
    elif item.corrected:
        source = t("reviews.source.confirmed")
    elif item.confidence is not None:
        source = t("reviews.source.model", confidence=ui.sureness(item.confidence))
    else:
        source = t("reviews.source.waiting") if item.text else ""
    spoken_of = dict.fromkeys(
        (each.aspect, each.polarity) for each in item.opinions + item.follow_up_opinions
    )
    return Markup('<p class="gd-meta gd-chips">{}<span>{}</span></p>').format(
        aspect_badges(spoken_of), source
    )


@errors.callback
def _relabel(item_id: int, label: str | None, then: Callable[[], None]) -> None:
    """With no label, takes back this user's last one."""
    if label is None:
        labels.undo_label(*session.acting(), item_id)
    else:
        labels.record_label(*session.acting(), item_id, label)
    then()


def _label_buttons(item: Item, key: str, then: Callable[[], None]) -> None:
    # Buttons hold no state of their own, so what they show is always what the store holds.
    for label in SENTIMENTS[::-1]:
        chosen = label == item.label
        st.button(
            t(f"common.label.{label}"),
            key=f"gd-label-{label}-{key}",
            icon=":material/check:" if chosen else None,
            type="primary" if chosen else "secondary",
            size="small",
            on_click=_relabel,
            args=(item.id, label, then),
        )


def _toggle_editor(key: str, then: Callable[[], None]) -> None:
    st.session_state[_EDITING] = None if st.session_state.get(_EDITING) == key else key
    then()


def _opinions(item: Item, key: str, then: Callable[[], None]) -> None:
    def save(opinions: tuple[Opinion, ...], follow_up_opinions: tuple[Opinion, ...]) -> None:
        labels.record_opinions(*session.acting(), item.id, opinions, follow_up_opinions)
        _toggle_editor(key, then)

    @errors.callback
    def undo() -> None:
        labels.undo_label(*session.acting(), item.id, opinions=True)
        _toggle_editor(key, then)

    # Saved opinions replace all the review's issues, so the form must start from all of them.
    first, later = _sentiments(item)
    whole = replace(
        item,
        opinions=with_plain_complaints(item.text, item.opinions, first),
        follow_up_opinions=with_plain_complaints(item.follow_up or "", item.follow_up_opinions, later),
    )
    opinion_editor(whole, key, save)
    if item.opinions_source != "model":
        st.button(
            t("opinions.undo"),
            key=f"undo-opinions-{key}",
            type="tertiary",
            icon=":material/undo:",
            on_click=undo,
        )


def review_card(
    item: Item,
    key: str,
    why: Filter | None = None,
    by: Weight = "contribution",
    on_change: Callable[[], None] = lambda: None,
) -> None:
    key = f"{key}-{item.id}"
    review = review_markup(item, why, by)  # first, so that a model which fails leaves no empty card
    with st.container(border=True, gap="xsmall", key=f"gd-card-{key}"):
        ui.html(review)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            ui.html(_verdict(item))
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", width="content"):
                if item.corrected:
                    st.button(
                        t("reviews.undo"),
                        key=f"undo-{key}",
                        type="tertiary",
                        icon=":material/undo:",
                        size="small",
                        on_click=_relabel,
                        args=(item.id, None, on_change),
                    )
                if item.follow_up or not item.placeholder:
                    st.button(
                        t("opinions.edit"),
                        key=f"gd-edit-{key}",
                        type="tertiary",
                        icon=":material/edit:",
                        size="small",
                        on_click=_toggle_editor,
                        args=(key, on_change),
                    )
                if item.text and not item.placeholder:
                    _label_buttons(item, key, on_change)
        if st.session_state.get(_EDITING) == key:
            _opinions(item, key, on_change)
