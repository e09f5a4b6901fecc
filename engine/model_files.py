"""A model at rest: JSON for its card, config and vocabulary, and safetensors for its weights."""

import hashlib
import json
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from engine import cards, vocabulary
from engine.classifier import Classifier
from engine.errors import UserError
from engine.networks import network_class
from engine.networks.base import Network, best_device
from engine.opinions import OpinionTagger

Model = Classifier | OpinionTagger
_SCALE = ".scale"


class ModelFiles(NamedTuple):
    meta: str
    weights: bytes


def _compress(network: Network) -> dict[str, Tensor]:
    """Embeddings in 8 bits with a scale a row, and all else in half precision."""
    stored = {name: value.detach().cpu().half().contiguous() for name, value in network.state_dict().items()}
    for name, module in network.named_modules():
        if isinstance(module, nn.Embedding | nn.EmbeddingBag):
            table = module.weight.detach().cpu()
            scale = (table.abs().amax(dim=1, keepdim=True) / 127).clamp(min=1e-7).half()
            stored[f"{name}.weight"] = (table / scale).round().clamp(-127, 127).to(torch.int8)
            stored[f"{name}.weight{_SCALE}"] = scale
    return stored


def _expand(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: value.float() * stored.get(name + _SCALE, 1)
        for name, value in stored.items()
        if not name.endswith(_SCALE)
    }


def _digest(parts: dict[str, object], weights: bytes) -> str:
    described = json.dumps([parts["config"], parts["vocabularies"]], sort_keys=True)
    return hashlib.sha256(described.encode() + weights).hexdigest()[:16]


def pack(model: Model) -> ModelFiles:
    """Packing rounds the weights, so measure and serve `unpack(pack(model))`, which has a version."""
    weights = safetensors.torch.save(_compress(model.network))
    parts: dict[str, object] = {
        "config": asdict(model.network.config),
        "vocabularies": {name: vocabulary.to_json(each) for name, each in model.network.vocabularies.items()},
    }
    card = replace(model.card, version=_digest(parts, weights))
    meta = {"format": cards.FORMAT_VERSION, "card": asdict(card), **parts}
    return ModelFiles(json.dumps(meta, ensure_ascii=False), weights)


def unpack(files: ModelFiles, where: object = "") -> Model:
    card, parts = cards.parse_meta(files.meta, where)
    kind = network_class(card.architecture)
    try:
        if _digest(parts, files.weights) != card.version:
            raise ValueError("checksum")
        vocabularies = {name: vocabulary.from_json(each) for name, each in parts["vocabularies"].items()}
        network = kind(kind.Config(**parts["config"]), vocabularies, len(card.labels))
        network.load_state_dict(_expand(safetensors.torch.load(files.weights)))
    except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise cards.damaged(where or card.name, error) from error
    network.to(best_device()).eval()
    return OpinionTagger(card, network) if card.task == "opinions" else Classifier(card, network)


def save(model: Model, folder: Path) -> None:
    """Both files are written in full before either replaces a model that is already there."""
    files = pack(model)
    folder.mkdir(parents=True, exist_ok=True)
    contents = {cards.WEIGHTS_FILE: files.weights, cards.META_FILE: files.meta.encode()}
    for name, content in contents.items():
        (folder / f"{name}.new").write_bytes(content)
    for name in contents:
        (folder / f"{name}.new").replace(folder / name)


def load(folder: Path) -> Model:
    meta = cards.read_model_file(folder, cards.META_FILE).decode(errors="replace")
    return unpack(ModelFiles(meta, cards.read_model_file(folder, cards.WEIGHTS_FILE)), folder)


def as_classifier(model: Model) -> Classifier:
    if not isinstance(model, Classifier):
        raise UserError(
            f"The model {model.card.name} finds opinions. Choose a sentiment or stance model.",
            f"模型 {model.card.name} 用于抽取观点。请选择情感或立场模型。",
        )
    return model


def as_tagger(model: Model) -> OpinionTagger:
    if not isinstance(model, OpinionTagger):
        raise UserError(
            f"The model {model.card.name} does not find opinions.", f"模型 {model.card.name} 不能抽取观点。"
        )
    return model


@cache
def shipped(name: str) -> Classifier:
    return as_classifier(load(cards.shipped_folder(name)))


@cache
def shipped_tagger() -> OpinionTagger:
    return as_tagger(load(cards.shipped_folder("opinions")))
