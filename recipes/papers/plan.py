"""Every run, with the candidates for the shipped models first."""

from typing import Any, NamedTuple

LOOK_UP = "look-up"


class Run(NamedTuple):
    """`settings` are fields of the network's config or of its schedule."""

    data: str
    architecture: str
    variant: str
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.data}/{self.architecture}/{self.variant}"


SHIPPED_ON = {"agrimfln": "fruit", "sac-bilstm": "shopping"}

_UNAIDED = {"embedding_gain": 1, "token_dropout": 0, "embedding_dropout": 0, "adversarial": 0}
_STEADY_RATE = {"decay": False, "weight_decay": 0}

_AGRI_PAPER = _UNAIDED | _STEADY_RATE | {"word2vec": False, "stop_words": "all", "learning_rate": 0.01}
_AGRI_PAPER |= {"epochs": 50, "patience": 5, "fusion": "concatenate"}
_AGRI_MENDED = _AGRI_PAPER | {"stop_words": "none", "learning_rate": 0.001}
_DROPOUTS = {"token_dropout": 0.1, "embedding_dropout": 0.3, "adversarial": 0}
_AGRI_OURS = _DROPOUTS | {"word2vec": True, "embedding_gain": 4, "fusion": "add"}
_AGRI_OURS |= {"learning_rate": 0.001, "epochs": 4}
_AGRI_SLOW = {"word2vec": False, "embedding_gain": 1, "fusion": "concatenate", "learning_rate": 0.002}
_AGRI: dict[str, dict[str, Any]] = {
    "ours": _AGRI_OURS,
    "ours, adversarial": _AGRI_OURS | {"adversarial": 0.2},
    "ours, concatenated": _AGRI_OURS | {"fusion": "concatenate"},
    "ours, random start": _AGRI_OURS | {"word2vec": False, "embedding_gain": 16},
    "ours, function words dropped": _AGRI_OURS | {"stop_words": "function"},
    "dropouts alone": _DROPOUTS | _AGRI_SLOW | {"epochs": 10, "patience": 10},
    "paper": _AGRI_PAPER,
    "paper, stop words kept": _AGRI_PAPER | {"stop_words": "none"},
    "paper, rate 0.001": _AGRI_PAPER | {"learning_rate": 0.001},
    "paper, stop words kept, rate 0.001": _AGRI_MENDED,
}

_SAC_PAPER = _UNAIDED | _STEADY_RATE | {"stop_words": "all", "drop_proper_nouns": True, "hidden": 20}
_SAC_PAPER |= {"learning_rate": 0.002, "epochs": 15, "patience": 2, "batch_size": 256}
_SAC_OURS = {"token_dropout": 0.1, "embedding_dropout": 0.3, "adversarial": 0.15, "hidden": 20}
_SAC_OURS |= {"learning_rate": 0.004, "epochs": 8, "patience": 8, "batch_size": 256}
_SAC: dict[str, dict[str, Any]] = {
    "ours": _SAC_OURS,
    "ours, 96 units": _SAC_OURS | {"hidden": 96, "learning_rate": 0.003},
    "ours, 96 units, pushed harder": _SAC_OURS | {"hidden": 96, "learning_rate": 0.003, "adversarial": 0.35},
    "ours, not adversarial": _SAC_OURS | {"adversarial": 0, "epochs": 6},
    "ours, short": _DROPOUTS | {"embedding_gain": 3, "learning_rate": 0.002, "epochs": 3, "batch_size": 64},
    "paper": _SAC_PAPER,
    "paper, all words kept": _SAC_PAPER | {"stop_words": "none", "drop_proper_nouns": False},
    "paper, stacked": _SAC_PAPER | {"stacked": True},
}
_SAC_BASELINES = (
    "word-cnn",
    "character-cnn",
    "multichannel-cnn",
    "dccnn",
    "bilstm-then-cnn",
    "bilstm-beside-cnn",
)
_SMALL, _WEIBO = {"batch_size": 128}, {"batch_size": 512, "epochs": 4}

_FUSION_BASELINES = (LOOK_UP, "majority", "textcnn", "bilstm", "self-attention", "bilstm-attention")
_FUSION_SIZES = {"embedding": 512, "dropout": 0.4, "batch_size": 64, "learning_rate": 0.001, "patience": 4}
_FUSION_SIZES |= _UNAIDED | {"word2vec": True, "epochs": 10}


def _target_runs(data: str, baselines: tuple[str, ...], **settings: Any) -> list[Run]:
    shared = _FUSION_SIZES | settings
    return [
        Run(data, "target-fusion", "paper", shared),
        Run(data, "target-fusion", "paper, added", shared | {"fusion": "add"}),
        *(Run(data, name, "paper", {} if name in (LOOK_UP, "majority") else shared) for name in baselines),
    ]


def runs() -> list[Run]:
    shopping = [Run("shopping", "sac-bilstm", variant, settings) for variant, settings in _SAC.items()]
    fruit = [Run("fruit", "agrimfln", variant, settings) for variant, settings in _AGRI.items()]
    return [
        *shopping[:3],
        *fruit[:6],
        Run("food-delivery", "sac-bilstm", "ours", _SAC_OURS | _SMALL),
        Run("food-delivery", "sac-bilstm", "paper", _SAC_PAPER | _SMALL),
        *shopping[3:],
        *fruit[6:],
        Run("weibo", "sac-bilstm", "paper", _SAC_PAPER | _WEIBO),
        Run("weibo-without-codes", "sac-bilstm", "paper", _SAC_PAPER | _WEIBO),
        *(Run("shopping", name, "paper", _SAC_PAPER) for name in _SAC_BASELINES),
        *_target_runs("by-sentence", _FUSION_BASELINES),
        *_target_runs("by-target", _FUSION_BASELINES),
        *(Run("fruit", name, "paper", _AGRI_PAPER) for name in ("lstm", "bilstm", "transformer")),
        *_target_runs("jd-agri", (LOOK_UP, "majority", "bilstm-attention"), batch_size=128, epochs=6),
        *_target_runs("asap", (LOOK_UP, "majority", "bilstm-attention"), epochs=6),
        *(Run("fruit", name, "ours", _AGRI_OURS) for name in ("lstm", "bilstm", "transformer")),
    ]
