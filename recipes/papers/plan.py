"""Every run, with the candidates for the shipped models first."""

from typing import Any, NamedTuple

LOOK_UP = "look-up"


class Run(NamedTuple):
    """`settings` are fields of the network's config or of its schedule, or `splices` for each review."""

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
_AGRI_PAPER |= {"epochs": 50, "patience": 3, "fusion": "concatenate"}
_DROPOUTS = {"token_dropout": 0.1, "embedding_dropout": 0.3, "adversarial": 0}
_AGRI_OURS = _DROPOUTS | {"word2vec": True, "embedding_gain": 4, "fusion": "add"}
_AGRI_OURS |= {"learning_rate": 0.001, "epochs": 4}
_LIGHT = {"token_dropout": 0.03, "embedding_dropout": 0.1}
_AGRI_SLOW = {"word2vec": False, "embedding_gain": 1, "fusion": "concatenate", "learning_rate": 0.002}
_AGRI: dict[str, dict[str, Any]] = {
    "ours": _AGRI_OURS,
    "ours, adversarial": _AGRI_OURS | {"adversarial": 0.2},
    "ours, concatenated": _AGRI_OURS | {"fusion": "concatenate"},
    "ours, taught": _AGRI_OURS | {"splices": 8, "epochs": 2},
    "ours, taught longer": _AGRI_OURS | {"splices": 24, "epochs": 2},
    "ours, taught longer, less dropout": _AGRI_OURS | _LIGHT | {"splices": 32, "epochs": 2},
    "dropouts alone": _DROPOUTS | _AGRI_SLOW | {"epochs": 10, "patience": 10},
    "paper": _AGRI_PAPER,
    "paper, stop words kept": _AGRI_PAPER | {"stop_words": "none"},
    "paper, rate 0.001": _AGRI_PAPER | {"learning_rate": 0.001},
}

_SAC_PAPER = _UNAIDED | _STEADY_RATE | {"stop_words": "all", "drop_proper_nouns": True, "hidden": 20}
_SAC_PAPER |= {"learning_rate": 0.002, "epochs": 2, "batch_size": 64}  # the paper's 15 take an hour a run
_ALL_WORDS = {"stop_words": "none", "drop_proper_nouns": False}
_SAC_OURS = _DROPOUTS | {"embedding_gain": 3, "learning_rate": 0.002, "epochs": 3, "batch_size": 64}
_PUSHED = {"adversarial": 0.35, "epochs": 4, "batch_size": 128, "learning_rate": 0.003}
_TAUGHT_WIDE = {"splices": 3, "hidden": 64, "batch_size": 128}
_SAC_ADVERSARIAL = _DROPOUTS | {"embedding_gain": 1, "adversarial": 0.15, "learning_rate": 0.004}
_SAC_ADVERSARIAL |= {"epochs": 8, "patience": 8, "batch_size": 128}
_SAC_BASELINES = (
    "word-cnn",
    "character-cnn",
    "multichannel-cnn",
    "dccnn",
    "bilstm-then-cnn",
    "bilstm-beside-cnn",
)

_FUSION_BASELINES = (LOOK_UP, "majority", "textcnn", "bilstm", "self-attention", "bilstm-attention")
_FUSION_SIZES = {"embedding": 512, "dropout": 0.4, "batch_size": 64, "learning_rate": 0.001, "patience": 2}
_FUSION_SIZES |= _UNAIDED | {"word2vec": True, "epochs": 10}
_ADDED = _FUSION_SIZES | {"fusion": "add"}


def _target_runs(data: str, baselines: tuple[str, ...], **settings: Any) -> list[Run]:
    shared = _FUSION_SIZES | settings
    names = ("target-fusion", *baselines)
    return [Run(data, name, "paper", {} if name in (LOOK_UP, "majority") else shared) for name in names]


def runs() -> list[Run]:
    return [
        Run("shopping", "sac-bilstm", "ours", _SAC_OURS),
        Run("shopping", "sac-bilstm", "ours, adversarial", _SAC_OURS | _PUSHED),
        Run("shopping", "sac-bilstm", "ours, taught, wide", _SAC_OURS | _TAUGHT_WIDE),
        *(Run("fruit", "agrimfln", variant, settings) for variant, settings in _AGRI.items()),
        Run("food-delivery", "sac-bilstm", "adversarial", _SAC_ADVERSARIAL),
        *_target_runs("by-sentence", _FUSION_BASELINES),
        *_target_runs("by-target", _FUSION_BASELINES),
        *(Run(data, "target-fusion", "paper, added", _ADDED) for data in ("by-sentence", "by-target")),
        *(Run("fruit", name, "paper", _AGRI_PAPER) for name in ("lstm", "bilstm", "transformer")),
        *_target_runs("jd-agri", (LOOK_UP, "majority"), epochs=3),
        *_target_runs("asap", (LOOK_UP, "majority"), epochs=2),
        Run("weibo", "sac-bilstm", "paper", _SAC_PAPER | {"epochs": 1}),
        Run("weibo-without-codes", "sac-bilstm", "paper", _SAC_PAPER | {"epochs": 1}),
        *(
            Run(data, name, "paper", _SAC_PAPER)
            for data in ("shopping", "food-delivery")
            for name in ("sac-bilstm", *_SAC_BASELINES)
        ),
        Run("food-delivery", "sac-bilstm", "paper, all words kept", _SAC_PAPER | _ALL_WORDS),
    ]
