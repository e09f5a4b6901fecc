"""guandian explain"""

from typing import Annotated, Any

import typer

from engine.errors import UserError
from engine.explanation import Explanation
from engine.text import is_chinese
from guandian.cli.output import JsonFlag, emit, say, table
from guandian.services.shipped_models import local_classifier, local_model
from guandian.services.verdicts import checked_explanation

_BAR = 12


def command(
    text: Annotated[str, typer.Argument(help="A review, or a sentence of a document.")],
    target: Annotated[
        str | None, typer.Option(help="Find the stance toward this, not the sentiment.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="A shipped name, a stored version or a folder.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the verdict on one text, where the model looked, and how far each word pushed it."""
    # Bytes that are not UTF-8 reach Python as lone surrogates, which cannot be printed.
    text = text.encode(errors="replace").decode()
    if model and target is None and local_model("stance", model).card.task == "stance":
        raise UserError(
            f"The model {model} finds the stance toward a target. Name one with --target.",
            f"模型 {model} 判断的是对某个对象的立场，请用 --target 指定对象。",
        )
    classifier = local_classifier("sentiment" if target is None else "stance", model)
    explanation = checked_explanation(classifier, text, target)
    judged = bool(is_chinese([text])[0])
    if as_json:
        emit([{"model": classifier.card.name, "judged": judged, **_record(text, explanation)}])
    elif judged:
        _show(text, explanation)
    else:
        say("Not judged: the models read Chinese only.")


def _record(text: str, explanation: Explanation) -> dict[str, Any]:
    spans = [span._asdict() | {"text": text[span.start : span.end]} for span in explanation.spans]
    maps = [
        {"name": each.name, "offsets": each.offsets, "weights": each.weights.mean(axis=0).tolist()}
        for each in explanation.maps
    ]
    return vars(explanation) | {"spans": spans, "maps": maps}


def _show(text: str, explanation: Explanation) -> None:
    say(
        f"{explanation.label}, {min(explanation.confidence, 0.99):.0%} sure (score {explanation.score:.3f})\n"
    )
    heaviest = max(abs(span.contribution) for span in explanation.spans) or 1
    table(
        ["Word", "Attention", "Contribution", ""],
        (
            [
                text[start:end],
                f"{attention:4.0%}",
                f"{pushed:+7.2%}",
                ("+" if pushed > 0 else "-") * round(_BAR * abs(pushed) / heaviest),
            ]
            for start, end, attention, pushed in explanation.spans
        ),
    )
