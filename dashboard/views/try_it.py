"""Try it: one text, each model's verdict on it, and why."""

import streamlit as st
from markupsafe import Markup

from dashboard import charts, session, ui
from dashboard.highlight import Weight, explained
from dashboard.model_charts import MOST_TOKENS, attention_heat_map, chances_bar
from dashboard.model_names import label_name, model_name
from dashboard.strings import say, t
from engine.explanation import AttentionMap, Explanation
from guandian.services import trying
from guandian.services.trying import Reading, Trial

_TEXT, _TARGET = "try-text", "try-target"
_EXAMPLES = {
    "contrast": ("物流很快，包装也好，就是果子太小，还有两个是烂的。", ""),
    "negation": ("本来担心不新鲜，结果一个坏的都没有，不买真后悔。", ""),
    "stance": ("依法打击制售假种子的行为，鼓励农民选用优良品种。", "优良品种"),
}
_DECIDING_WORDS = 3
_WORTH_NAMING = 0.1  # of the heaviest word's contribution
_SURE_ENOUGH = 0.6


def render() -> None:
    ui.header(t("nav.try_it"), t("try_it.lead"))
    text, target = _form()
    if not text.strip():
        ui.empty(t("try_it.empty.title"), t("try_it.empty.hint"), "edit_note")
        return
    with st.spinner(t("try_it.reading")):
        trial = session.cached(trying.try_text, text, target.strip() or None)
    if not trial.readings:
        ui.empty(t("try_it.not_judged.title"), t("try_it.not_judged.hint"), "translate")
        return
    for failure in trial.failures:
        ui.notice(say(failure), "error")
    _verdict(text, trial)
    _side_by_side(text, trial.readings)
    _heat_maps(text, trial.readings)


def _form() -> tuple[str, str]:
    with st.form("try"):
        text = st.text_area(t("try_it.text"), key=_TEXT, placeholder=t("try_it.text_hint"), height=90)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            target = st.text_input(
                t("try_it.target"), key=_TARGET, placeholder=t("try_it.target_hint"), width=340
            )
            st.form_submit_button(t("try_it.run"), type="primary", icon=":material/play_arrow:")
            examples = st.container(horizontal=True, horizontal_alignment="right", width=300)
            for name, example in _EXAMPLES.items():
                filled = dict(zip((_TEXT, _TARGET), example, strict=True))
                label = t(f"try_it.example.{name}")
                examples.form_submit_button(
                    label, type="tertiary", on_click=st.session_state.update, args=(filled,)
                )
    return text, target


def _sureness(explanation: Explanation) -> str:
    return t("try_it.sure", confidence=ui.sureness(explanation.confidence))


def _deciding_words(text: str, explanation: Explanation) -> Markup:
    against, *_, in_favour = explanation.probabilities
    least = _WORTH_NAMING * max(abs(span.contribution) for span in explanation.spans)
    lines = []
    for side, sign in ((in_favour, 1), (against, -1)):
        pushing = (span for span in explanation.spans if sign * span.contribution > least)
        ranked = (
            text[span.start : span.end] for span in sorted(pushing, key=lambda s: -sign * s.contribution)
        )
        if words := [word for word in dict.fromkeys(ranked) if word.isalnum()][:_DECIDING_WORDS]:
            lines.append(
                _badges(t("try_it.towards", label=label_name(side)), [(word, side) for word in words])
            )
    return Markup().join(lines)


def _badges(title: str, badges: list[tuple[str, str]]) -> Markup:
    shown = Markup().join(ui.badge(*each) for each in badges)
    return Markup('<p class="gd-meta gd-chips gd-reason"><span>{}</span>{}</p>').format(title, shown)


def _verdict(text: str, trial: Trial) -> None:
    model, explanation = trial.readings[0]
    verdict, reasons = st.columns([1, 2])
    with verdict, ui.panel(t("try_it.verdict"), model_name(model), key="try-verdict"):
        headline = Markup('<p class="gd-verdict gd-{}"><b>{}</b>{}</p>')
        ui.html(headline.format(explanation.label, label_name(explanation.label), _sureness(explanation)))
        chances = [(label, label_name(label), chance) for label, chance in explanation.probabilities.items()]
        charts.show(chances_bar(chances), "try-chances")
        if explanation.confidence < _SURE_ENOUGH:
            ui.caption(t("try_it.unsure"))
    with reasons, ui.panel(t("try_it.why"), t("try_it.why_note"), key="try-why"):
        ui.html(Markup('<p class="gd-text gd-tried">{}</p>').format(explained(text, explanation.highlights)))
        opinions = [
            (f"{t(f'common.aspect.{each.aspect}')} · {label_name(each.polarity)}", each.polarity)
            for each in trial.opinions
        ]
        aspects = _badges(t("try_it.aspects"), list(dict.fromkeys(opinions))) if opinions else ""
        ui.html(_deciding_words(text, explanation) + aspects)


def _side_by_side(text: str, readings: tuple[Reading, ...]) -> None:
    with ui.panel(t("try_it.compare"), t("try_it.compare_note"), key="try-compare"):
        by: Weight = st.segmented_control(
            t("reviews.highlight"),
            ("contribution", "attention"),
            default="contribution",
            required=True,
            format_func=lambda weight: t(f"reviews.weight.{weight}"),
            key="try-by",
            label_visibility="collapsed",
        )
        card = Markup(
            '<div><h3>{}</h3><p class="gd-meta gd-chips">{}<span>{}</span></p><p class="gd-text">{}</p></div>'
        )
        cards = (
            card.format(
                model_name(model),
                ui.badge(label_name(explanation.label), explanation.label),
                _sureness(explanation),
                explained(text, explanation.highlights, by),
            )
            for model, explanation in readings
        )
        ui.html(Markup('<div class="gd-readings">{}</div>').format(Markup().join(cards)))


def _map_name(attention: AttentionMap) -> str:
    kind, _, number = attention.name.partition(" ")
    return t(f"try_it.map.{kind}", number=number)


def _heat_maps(text: str, readings: tuple[Reading, ...]) -> None:
    attending = {reading.model.key: reading for reading in readings if reading.explanation.maps}
    if not attending:
        return
    with ui.panel(t("try_it.attention"), t("try_it.attention_note"), key="try-attention"):
        chosen = st.segmented_control(
            t("try_it.attention"),
            list(attending),
            default=max(attending, key=lambda key: len(attending[key].explanation.maps)),
            required=True,
            format_func=lambda key: ui.md(model_name(attending[key].model)),
            key=f"try-maps-{'-'.join(attending)}",
            label_visibility="collapsed",
        )
        # A long text has a map for each passage. The first stands for them.
        maps: dict[str, AttentionMap] = {}
        for each in attending[chosen].explanation.maps:
            maps.setdefault(each.name, each)
        if any(len(each.offsets) > MOST_TOKENS for each in maps.values()):
            ui.caption(t("try_it.cut", n=MOST_TOKENS))
        square = any(len(each.weights) > 1 for each in maps.values())
        with st.grid(2 if square else 1, min_column_width=300):
            for place, each in enumerate(maps.values()):
                with st.container(gap="xxsmall"):
                    ui.html(Markup('<p class="gd-name">{}</p>').format(_map_name(each)))
                    charts.show(attention_heat_map(text, each), f"try-map-{place}")
