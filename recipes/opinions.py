"""Makes the opinion tagger. Two teachers learn the labelled sets and tag other goods' reviews for it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from engine.batching import Sequences
from engine.cards import ModelCard
from engine.fitting import fit
from engine.metrics import opinion_scores
from engine.networks.base import Schedule
from engine.networks.tagger import Tagger, TaggerConfig
from engine.opinions import TAGS, OpinionExample, OpinionTagger, opinion_lesson
from engine.text import lengths, split_key
from engine.vocabulary import Vocabulary
from recipes import corpora
from recipes.making import credit_and_save, options, say, start_characters

_TEACHERS = 2
_LONGEST = 80
_SOURCES = ("jd_agri", "zhijiang2019", "jd_rated", "shopping", "invented", "bert")


def choose_threshold(tagger: OpinionTagger, dev: Sequence[OpinionExample]) -> None:
    config, results = tagger.network.config, {}
    truth = [each.opinions for each in dev]
    for threshold in np.arange(0.3, 0.61, 0.05).round(2).tolist():
        tagger.network.config = replace(config, threshold=threshold)
        found = tagger.find([each.text for each in dev])
        results[threshold] = opinion_scores(truth, found, corpora.JD_AGRI_ASPECTS).f1
    tagger.network.config = replace(config, threshold=max(results, key=results.__getitem__))
    say("F1 on jd_agri's dev split by threshold", {key: round(f1, 3) for key, f1 in results.items()})


def unlabelled(data: Path) -> list[str]:
    """Mostly complaints, which the labelled sets are short of."""
    examples = (
        corpora.jd_rated(data, "train")
        + corpora.shopping(data, "train")
        + corpora.invented_sentiment("train")
    )
    chosen = (each for row, each in enumerate(examples) if row % (12 if each.label == "positive" else 2) == 0)
    return [each.text for each in chosen if len(each.text) <= _LONGEST]


def taught(
    examples: Sequence[OpinionExample], vocabularies: dict[str, Vocabulary], seed: int
) -> OpinionTagger:
    torch.manual_seed(seed)
    network = Tagger(TaggerConfig(), vocabularies, len(TAGS))
    start_characters(network)
    fit(network, opinion_lesson(network, examples), Schedule(5, 48, 4e-3, weight_decay=0.05, seed=seed))
    return OpinionTagger(ModelCard("opinions", "opinions", "tagger", TAGS, seed), network)


def main(data: Path, out: Path) -> None:
    held_out, dev = corpora.held_out_keys(data), corpora.opinions(data, "jd_agri", "dev")
    examples = (corpora.opinions(data, "jd_agri", "train") + corpora.invented_opinions("train")) * 2
    examples += corpora.opinions(data, "zhijiang2019", "train")
    examples = [each for each in examples if split_key(each.text) not in held_out]
    texts = [each.text for each in examples] + [
        text for text in unlabelled(data) if split_key(text) not in held_out
    ]
    vocabularies = Tagger.learn_vocabularies(TaggerConfig(), texts)
    answers = []
    for seed in range(_TEACHERS):
        tagger = taught(examples, vocabularies, seed)
        choose_threshold(tagger, dev)
        answers.append(tagger.tag_probabilities(texts).values)
    answer = Sequences(torch.stack(answers).mean(dim=0), lengths(texts))
    lesson = tagger.network.encode(texts, None).including(answer=answer, weight=torch.ones(len(texts)))
    fit(tagger.network, lesson, Schedule(2, 96, 2e-3, weight_decay=0.05))
    choose_threshold(tagger, dev)
    credit_and_save(tagger, _SOURCES, out / "opinions")


if __name__ == "__main__":
    given = options(__doc__)
    main(given.data, given.out)
