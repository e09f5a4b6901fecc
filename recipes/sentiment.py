"""Makes the default sentiment model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from engine.classifier import Classifier, Example
from engine.networks.base import Schedule
from engine.text import split_key
from engine.training import train, train_further
from recipes import corpora, mixed
from recipes.making import credit_and_save, each_epoch, labelled_by, options, start_characters

# Log-odds for a feeling at each degree. Stars cannot teach these, since 生气 and 非常生气 both get one.
_DEGREES = {"有点": 1.5, "": 2.5, "很": 3.8, "十分": 5.2, "特别": 5.4, "非常": 5.4, "极其": 6.0}
# Added to the logits. Most training weight lies on a set with no neutral class; dev chose these.
_LEAN = {"negative": 0.0, "neutral": 0.4, "positive": 0.2}
_MARKED = ("jd_agri", "zhijiang2019")
_JOINED = 12_000
_REHEARSED = 80  # characters; longer reviews are seldom read closely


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
    invented = corpora.invented_sentiment("train") * 6 + feelings() * 8
    held_out = corpora.held_out_keys(data)
    marked = [each for name in _MARKED for each in corpora.opinions(data, name, "train")]
    marked = [each for each in marked if split_key(each.text) not in held_out]
    marked += corpora.invented_opinions("train")
    both_sides = mixed.joined(marked, _JOINED) + mixed.as_written(marked)
    weighted = ((corpora.shopping(data, "train"), 1.6), (jd, 0.65), (invented, 0.5), (both_sides, 0.8))
    found = [each._replace(weight=weight) for source, weight in weighted for each in source]
    return [example for example in found if split_key(example.text) not in held_out]


def dev(data: Path) -> list[Example]:
    """jd_rated's is thinned out, so that it does not outvote the others."""
    return (
        corpora.shopping(data, "dev") + corpora.jd_rated(data, "dev")[::3] + corpora.invented_sentiment("dev")
    )


def finished(model: Classifier, taught: Sequence[Example], held: Sequence[Example]) -> Classifier:
    """One more pass for the close reading, over degrees and mixed reviews, which plain labels blur."""
    graded = feelings()
    known = {each.text for each in graded}
    plain = [each.text for each in taught if each.teacher is None][::8]
    texts = [text for text in plain if text not in known and len(text) < _REHEARSED]
    rehearsed = labelled_by(model, texts)
    both_sides = [each for each in taught if each.teacher is not None and each.text not in known][::4]
    model.network.requires_grad_(False).get_submodule("close").requires_grad_(True)
    return train_further(model, rehearsed + both_sides + graded * 30, held, Schedule(1, 64, 8e-4))


if __name__ == "__main__":
    given = options(__doc__)
    taught, held = examples(given.data), dev(given.data)
    model = train(
        "default",
        taught,
        held,
        schedule=Schedule(epochs=4, batch_size=96, learning_rate=4e-3, weight_decay=0.05),
        start=start_characters,
        on_progress=each_epoch("default"),
        checkpoint=given.out / "default.checkpoint",
    )
    model.network.get_parameter("glance.direct.bias").data += torch.tensor(list(_LEAN.values()))
    model = finished(model, taught, held)
    credit_and_save(model, ("shopping", "jd_rated", *_MARKED, "invented", "bert"), given.out / "default")
