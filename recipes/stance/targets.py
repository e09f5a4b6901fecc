"""Phrases that a user might name as a target."""

from itertools import groupby
from typing import NamedTuple

import rjieba

from recipes.stance.cues import has_cue

LONGEST = 12

_FILLERS = frozenset(
    "进行 开展 从事 实施 实行 采取 组织 有关 相关 其他 任何 单位 个人 规定 条例 办法 行为 活动 "
    "工作 方式 措施 时 国家有关 按照 依照 根据 依法 需要 情况 方面 符合 条件 各类 各级 本市 本省 "
    "国家 应当 前款 本法 违反 责令 改正 罚款 处以 建立 健全 完善 做好 提高 提升 强化 深化 加快 "
    "积极 持续 坚持 建立健全 县级 具体 下列 人民政府".split()
)


class Word(NamedTuple):
    text: str
    tag: str

    @property
    def is_noun(self) -> bool:
        return self.tag[0] in "njl" or self.tag in ("vn", "eng")

    @property
    def is_content(self) -> bool:
        telling = self.is_noun or self.tag[0] in "vabi"
        return telling and self.text not in _FILLERS and not has_cue(self.text)


def phrases(clause: str) -> list[list[Word]]:
    """The clause's unbroken runs of content words, in order."""
    words = [Word(*pair) for pair in rjieba.tag(clause)]
    runs = [list(run) for content, run in groupby(words, lambda word: word.is_content) if content]
    return [run for run in runs if len(spell(run)) > 1]


def spell(words: list[Word]) -> str:
    return "".join(word.text for word in words)
