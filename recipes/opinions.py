"""Makes the opinion tagger. Two teachers learn the labelled sets and tag other goods' reviews for it."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot

from engine.batching import Sequences
from engine.cards import ModelCard
from engine.classifier import Example
from engine.fitting import fit
from engine.labels import ASPECTS, SENTIMENTS, Opinion
from engine.metrics import opinion_scores
from engine.model_files import shipped
from engine.networks.base import Schedule
from engine.networks.tagger import Tagger, TaggerConfig
from engine.opinions import TAGS, OpinionExample, OpinionTagger, opinion_lesson
from engine.text import lengths, split_key
from engine.vocabulary import Vocabulary
from recipes import corpora
from recipes.making import credit_and_save, options, say, start_characters

_TEACHERS = 2
_LONGEST = 80
_AS_GOOD = 0.005
_RATING_ODDS = {"negative": (1, 1, 0.2), "neutral": (1, 1, 0.7), "positive": (0.2, 1, 1)}
_CLAUSE = re.compile(r"\W*\w+\W*|\W+")  # they cover the text
_BEFORE_DEFECT = ("", "", "", "刚收到，", "才一个星期，", "拆开一看，")
_WITHIN_DEFECT = ("", "", "", "就", "都", "已经", "居然")
_AFTER_DEFECT = {
    "negative": ("", "", "。", "，不会再买", "！"),
    "positive": ("", "", "。", "，还会再买", "！"),
}
# One in so many reviews of each sentiment, for each pass that corrects polarities.
_CORRECTIONS = ({"positive": 7, "neutral": 5, "negative": 3}, {"positive": 8, "neutral": 7, "negative": 2})
_SOURCES = ("jd_agri", "zhijiang2019", "jd_rated", "shopping", "invented", "bert")


def choose_threshold(tagger: OpinionTagger, dev: Sequence[OpinionExample]) -> None:
    config, results = tagger.network.config, {}
    truth = [each.opinions for each in dev]
    for threshold in np.arange(0.3, 0.61, 0.05).round(2).tolist():
        tagger.network.config = replace(config, threshold=threshold)
        found = tagger.find([each.text for each in dev])
        results[threshold] = opinion_scores(truth, found, corpora.JD_AGRI_ASPECTS).f1
    # The lowest that is about as good as the best, since the tagger is less sure of other goods.
    lowest = min(threshold for threshold, f1 in results.items() if f1 > max(results.values()) - _AS_GOOD)
    tagger.network.config = replace(config, threshold=lowest)
    say("F1 on jd_agri's dev split by threshold", {key: round(f1, 3) for key, f1 in results.items()})


def rated(data: Path, held_out: set[str], one_in: dict[str, int]) -> list[Example]:
    """Short reviews with a sentiment but no opinions marked: one in so many of each sentiment."""
    examples = corpora.jd_rated(data, "train") + corpora.shopping(data, "train")
    examples += corpora.invented_sentiment("train")
    chosen = (each for row, each in enumerate(examples) if row % one_in[each.label] == 0)
    return [each for each in chosen if len(each.text) <= _LONGEST and split_key(each.text) not in held_out]


def imitate(tagger: OpinionTagger, texts: Sequence[str], answers: Tensor, schedule: Schedule) -> None:
    """answers: (characters of all the texts, tags)."""
    answer, weight = Sequences(answers, lengths(texts)), torch.ones(len(texts))
    fit(tagger.network, tagger.network.encode(texts, None).including(answer=answer, weight=weight), schedule)


def defects() -> Iterator[OpinionExample]:
    """A fault is a complaint and its absence is praise, though neither holds a word of opinion."""
    draw = random.Random(0)
    for line in (corpora.INVENTED / "defects.tsv").read_text("utf-8").splitlines()[1:]:
        aspect, polarity, parts, faults = line.split("\t")
        for part, fault in product(parts.split(), faults.split()):
            before, words = draw.choice(_BEFORE_DEFECT), part.strip("-") + draw.choice(_WITHIN_DEFECT) + fault
            opinion = Opinion(aspect, polarity, len(before), len(before + words))
            yield OpinionExample(before + words + draw.choice(_AFTER_DEFECT[polarity]), [opinion])


def polarity_odds(reviews: Sequence[Example]) -> Tensor:
    """(characters, polarities): each clause as the sentiment model reads it, weighed by the rating."""
    pairs = [(clause, each.label) for each in reviews for clause in _CLAUSE.findall(each.text)]
    clauses = [clause for clause, _ in pairs]
    odds = shipped("default").predict(clauses).probabilities * [_RATING_ODDS[label] for _, label in pairs]
    odds[:, SENTIMENTS.index("neutral")] = np.sqrt(odds[:, 0] * odds[:, -1])
    return torch.from_numpy(odds.repeat(lengths(clauses), axis=0)).float()


def corrected(tagger: OpinionTagger, reviews: Sequence[Example]) -> Tensor:
    """The tagger's own aspects, with polarities that the sentiment model and the ratings have a say in.

    Alone, the tagger has seen too few complaints, and takes a fault that it does not know for praise.
    """
    answers = tagger.tag_probabilities([each.text for each in reviews]).values.cpu()
    tagged = answers[:, 1:].float().unflatten(1, (len(ASPECTS), len(SENTIMENTS)))
    polarities = (tagged.sum(dim=1) + 1e-6).sqrt() * polarity_odds(reviews)
    polarities /= polarities.sum(dim=1, keepdim=True)
    answers[:, 1:] = (tagged.sum(dim=2, keepdim=True) * polarities.unsqueeze(1)).flatten(1)
    return answers


def correct(tagger: OpinionTagger, examples: Sequence[OpinionExample], reviews: Sequence[Example]) -> None:
    tags = opinion_lesson(tagger.network, examples).sequences("answer").values
    answers = torch.cat([one_hot(tags.long() - 1, len(TAGS)).half(), corrected(tagger, reviews)])
    texts = [each.text for each in examples] + [each.text for each in reviews]
    imitate(tagger, texts, answers, Schedule(1, 96, 2e-3, weight_decay=0.05))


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
    known = [each.text for each in examples]
    # Mostly complaints, which the labelled sets are short of.
    texts = known + [
        each.text for each in rated(data, held_out, {"positive": 12, "neutral": 2, "negative": 2})
    ]
    vocabularies = Tagger.learn_vocabularies(TaggerConfig(), texts)
    answers = []
    for seed in range(_TEACHERS):
        tagger = taught(examples, vocabularies, seed)
        choose_threshold(tagger, dev)
        answers.append(tagger.tag_probabilities(texts).values)
    imitate(tagger, texts, torch.stack(answers).mean(dim=0), Schedule(1, 96, 2e-3, weight_decay=0.05))
    choose_threshold(tagger, dev)
    hard = [each for each in corpora.invented_sentiment("train") if split_key(each.text) not in held_out]
    for one_in in _CORRECTIONS:
        correct(tagger, [*examples, *defects()], rated(data, held_out, one_in) + hard)
        choose_threshold(tagger, dev)
    credit_and_save(tagger, _SOURCES, out / "opinions")


if __name__ == "__main__":
    given = options(__doc__)
    main(given.data, given.out)
