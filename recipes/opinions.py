"""Makes the opinion tagger. Two teachers learn the labelled sets and tag other goods' reviews for it."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from engine.batching import Sequences
from engine.cards import ModelCard
from engine.classifier import Example
from engine.fitting import fit
from engine.labels import SENTIMENTS, Opinion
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
_CONTRARY_ODDS = 0.2
_SURE = 0.7
_CLAUSE = re.compile(r"(?<!\w)\w{3,14}(?!\w)")
_BEFORE_DEFECT = ("", "", "", "刚收到，", "才一个星期，", "拆开一看，")
_WITHIN_DEFECT = ("", "", "", "就", "都", "已经", "居然")
_AFTER_DEFECT = ("", "", "。", "，不会再买", "！")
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


def heed_ratings(tagger: OpinionTagger, known: Sequence[str], reviews: Sequence[Example]) -> None:
    """Teaches the tagger to doubt a complaint that it finds in a good review, and praise in a bad one."""
    texts = [*known, *(each.text for each in reviews)]
    contrary = {"positive": "negative", "negative": "positive"}
    polarities = np.array([tag.partition(":")[2] for tag in TAGS])
    doubted = np.array(["-"] * len(known) + [contrary.get(each.label, "-") for each in reviews])
    odds = torch.from_numpy(np.where(doubted[:, None] == polarities, _CONTRARY_ODDS, 1).astype(np.float16))
    answers = tagger.tag_probabilities(texts).values.cpu()
    answers *= odds.repeat_interleave(torch.from_numpy(lengths(texts)), dim=0)
    imitate(
        tagger, texts, answers / answers.sum(dim=1, keepdim=True), Schedule(1, 96, 1e-3, weight_decay=0.05)
    )


def defects() -> Iterator[OpinionExample]:
    """A faulty part is a matter of quality, though it names no aspect."""
    draw = random.Random(0)
    for line in (corpora.INVENTED / "defects.tsv").read_text("utf-8").splitlines()[1:]:
        for part, fault in product(*map(str.split, line.split("\t"))):
            before, words = draw.choice(_BEFORE_DEFECT), part + draw.choice(_WITHIN_DEFECT) + fault
            opinion = Opinion("quality", "negative", len(before), len(before + words))
            yield OpinionExample(before + words + draw.choice(_AFTER_DEFECT), [opinion])


def judged_clauses(tagger: OpinionTagger, reviews: Sequence[Example]) -> list[OpinionExample]:
    """Clauses with the tagger's aspect, and a polarity on which the sentiment model and the stars agree."""
    pairs = {(clause, each.label) for each in reviews for clause in _CLAUSE.findall(each.text)}
    clauses, labels = zip(*sorted(pairs), strict=True)
    verdicts = shipped("default").predict(clauses)
    sure = (
        (np.array(verdicts.labels) == labels)
        & (verdicts.confidence > _SURE)
        & (np.array(labels) != "neutral")
    )
    kept = list(compress(zip(clauses, labels, strict=True), sure))
    found = tagger.find([clause for clause, _ in kept])
    # Those that it has wrong teach most; some that it has right keep the balance.
    return [
        OpinionExample(clause, [opinions[0]._replace(polarity=label)])
        for row, ((clause, label), opinions) in enumerate(zip(kept, found, strict=True))
        if len(opinions) == 1 and (opinions[0].polarity not in (label, "neutral") or row % 6 == 0)
    ]


def finish(tagger: OpinionTagger, examples: Sequence[OpinionExample], data: Path, held_out: set[str]) -> None:
    """One gentle pass that adds defects and polarities. Its own tags on other reviews hold the rest."""
    texts = [each.text for each in rated(data, held_out, dict.fromkeys(SENTIMENTS, 23))]
    clauses = judged_clauses(tagger, rated(data, held_out, {"positive": 3, "neutral": 999, "negative": 1}))
    lesson = [*examples, *defects(), *clauses, *map(OpinionExample, texts, tagger.find(texts))]
    fit(tagger.network, opinion_lesson(tagger.network, lesson), Schedule(1, 64, 8e-4, weight_decay=0.05))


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
    imitate(tagger, texts, torch.stack(answers).mean(dim=0), Schedule(2, 96, 2e-3, weight_decay=0.05))
    choose_threshold(tagger, dev)
    heed_ratings(tagger, known[::2], rated(data, held_out, {"positive": 5, "neutral": 7, "negative": 3}))
    finish(tagger, examples[::2], data, held_out)
    choose_threshold(tagger, dev)
    credit_and_save(tagger, _SOURCES, out / "opinions")


if __name__ == "__main__":
    given = options(__doc__)
    main(given.data, given.out)
