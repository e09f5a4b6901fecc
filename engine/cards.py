"""What a model says about itself. Reading a card loads no torch."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import NotFoundError, UserError
from engine.labels import Task

FORMAT_VERSION = 1
META_FILE = "model.json"
WEIGHTS_FILE = "model.safetensors"
SHIPPED_FOLDER = Path(__file__).parent / "weights"
SHIPPED: dict[str, Task] = {
    "default": "sentiment",
    "agrimfln": "sentiment",
    "sac-bilstm": "sentiment",
    "stance": "stance",
    "target-fusion": "stance",
    "opinions": "opinions",
}


@dataclass(frozen=True)
class ModelCard:
    """`data` names each training set with its licence; `metrics` maps a data set to its figures."""

    name: str
    task: Task
    architecture: str
    labels: tuple[str, ...]
    seed: int = 0
    data: tuple[str, ...] = ()
    metrics: dict[str, dict[str, float]] = field(default_factory=dict)
    version: str = ""  # a digest of the stored weights and vocabulary, set by saving


def damaged(where: object, cause: Exception) -> UserError:
    return UserError(
        f"The model {where} is damaged ({cause}). Put another in use on the Models page, or with "
        "`guandian models --promote`. Reinstalling Guandian mends a shipped one.",
        f"模型 {where} 已损坏。请在“模型一览”页面或用 guandian models --promote 改用其他模型。"
        "自带的模型可通过重新安装观点来修复。",
    )


def parse_meta(meta: str | bytes, where: object = "") -> tuple[ModelCard, dict[str, Any]]:
    """The card, and the whole of the JSON that holds it."""
    try:
        fields = json.loads(meta)
        if fields["format"] > FORMAT_VERSION:
            raise UserError(
                f"The model {where} was saved by a newer Guandian. Upgrade to use it.",
                f"模型 {where} 由更新版本的观点保存，请先升级。",
            )
        card = fields["card"]
        return ModelCard(**card | {"labels": tuple(card["labels"]), "data": tuple(card["data"])}), fields
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(where, error) from error


def read_model_file(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise NotFoundError(
            f"{folder} holds no model: {name} is missing.", f"{folder} 中没有模型：缺少 {name}。"
        ) from error


def shipped_folder(name: str) -> Path:
    if name not in SHIPPED:
        names = ", ".join(SHIPPED)
        raise NotFoundError(
            f"There is no model named {name}. Choose one of: {names}.",
            f"没有名为 {name} 的模型。可选：{names}。",
        )
    return SHIPPED_FOLDER / name


def shipped_card(name: str) -> ModelCard:
    return parse_meta(read_model_file(shipped_folder(name), META_FILE), name)[0]
