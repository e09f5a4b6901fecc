"""Phrases that a user might name as a target: quoted from a sentence, condensed from it, or from a title."""

import random
import re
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
_TOPIC = re.compile(
    r"(?:中华人民共和国|.*关于(?:印发)?|.{2,9}?(?:省|市|自治区|自治州|自治县|特区))?"
    r"(\w{2,12}?)(?:监督管理|管理|保护|促进|防治)?的?(?:暂行|实施|若干|指导)?(?:条例|办法|规定|法|意见|通知|细则)"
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


def title_topic(title: str) -> str | None:
    match = _TOPIC.fullmatch(title)
    return match[1] if match else None


def pick_target(clause: str, rng: random.Random) -> str | None:
    """One target from the clause, of a random shape. Chinese puts the head last, so the end is favoured."""
    runs = phrases(clause)
    if not runs:
        return None
    index = len(runs) - 1 if rng.random() < 0.45 else rng.randrange(len(runs))
    run, shape = runs[index], rng.random()
    if shape < 0.45:
        words = run[-rng.choice((2, 2, 3, 3, 4)) :]
    elif shape < 0.6:
        start = rng.randrange(len(run))
        words = run[start : start + rng.choice((1, 2, 2, 3))]
    elif shape < 0.75 and index:
        words = [rng.choice(rng.choice(runs[:index])), *run[-2:]]  # a place or an actor, then the act
    elif shape < 0.88 and len(run) > 2:
        words = [run[0], *run[-rng.choice((1, 2)) :]]  # the verb and the head, without what lies between
    elif len(run) > 1 and run[0].tag == "v" and run[-1].is_noun:
        words = [*run[1:][-2:], run[0]]  # 排放污水 as 污水排放
    else:
        words = run
    target = spell(words)
    # Short single words are mostly vague (设施, 计划), but some are real targets (垂钓, 私彩).
    too_vague = len(words) == 1 and len(target) < 3 and rng.random() < 0.75
    return target if 2 <= len(target) <= LONGEST and not too_vague else None
