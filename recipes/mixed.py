"""Reviews that both praise and complain, mostly put together from reviews that do only one.

Stars teach these badly: shoppers are generous, so their model lets any praise outweigh a grave complaint.
"""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.classifier import Example
from engine.labels import SENTIMENTS
from engine.opinions import OpinionExample

Chances = tuple[float, float, float]  # negative, neutral, positive


class Turn(NamedTuple):
    """Words that join two parts ("-" is none), and the whole's chances with a mild and a grave complaint."""

    sides: tuple[str, str]
    words: str
    mild: Chances
    grave: Chances


_SOURING, _SWEETENING = ("positive", "negative"), ("negative", "positive")
_PRAISE: Chances = (0, 0.03, 0.97)
_MILD_COMPLAINT: Chances = (0.35, 0.57, 0.08)
_GRAVE_COMPLAINT: Chances = (0.72, 0.26, 0.02)
# Positive stands to negative about as it does in the rated training reviews of each shape.
_TURNS = (
    Turn(_SOURING, "但是 但是 但 可是 可惜 然而 结果 没想到", (0.08, 0.56, 0.36), (0.58, 0.3, 0.12)),
    Turn(_SOURING, "就是 就是 就是 不过 只是 唯独 不足的是", (0.03, 0.42, 0.55), (0.27, 0.48, 0.25)),
    Turn(_SOURING, "-", (0.05, 0.47, 0.48), (0.5, 0.33, 0.17)),
    Turn(_SWEETENING, "但是 但 不过 好在", (0.02, 0.2, 0.78), (0.14, 0.24, 0.62)),
    Turn(_SWEETENING, "-", (0.05, 0.42, 0.53), (0.45, 0.3, 0.25)),
    # Praise throughout, so that the words of a turn do not come to mean a complaint by themselves.
    Turn(("positive", "positive"), "- - 而且 关键是 就是 但是 没想到 结果", _PRAISE, _PRAISE),
)
_BY_LAST_OPINION: dict[str, Chances] = {"negative": (0.2, 0.48, 0.32), "positive": (0.12, 0.38, 0.5)}
_CLAUSE = re.compile(r"\w+")
_TURNING = re.compile("但|可是|可惜|不过|就是|只是|虽|却|然而")
_MILD = re.compile("有点|有些|稍|略|偏|小贵|不太|不是很|不够|一般|如果|要是|希望|就好|更好|有待")
_LONGEST = 40


def _example(text: str, chances: Chances) -> Example:
    return Example(text, SENTIMENTS[chances.index(max(chances))], teacher=chances)


def _parts(reviews: Sequence[OpinionExample], polarity: str) -> list[str]:
    """Runs of clauses that begin and end with an opinion, from reviews that hold only this polarity."""
    runs = []
    for text, opinions, _ in reviews:
        if {opinion.polarity for opinion in opinions} == {polarity}:
            clauses = list(_CLAUSE.finditer(text))
            holding = [
                place
                for place, clause in enumerate(clauses)
                if any(each.start < clause.end() and clause.start() < each.end for each in opinions)
            ]
            runs += ["，".join(each[0] for each in clauses[start : holding[-1] + 1]) for start in holding]
    return [run for run in runs if len(run) <= _LONGEST and not _TURNING.search(run)]


def joined(reviews: Sequence[OpinionExample], count: int) -> list[Example]:
    draw = random.Random(0)
    parts = {polarity: _parts(reviews, polarity) for polarity in _SOURING}
    examples = []
    for turn in draw.choices(_TURNS, k=count):
        first, second = (draw.choice(parts[side]) for side in turn.sides)
        complaint = first if turn.sides == _SWEETENING else second
        joint = draw.choice("，，，，。 ") + draw.choice(turn.words.split()).strip("-")
        text = first + joint + second + draw.choice(("", "", "。", "！"))
        examples.append(_example(text, turn.mild if _MILD.search(complaint) else turn.grave))
    return examples


def as_written(reviews: Sequence[OpinionExample]) -> list[Example]:
    """Each by its opinions. The one-sided keep these goods' words from standing for a mixed review."""
    examples = []
    for text, opinions, _ in reviews:
        sides = [each.polarity for each in sorted(opinions, key=lambda each: each.start)]
        sides = [side for side in sides if side in _SOURING]
        if len(set(sides)) == 2:
            examples.append(_example(text, _BY_LAST_OPINION[sides[-1]]))
        elif sides and len(sides) == len(opinions):
            complaint = _MILD_COMPLAINT if _MILD.search(text) else _GRAVE_COMPLAINT
            examples.append(_example(text, _PRAISE if sides[0] == "positive" else complaint))
    return examples
