"""The texts from which the default model learns."""

import re
from pathlib import Path

import numpy as np

from engine.classifier import Example
from engine.text import is_chinese, split_key
from recipes import corpora
from recipes.sentiment.rewriting import Rewriter

# Log-odds for a feeling at each degree. Stars cannot teach these, since 生气 and 非常生气 both get one.
_DEGREES = {"有点": 2.0, "": 3.0, "很": 4.2, "十分": 5.4, "特别": 5.6, "非常": 5.6, "极其": 6.2}


def labelled(data: Path) -> list[Example]:
    held_out = corpora.held_out_keys(data)
    examples = corpora.shopping(data, "train") + corpora.jd_rated(data, "train")
    examples += corpora.invented_sentiment("train") * 3
    return [example for example in examples if split_key(example.text) not in held_out]


def dev(data: Path) -> list[Example]:
    """jd_rated's is thinned out, so that it does not outvote the others."""
    return (
        corpora.shopping(data, "dev") + corpora.jd_rated(data, "dev")[::3] + corpora.invented_sentiment("dev")
    )


def unlabelled(data: Path, size: int) -> list[Example]:
    """Other real texts, and about `size` variations."""
    shopping = [each.text for each in corpora.shopping(data, "train")]
    jd = [
        each.text
        for row, each in enumerate(corpora.jd_rated(data, "train"))
        if each.label != "positive" or row % 3 == 0
    ]
    other = [
        each.text for name in ("jd_agri", "zhijiang2019") for each in corpora.opinions(data, name, "train")
    ]
    other += [each.text for each in corpora.invented_opinions("train")]
    posts = corpora.reviews(data, "weibo_senti_partial", "train")["text"]
    weibo = [re.sub(r"\[.*?\]|@用户:?|http\S+|回复", "", post.split("//")[0])[:60] for post in posts]
    real = Rewriter((shopping * 2 + jd + other)[:: max(1, 200_000 // size)], seed=1)
    hard = Rewriter([each.text for each in corpora.invented_sentiment("train")], seed=2)
    shares = (
        (real.excerpt, 22),
        (real.reworded, 28),
        (real.spliced, 12),
        (real.negated, 10),
        (hard.reworded, 7),
        (lambda: hard.reworded(real), 8),
        (hard.spliced, 7),
        (hard.negated, 2),
        (lambda: hard.spliced(lambda: real.excerpt(1)), 4),
    )
    texts = [rewrite() for rewrite, share in shares for _ in range(size * share // 100)]
    texts = list(dict.fromkeys(texts + (other + weibo)[:size]))
    held_out = corpora.held_out_keys(data)
    return [
        Example(text, "")
        for text, readable in zip(texts, is_chinese(texts), strict=True)
        if readable and split_key(text) not in held_out
    ]


def feelings() -> list[Example]:
    examples = []
    for line in Path(__file__).with_name("feelings.tsv").read_text("utf-8").splitlines()[1:]:
        label, words = line.split("\t")
        for degree, log_odds in _DEGREES.items():
            odds = np.exp([0, log_odds / 3, log_odds])[:: 1 if label == "positive" else -1]
            examples += [
                Example(degree + word, label, teacher=(odds / odds.sum()).tolist()) for word in words.split()
            ]
    return examples
