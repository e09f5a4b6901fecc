"""What the recipes of the shipped models share."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors import safe_open

from engine.classifier import Classifier, Example
from engine.fitting import OnProgress, Progress
from engine.model_files import Model, save
from engine.networks.base import Network
from engine.networks.bodies import RecurrentBody
from recipes.corpora import CREDITS

_ENCODER = "google-bert/bert-base-chinese"
_COMMON_CHARACTERS = 2000
_SPREAD = 0.4
_STARTED = time.monotonic()


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="where to write")
    torch.set_flush_denormal(True)  # tiny gradients otherwise slow a CPU severalfold
    return parser.parse_args()


def say(*parts: object) -> None:
    print(f"{time.monotonic() - _STARTED:5.0f} s", *parts, file=sys.stderr, flush=True)


def each_epoch(name: str) -> OnProgress:
    def report(progress: Progress) -> None:
        if progress.dev:
            say(name, f"epoch {progress.epoch}", f"loss {progress.loss:.4f}", progress.dev)

    return report


def start_characters(network: Network) -> None:
    """Starts the embeddings from the main directions of BERT's, so that like characters begin alike."""
    from huggingface_hub import hf_hub_download

    rows = json.loads(Path(hf_hub_download(_ENCODER, "tokenizer.json")).read_bytes())["model"]["vocab"]
    with safe_open(hf_hub_download(_ENCODER, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    known = {
        number: rows[each] for each, number in network.vocabularies["characters"].ids.items() if each in rows
    }
    vectors = table[list(known.values())]
    vectors -= vectors.mean(dim=0)
    embedding = next(each for each in network.modules() if isinstance(each, RecurrentBody)).embedding
    directions = torch.linalg.svd(vectors[:_COMMON_CHARACTERS], full_matrices=False).Vh
    vectors = vectors @ directions[: embedding.embedding_dim].T
    embedding.weight.data[list(known)] = vectors / vectors.std() * _SPREAD


def labelled_by(teacher: Classifier, texts: Sequence[str]) -> list[Example]:
    said = teacher.predict(texts)
    return [
        Example(text, label, teacher=chances)
        for text, label, chances in zip(texts, said.labels, said.probabilities.tolist(), strict=True)
    ]


def credit_and_save(model: Model, sources: Sequence[str], folder: Path) -> None:
    save(replace(model, card=replace(model.card, data=tuple(CREDITS[each] for each in sources))), folder)
    say("saved", folder)
