"""Makes the default sentiment model."""

from pathlib import Path

import numpy as np
import torch

from engine.classifier import Example
from engine.networks.base import Schedule
from engine.text import split_key
from engine.training import train
from recipes import corpora
from recipes.making import credit_and_save, each_epoch, options, start_characters

# Log-odds for a feeling at each degree. Stars cannot teach these, since 生气 and 非常生气 both get one.
_DEGREES = {"有点": 1.5, "": 2.5, "很": 3.8, "十分": 5.2, "特别": 5.4, "非常": 5.4, "极其": 6.0}
# Added to the logits. Most training weight lies on a set with no neutral class; dev chose these.
_LEAN = {"negative": 0.0, "neutral": 0.4, "positive": 0.2}


def feelings() -> list[Example]:
    examples = []
    for line in (corpora.INVENTED / "feelings.tsv").read_text("utf-8").splitlines()[1:]:
        label, words = line.split("\t")
        for degree, log_odds in _DEGREES.items():
            odds = np.exp([0, log_odds / 3, log_odds])[:: 1 if label == "positive" else -1]
            chances = (odds / odds.sum()).tolist()
            examples += [Example(degree + word, label, teacher=chances) for word in words.split()]
    return examples


def examples(data: Path) -> list[Example]:
    """Three in four of jd_rated's reviews are plain praise, which teaches little, so most are left out."""
    jd = corpora.jd_rated(data, "train")
    jd = [each for row, each in enumerate(jd) if each.label != "positive" or row % 5 < 2]
    # The n-grams count a repeat once, so the invented sentences weigh most with the BiLSTM.
    invented = corpora.invented_sentiment("train") * 4 + feelings() * 8
    weighted = ((corpora.shopping(data, "train"), 1.6), (jd, 0.65), (invented, 0.5))
    found = [each._replace(weight=weight) for source, weight in weighted for each in source]
    held_out = corpora.held_out_keys(data)
    return [example for example in found if split_key(example.text) not in held_out]


def dev(data: Path) -> list[Example]:
    """jd_rated's is thinned out, so that it does not outvote the others."""
    return (
        corpora.shopping(data, "dev") + corpora.jd_rated(data, "dev")[::3] + corpora.invented_sentiment("dev")
    )


if __name__ == "__main__":
    given = options(__doc__)
    model = train(
        "default",
        examples(given.data),
        dev(given.data),
        schedule=Schedule(epochs=4, batch_size=96, learning_rate=4e-3, weight_decay=0.05, keep_best="loss"),
        start=start_characters,
        on_progress=each_epoch("default"),
        checkpoint=given.out / "default.checkpoint",
    )
    model.network.get_parameter("glance.direct.bias").data += torch.tensor(list(_LEAN.values()))
    credit_and_save(model, ("shopping", "jd_rated", "invented", "bert"), given.out / "default")
