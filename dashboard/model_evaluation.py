"""A model against the user's labels, with a confusion matrix whose cells open their texts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.drill import open_reviews
from dashboard.highlight import explained
from dashboard.model_names import label_name, model_name
from dashboard.model_training import labelled_upload
from dashboard.strings import t
from engine.evaluation import Answer
from guandian.services import datasets, evaluating, scoring
from guandian.services.evaluating import Measurement
from guandian.services.items import Filter
from guandian.services.models import ModelVersion

_RESULT = "models-evaluation"
_PAGE_SIZE = 10


class _Result(NamedTuple):
    model: ModelVersion
    source: str
    dataset_id: int | None
    measurement: Measurement


def evaluation_form(known: Sequence[ModelVersion]) -> None:
    choices = {each.key: each for each in known if each.task != "opinions"}
    with ui.panel(t("models.evaluate.title"), t("models.evaluate.note")):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model = choices[
                st.selectbox(
                    t("models.evaluate.model"),
                    sorted(choices, key=lambda key: (choices[key].task, not choices[key].active)),
                    format_func=lambda key: (
                        f"{t(f'models.task.{choices[key].task}')} · {model_name(choices[key])}"
                    ),
                    key="evaluate-model",
                    width=380,
                )
            ]
            sources = {name: t(f"models.evaluate.from.{name}") for name in ("file", "dataset")}
            source = ui.switch(
                t("models.evaluate.source"), sources, "evaluate-source", label_visibility="visible"
            )
        with errors.shown():
            (_from_file if source == "file" else _from_dataset)(model)
    if result := st.session_state.get(_RESULT):
        _show(result)


def _run_button(ready: bool) -> bool:
    clicked = st.button(t("models.evaluate.run"), type="primary", disabled=not ready, icon=":material/rule:")
    if clicked:
        st.session_state.pop(_RESULT, None)
    return clicked


def _from_file(model: ModelVersion) -> None:
    files = labelled_upload(model.task, "evaluate-file", several=False)
    if _run_button(bool(files)):
        with st.spinner(t("models.evaluate.running")):
            measurement = evaluating.evaluate_file(*session.acting(), files[0], model.key)
        st.session_state[_RESULT] = _Result(model, files[0].name, None, measurement)


def _from_dataset(model: ModelVersion) -> None:
    names = {each.id: each.name for each in session.cached(datasets.list_datasets) if each.task == model.task}
    if not names:
        ui.notice(t("models.evaluate.no_dataset"))
        return
    chosen = st.selectbox(t("filters.dataset"), names, format_func=names.__getitem__, width=380)
    ui.caption(t("models.evaluate.dataset_note"))
    if _run_button(True):
        with st.spinner(t("models.evaluate.running")):
            measurement = evaluating.evaluate_dataset(*session.acting(), chosen, model.key)
        st.session_state[_RESULT] = _Result(model, names[chosen], chosen, measurement)


def _show(result: _Result) -> None:
    evaluation, available = result.measurement.evaluation, result.measurement.available
    notes = [t("models.evaluate.measured", n=len(evaluation.answers), name=result.source)]
    if available > evaluating.MOST_EXAMPLES:
        notes.append(t("models.evaluate.sampled", n=available))
    if evaluation.left_out:
        notes.append(t("models.evaluate.left_out", n=evaluation.left_out))
    with ui.panel(model_name(result.model), " ".join(notes), key="evaluation"):
        of = label_name(evaluation.labels[1]) if len(evaluation.labels) == 2 else t("models.evaluate.mean")
        ui.stats(
            [
                ui.Stat(t(f"models.figure.{name}"), f"{value:.1%}", "" if name == "accuracy" else of)
                for name, value in evaluation.scores._asdict().items()
            ]
        )
        ui.caption(t("models.evaluate.matrix_note"))
        _matrix(result)


def _matrix(result: _Result) -> None:
    """Its cells are buttons, so that a keyboard reaches them too."""
    evaluation = result.measurement.evaluation
    head = Markup('<p class="gd-axis">{}</p>').format
    with st.container(key="gd-matrix", gap="xsmall", width=640):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for title in [
                "",
                *(t("models.evaluate.predicted", label=label_name(each)) for each in evaluation.labels),
            ]:
                ui.html(head(title))
        for label, counts in zip(evaluation.labels, evaluation.confusion, strict=True):
            with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="center"):
                ui.html(head(t("models.evaluate.labelled", label=label_name(label))))
                for predicted, count in zip(evaluation.labels, counts, strict=True):
                    share = count / max(1, sum(counts))
                    tone = f"{'right' if label == predicted else 'wrong'}-{math.ceil(3 * share)}"
                    st.button(
                        f"**{count:,}**  \n{share:.0%}",
                        key=f"gd-cell-{tone}-{label}-{predicted}",
                        disabled=not count,
                        width="stretch",
                        on_click=_open_cell,
                        args=(result, label, predicted),
                    )


@errors.callback
def _open_cell(result: _Result, label: str, predicted: str) -> None:
    answers = result.measurement.evaluation.cell(label, predicted)
    title = t("models.evaluate.cell", label=label_name(label), predicted=label_name(predicted))
    if result.dataset_id and result.model.task == "sentiment":
        item_ids = tuple(result.measurement.item_ids[each.place] for each in answers)
        open_reviews(title, Filter((result.dataset_id,), ids=item_ids))
        return

    @st.dialog(ui.md(title), width=820, position="right")
    def drawer() -> None:
        ui.caption(t("models.evaluate.cell_note", n=len(answers)))
        with ui.paged(len(answers), _PAGE_SIZE, f"cell-page-{id(result)}-{label}-{predicted}") as page:
            ui.html(Markup().join(_answer(each, result.model) for each in answers[page]))

    drawer()


def _answer(answer: Answer, model: ModelVersion) -> Markup:
    spans = scoring.explain_text(*session.acting(), answer.text, answer.target, model.key).highlights
    return Markup(
        '<div class="gd-answer"><p class="gd-text">{}</p><p class="gd-meta">{}<span>{}</span></p></div>'
    ).format(
        explained(answer.text, spans),
        ui.badge(answer.target, "accent") if answer.target else "",
        t("try_it.sure", confidence=ui.sureness(answer.confidence)),
    )
