"""Makes the opinion tagger: fine-tuned encoders tag many reviews, and a BiLSTM learns from them."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from engine.batching import Sequences
from engine.cards import ModelCard
from engine.fitting import fit
from engine.metrics import opinion_scores
from engine.networks.base import Schedule
from engine.networks.pretrained import start_from
from engine.networks.tagger import Tagger, TaggerConfig
from engine.opinions import TAGS, OpinionExample, OpinionTagger, opinion_lesson
from engine.text import lengths, split_key
from recipes import corpora
from recipes.sentiment.rewriting import Rewriter
from recipes.teaching import arguments, credit_and_save, each_epoch, quickly, say

_CARD = ModelCard("opinions", "opinions", "tagger", TAGS)


def choose_threshold(tagger: OpinionTagger, dev: Sequence[OpinionExample]) -> None:
    config, results = tagger.network.config, {}
    for threshold in np.arange(0.3, 0.66, 0.05).round(2).tolist():
        tagger.network.config = replace(config, threshold=threshold)
        found = tagger.find([each.text for each in dev])
        results[threshold] = opinion_scores(
            [each.opinions for each in dev], found, corpora.JD_AGRI_ASPECTS
        ).f1
    tagger.network.config = replace(config, threshold=max(results, key=results.__getitem__))
    say("F1 on jd_agri's dev split by threshold", {key: round(f1, 3) for key, f1 in results.items()})


def transfer_texts(options: Namespace, labelled: Sequence[str]) -> list[str]:
    jd = corpora.jd_rated(options.data, "train")
    texts = [each.text for row, each in enumerate(jd) if each.label != "positive" or row % 3 == 0]
    texts += [
        each.text for each in corpora.shopping(options.data, "train") + corpora.invented_sentiment("train")
    ]
    rewriter = Rewriter(labelled, seed=3)
    texts += [rewrite() for rewrite in (rewriter.reworded, rewriter.spliced) for _ in range(50_000)]
    return [text[:200] for text in [*labelled, *labelled, *texts] if text]


def main(options: Namespace) -> None:
    held_out = corpora.held_out_keys(options.data)
    examples = corpora.opinions(options.data, "jd_agri", "train") * 2 + corpora.invented_opinions("train") * 2
    examples += corpora.opinions(options.data, "zhijiang2019", "train")
    examples = [each for each in examples if split_key(each.text) not in held_out]
    dev = corpora.opinions(options.data, "jd_agri", "dev")
    texts = transfer_texts(options, [each.text for each in examples])
    texts = [text for text in texts if split_key(text) not in held_out]
    answers = []
    for seed in range(options.teachers):
        torch.manual_seed(seed)
        teacher = OpinionTagger(_CARD, start_from(options.encoder, Tagger, len(TAGS)))
        schedule = Schedule(epochs=3, batch_size=96, learning_rate=8e-5, weight_decay=0.01, seed=seed)
        fit(teacher.network, opinion_lesson(teacher.network, examples), schedule, None, each_epoch("teacher"))
        with quickly():
            choose_threshold(teacher, dev)
            answers.append(teacher.tag_probabilities(texts).values / options.teachers)
    config = TaggerConfig()
    student = Tagger(config, Tagger.learn_vocabularies(config, texts), len(TAGS))
    answer = Sequences(sum(answers[1:], answers[0]), lengths(texts))
    lesson = student.encode(texts, None).including(answer=answer, weight=torch.ones(len(texts)))
    fit(
        student,
        lesson,
        Schedule(8, batch_size=512, learning_rate=6e-3, weight_decay=0.03),
        None,
        each_epoch("student"),
    )
    tagger = OpinionTagger(_CARD, student)
    choose_threshold(tagger, dev)
    credit_and_save(
        tagger, ("jd_agri", "zhijiang2019", "jd_rated", "shopping", "invented"), options.out / "opinions"
    )


if __name__ == "__main__":
    main(arguments(__doc__).parse_args())
