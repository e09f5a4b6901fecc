"""Weak labels, taken only from the few constructions in which grammar leaves little doubt."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.labels import STANCES
from recipes.stance.corpus import Sentence
from recipes.stance.cues import HARMS, Cue, cues, has_cue, reverse
from recipes.stance.labelled import Row
from recipes.stance.targets import LONGEST, phrases, spell

_OPPOSITE = {"support": "oppose", "oppose": "support"}
# Each of these can turn a stance round, or makes the clause a limit or a condition and not a stand.
_DOUBT = re.compile(
    f"{HARMS}|[不未无非免防禁除]|拒绝|违|治理|整|控|监|污染|风险|隐患|事故|灾|犯罪|病|问题|矛盾|纠纷|处[罚理置分]|"
    "超过|少于|低于|高于|影响|改变|损失|管理|执法|审[查批]|检查|的$"
)
_PLAIN_OBJECT = re.compile(rf"\w{{2,{LONGEST}}}")
_JOINED = re.compile("[的和与或及等对在因]")
_NOT_AN_ACT = re.compile(
    r"^[了在对与于]|[超少低高多迟晚][过于]|[和或及等\d]|下列|前款|其他|工作|机制|能力|措施|情形|行动"
)
_HARMED = re.compile(rf"(?:(?:{HARMS})(?:、|或者|和)?)*({HARMS})(\w{{3,10}})")
_PUNISHED = re.compile(r"(?:^|，)((?:擅自|非法|伪造|拒不)\w{2,9})的，.*(?:罚款|处分|没收|刑事责任)")
_NO_SIDE = re.compile(
    r"所称的?(\w{2,10}?)，?(?:是指|包括)|^(?!.*所)(\w{2,10})，?是指|区域内的?(\w{2,10}?)(?:活动|工作)?，适用本|"
    r"^(\w{2,10}?)的具体\w{0,2}(?:办法|标准)，?由|^(\w{2,10}(?:部门|委员会))(?:具体)?负责(?!人)"
)


def _object_of(cue: Cue, text: str) -> str | None:
    scope = text[cue.end : cue.scope_end]
    if has_cue(scope) or scope.endswith(("的", "时")) or scope.startswith(("根据", "按照", "依照")):
        return None
    if cue.kind.label == "oppose" and _PLAIN_OBJECT.fullmatch(scope) and not _NOT_AN_ACT.search(scope):
        return scope
    # A duty or a power with a long tail is procedure, and its last words are seldom what it is about.
    if cue.kind.name in ("curb", "fight") or (cue.kind.name in ("may", "must") and len(scope) > LONGEST):
        return None
    runs = [] if _DOUBT.search(scope) else phrases(scope)
    if not runs or not scope.endswith(spell(runs[-1])):
        return None
    if cue.kind.label == "support":
        return spell(runs[-1][-3:]) if cue.kind.name != "grant" else None
    # A ban is on the act: the bare object (不得出借许可证) is often what the ban protects.
    return spell(runs[-1]) if runs[-1][0].tag == "v" else None


def stands(text: str, rng: random.Random) -> Iterator[Row]:
    """What the sentence plainly supports, opposes or only mentions, and the same for its reversed copies."""
    if match := _NO_SIDE.search(text):
        yield Row(text, match[match.lastindex or 0], "neutral", "train", "weak-no-side")
        return
    if match := _PUNISHED.search(text):
        yield Row(text, match[1], "oppose", "train", "weak-penalty")
    found: list[tuple[Cue, str]] = []
    for cue in cues(text):
        clause_so_far = re.split("[，；：]", text[: cue.start])[-1]
        if has_cue(clause_so_far) or re.search("[不未无对]", clause_so_far):
            continue
        harm = _HARMED.fullmatch(text, cue.end, cue.scope_end)
        if harm and cue.kind.label == "oppose" and not _JOINED.search(harm[2]):
            yield Row(text, harm[2], "support", "train", "weak-protected")
            yield Row(text, harm[1] + harm[2], "oppose", "train", "weak-protected")
        elif (target := _object_of(cue, text)) and 3 <= len(target) <= LONGEST and text.count(target) == 1:
            found.append((cue, target))
    for cue, target in found:
        yield Row(text, target, cue.kind.label, "train", "weak-cue")
    reversible = [cue for cue, _ in found if cue.kind.name != "fight"]
    if reversible:
        turned = rng.choice(reversible)
        copy = reverse(text, turned, rng)
        for cue, target in found:
            label = _OPPOSITE[cue.kind.label] if cue == turned else cue.kind.label
            yield Row(copy, target, label, "train", "weak-reversed")


def weak_rows(sentences: Sequence[Sentence], size: int, rng: random.Random) -> list[Row]:
    """About `size` rows, a third for each stance. A sentence comes with all its rows, so pairs stay whole."""
    groups = [rows for sentence in sentences if (rows := list(stands(sentence.text, rng)))]
    rng.shuffle(groups)
    # Real opposition is rare, so it comes first: else a model learns that only edited sentences oppose.
    groups.sort(key=lambda rows: all(row.label != "oppose" or row.source == "weak-reversed" for row in rows))
    quota = size // len(STANCES)
    counts: dict[str | None, int] = defaultdict(int)
    chosen: list[Row] = []
    for rows in groups:
        if all(counts[row.label] < quota for row in rows):
            chosen += rows
            for row in rows:
                counts[row.label] += 1
    sided = [row for row in chosen if row.label != "neutral"]
    for row in rng.sample(sided, len(sided)):
        stranger = rng.choice(sided).target
        if counts["neutral"] < quota and set(stranger).isdisjoint(row.text):
            chosen.append(Row(row.text, stranger, "neutral", "train", "weak-swapped"))
            counts["neutral"] += 1
    return chosen
