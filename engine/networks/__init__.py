"""The architectures by name. Each is imported when first used, so that listing them loads no torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.errors import NotFoundError
from engine.labels import Task

if TYPE_CHECKING:
    from engine.networks.base import Network

ARCHITECTURES = {
    "default": "cascade.Cascade",
    "reader": "reader.Reader",
    "tagger": "tagger.Tagger",
    "agrimfln": "agrimfln.AgriMFLN",
    "sac-bilstm": "sac_bilstm.SacBiLSTM",
    "target-fusion": "target_fusion.TargetFusion",
    "lstm": "baselines.Lstm",
    "bilstm": "baselines.BiLstm",
    "transformer": "baselines.Transformer",
    "word-cnn": "baselines.WordCnn",
    "character-cnn": "baselines.CharacterCnn",
    "multichannel-cnn": "baselines.MultichannelCnn",
    "dccnn": "baselines.Dccnn",
    "bilstm-then-cnn": "baselines.BiLstmThenCnn",
    "bilstm-beside-cnn": "baselines.BiLstmBesideCnn",
    "textcnn": "baselines.TextCnn",
    "self-attention": "baselines.AttentionAlone",
    "bilstm-attention": "baselines.BiLstmAttention",
    "majority": "baselines.Majority",
}
CLASSIFIERS = tuple(name for name in ARCHITECTURES if name != "tagger")


def network_class(architecture: str) -> type["Network"]:
    if architecture not in ARCHITECTURES:
        names = ", ".join(ARCHITECTURES)
        raise NotFoundError(
            f"There is no architecture named {architecture}. Choose one of: {names}.",
            f"没有名为 {architecture} 的网络结构。可选：{names}。",
        )
    module, name = ARCHITECTURES[architecture].split(".")
    return getattr(import_module(f"{__name__}.{module}"), name)


def architectures_for(task: Task) -> tuple[str, ...]:
    """Those that can learn the task, the usual choice first. Stance needs one that reads the target."""
    if task == "stance":
        return ("reader", "target-fusion")
    return tuple(name for name in CLASSIFIERS if name != "target-fusion")
