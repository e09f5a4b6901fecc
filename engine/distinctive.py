"""The words that set one group of texts apart from another.

Words are ranked by the z-score of their log-odds ratio under an informative Dirichlet prior (Monroe,
Colaresi and Quinn, "Fightin' Words", 2008), which favours neither common words nor one-offs.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.text import words

# 新鲜 in a complaint is nearly always 不新鲜, so a negation stays with the word after it.
_NEGATIONS = frozenset(("不", "没", "没有", "不太", "不够", "不是", "无", "不会", "不能"))
# jieba's tags for adverbs, pronouns, particles, numbers and the like, which name no problem.
_EMPTY_TAGS = frozenset("cdefhkmopqrtuxy")
_EMPTY_WORDS = frozenset(
    "东西 感觉 知道 觉得 时候 结果 大家 购买 收到 打开 发现 看看 看到 商品 产品 还有 有点 可能 应该 "
    "只能 希望 建议 真是 简直 直接 完全 实在 里面 总体 第一次 没想到 不知道 本来 其他 出来 起来 "
    "根本 购物 要求 是不是 消费者 一点 这样 这么 怎么 什么 而且 居然 竟然".split()
)
_PRIOR_TEXTS = 20
_LEAST_TEXTS = 3
_LEAST_Z = 1.96


class DistinctiveWord(NamedTuple):
    """`inside` and `outside` are the shares of each group's texts that hold the word."""

    word: str
    inside: float
    outside: float


def _terms(text: str) -> Iterator[str]:
    """Words as they were written, so that a search for one finds its texts."""
    negation = None
    for token in words(text):
        if token.text in _NEGATIONS:
            negation = token
            continue
        if token.text.isalpha():
            joined = negation is not None and negation.end == token.start
            yield text[negation.start if negation and joined else token.start : token.end]
        negation = None


def _says_something(term: str) -> bool:
    import rjieba

    tags = [tag for _, tag in rjieba.tag(term, False)]
    if term in _EMPTY_WORDS or term in _NEGATIONS:
        return False
    return tags[0] == "a" if len(term) == 1 else tags[-1][0] not in _EMPTY_TAGS


def _share(word: str, texts: Sequence[str]) -> float:
    return sum(word in text for text in texts) / len(texts)


def _count_terms(texts: Sequence[str]) -> Counter[str]:
    return Counter(term for text in texts for term in set(_terms(text)))


def common_words(groups: Mapping[str, Sequence[str]], most: int = 45) -> dict[str, list[tuple[str, float]]]:
    """Each group's commonest words, with the share of its texts that use each.

    A word is left out of a group if another uses it far more, so that 不错 does not fill every group.
    """
    shares = {
        name: {term: n / len(texts) for term, n in _count_terms(texts).items() if n > 1}
        for name, texts in groups.items()
    }
    found = {}
    for name, own in shares.items():
        ranked = sorted(own.items(), key=lambda pair: (-pair[1], pair[0]))
        ours = (
            pair for pair in ranked if all(1.5 * pair[1] >= each.get(pair[0], 0) for each in shares.values())
        )
        found[name] = list(islice((pair for pair in ours if _says_something(pair[0])), most))
    return found


def distinctive_words(inside: Sequence[str], outside: Sequence[str], most: int = 12) -> list[DistinctiveWord]:
    """The words that texts `inside` use more than chance allows: the most telling, commonest first."""
    ours, theirs = _count_terms(inside), _count_terms(outside)
    terms = sorted(term for term, count in ours.items() if count >= _LEAST_TEXTS)
    if not terms or not outside:
        return []

    counts = np.array([[group[term] for term in terms] for group in (ours, theirs)], dtype=float)
    sizes = np.array([[len(inside)], [len(outside)]])
    prior = 0.5 + _PRIOR_TEXTS * counts.sum(axis=0) / sizes.sum()
    with_term, without = counts + prior, sizes - counts + _PRIOR_TEXTS + 1 - prior
    log_odds = np.log(with_term / without)
    z = (log_odds[0] - log_odds[1]) / np.sqrt((1 / with_term + 1 / without).sum(axis=0))

    found: list[DistinctiveWord] = []
    for index in np.argsort(-z, kind="stable"):
        term = terms[index]
        if z[index] < _LEAST_Z or len(found) == most:
            break
        if _says_something(term) and not any(term in kept.word or kept.word in term for kept in found):
            word = DistinctiveWord(term, _share(term, inside), _share(term, outside))
            if word.inside > 2 * word.outside:
                found.append(word)
    return sorted(found, key=lambda word: -word.inside)
