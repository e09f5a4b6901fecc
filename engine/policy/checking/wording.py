"""How much of one wording another repeats, counting rare words for more."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import rjieba

from engine.policy.checking.numerals import FRACTION, NUMERAL

# What every regulation says, and what changes from one level of government to the next.
_FORMULAS = re.compile(
    r"违反(?:本|前|上述|第)[^,]{0,40}?(?:规定|[条款项例法](?=,|的|$))的?"
    r"|(?:本|前|该)(?:条例|办法|规定|细则|法|款|条)(?:规定的?)?"
    r"|第[\d零一二三四五六七八九十百()]+[条款项]"
    r"|(?:有|从事|实施)?(?:下列|以下|如下)(?:行为|情形|活动|规定)?(?:之一)?"
    r"|任何(?:单位|组织)(?:和|或者?|、)个人|任何人|(?:[县市省乡]级以上|各级)(?:地方)?(?:各级)?|本行政区域内?"
    r"|(?:省、自治区、直辖市|[市省][、和]?[区县](?:[、和][区县])?|本[市省县])|\([市区县、]+\)|中华人民共和国"
    r"|(?:按照|依照|根据)(?:国家|省|市|和|有关|相关|法律|法规|、)*的?规定"
    r"|情节(?:特别|较为?)?(?:严重|较重|轻微|较轻)"
    rf"|{FRACTION}|{NUMERAL}个?(?=工作日|[元倍日天月年米]|小时|周岁)"
)
# The first word of each group stands for the rest.
_SYNONYMS = (
    "擅自 未经批准 未经许可 未经同意 未经审批 未经允许 私自 自行",
    "损毁 毁损 损坏 毁坏",
    "非法 违法",
    "部门 行政主管部门 行政管理部门 主管部门 管理部门 行政部门",
    "政府 人民政府",
    "人大 人民代表大会",
    "常委会 常务委员会",
    "环保 环境保护 生态环境",
    "或 或者",
    "未 没有",
    "阻碍 阻挠 妨碍",
    "改正 整改",
    "单位 企业事业单位 企事业单位",
    "许可 批准 审批 核准",
    "符合 达到",
    "销售 出售 出卖",
    "公布 发布",
    "制定 制订",
    "签订 订立",
    "道路 公路",
)
_STANDS_FOR = {word: group.split()[0] for group in _SYNONYMS for word in group.split()}
_SYNONYM = re.compile("|".join(sorted(_STANDS_FOR, key=len, reverse=True)))
_SEPARATORS = frozenset(("、", "或", "和", "及", "以及", "及其"))
_EMPTY_WORDS = frozenset(
    "除 外 除外 的 地 得 之 其 等 在 对 由 向 将 为 与 于 以 并 且 但 但是 也 都 还 均 所 有 是 了 被 "
    "把 从 自 起 按 经 该 此 者 中 内 时 个 "
    "应当 应 必须 须 可以 可 不得 禁止 严禁 允许 鼓励 提倡 有权 一律 进行 从事 开展 实施 予以 给予 依法 "
    "依照 按照 根据 有关 相关 "
    "其他 规定 行为 活动 情形 国家 任何 各种 以上 以下 以内 之日起 日起 日内 日 天 元 工作日 不 未 省 "
    "市 县 区".split()
)
_SHORT_WORD = 0.3  # a single character's weight, which an index of character pairs cannot tell
_ALTERNATIVE = 0.25  # of its weight, a word in a list of alternatives costs this much when left out


class Word(NamedTuple):
    text: str
    weight: float
    cost: float  # of leaving it out
    pieces: tuple[str, ...]  # its pairs of characters, or in a word of two the characters


class Phrase(NamedTuple):
    text: str
    words: tuple[Word, ...]


class Overlap(NamedTuple):
    """The weight of a phrase's words that another text repeats, and the cost of those that it does not."""

    shared: float
    missed: float

    @property
    def share(self) -> float:
        return self.shared / (self.shared + self.missed) if self.shared else 0.0

    def plus(self, other: "Overlap") -> "Overlap":
        return Overlap(self.shared + other.shared, self.missed + other.missed)


@lru_cache(maxsize=32768)
def plain(text: str) -> str:
    """Normalised text without its formulas and numbers, and with one word for each group of synonyms."""
    return unify(_FORMULAS.sub(" ", text))


def unify(text: str) -> str:
    return _SYNONYM.sub(lambda match: _STANDS_FOR[match[0]], text)


class Lexicon:
    """Weighs words by their rarity in a library, from 0 to 1."""

    def __init__(self, rarity: Callable[[str], float]) -> None:
        self._rarity = rarity
        self._word = lru_cache(maxsize=65536)(self._weigh)
        self.phrase = lru_cache(maxsize=32768)(self._phrase)

    def _phrase(self, text: str) -> Phrase:
        text = plain(text)
        words: dict[str, Word] = {}
        for segment in text.split(","):
            tokens = rjieba.cut(segment)
            cuts = [n for n, token in enumerate(tokens) if token in _SEPARATORS]
            for n, token in enumerate(tokens):
                if token in _EMPTY_WORDS or token in _SEPARATORS or not token.isalpha():
                    continue
                listed = bool(cuts) and cuts[0] - 1 <= n <= cuts[-1] + 1
                words.setdefault(token, self._word(token, listed))
        return Phrase(text, tuple(words.values()))

    def _weigh(self, word: str, listed: bool) -> Word:
        weight = self._rarity(word) if len(word) > 1 else _SHORT_WORD
        pieces = tuple(word[n : n + 2] for n in range(len(word) - 1)) if len(word) > 2 else tuple(word)
        return Word(word, weight, weight * (_ALTERNATIVE if listed else 1), pieces)

    def overlap(self, text: str, other: str) -> Overlap:
        """How much of `text` is in `other`."""
        return overlap(self.phrase(text), plain(other))

    def beyond(self, text: str, known: str, other: str) -> Overlap:
        """How much of what `text` adds to `known` is in `other`."""
        phrase = self.phrase(text)
        added = tuple(word for word in phrase.words if word.text not in plain(known))
        return overlap(phrase._replace(words=added), plain(other))

    def likeness(self, one: str, other: str) -> Overlap:
        """How much of each text is in the other."""
        return self.overlap(one, other).plus(self.overlap(other, one))


def overlap(phrase: Phrase, text: str) -> Overlap:
    """Pieces count too, since Chinese shortens and varies words by them: 风景区 for 风景名胜区."""
    shared = missed = 0.0
    # Any long text holds a given character by chance.
    character = 0.25 if len(text) < 120 else 0.0
    for word, weight, cost, pieces in phrase.words:
        if word in text:
            shared += weight
            continue
        missed += cost
        for piece in pieces:
            if piece in text:
                part = 0.9 / len(pieces) if len(piece) > 1 else character
                shared += weight * part
                missed -= cost * part
    return Overlap(shared, missed)
