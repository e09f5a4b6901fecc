"""What models and their answers are called on a page."""

from dashboard.strings import t
from engine.cards import SHIPPED
from guandian.services.models import ModelVersion


def model_name(model: ModelVersion) -> str:
    if model.created_at is None:
        return t(f"models.shipped.{model.key}.name")
    name = model.name
    # A retrained model keeps the name of the one that it started from.
    if name in SHIPPED and "finding" in model.detail:
        name = t("models.retrained", name=t(f"models.shipped.{name}.name"))
    return f"{name} · {model.version[:6]}"


def label_name(label: str) -> str:
    return t(f"common.label.{label}")


def architecture_name(architecture: str) -> str:
    return t(f"models.architecture.{architecture}")
