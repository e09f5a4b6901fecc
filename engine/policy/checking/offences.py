"""The act that a penalty punishes, whether the clause describes it or only points to it."""

import re
from collections.abc import Sequence

from engine.policy.checking.references import Outline
from engine.policy.checking.sentences import Segment, split_sentences
from engine.policy.checking.wording import plain
from engine.policy.documents import Clause
from engine.text import normalise

_SANCTION = re.compile(
    r"^由|责令|没收|罚款|给予警告|予以警告|吊销|予以取缔|依法(?:追究|承担|给予|赔偿)|(?:依照|按照).*处[罚理]"
)
# Words that pick a tier of a penalty and say nothing of the act.
_TIER_WORDS = re.compile(
    r"(?:逾期|拒|期满|到期)[仍拒]?[不未][^,或]{0,6}"
    r"|(?:没?有|无|未)?(?:非法所得|非法经营额|货值金额)[^,或]{0,10}"
    r"|造成(?:严重|重大|危害|不良|较大)*(?:后果|影响|损失)|(?:对|是|为|属于?)?(?:单位|个人)|非法行为|或"
    r"|的|之一|有|行为|违反|[,、 和]"
)
_MOST_TARGETS = 16


def conduct_of(part: Sequence[Segment]) -> str:
    """What a part of a sentence says before it comes to the sanction."""
    words = []
    for segment in part:
        if _SANCTION.search(segment.text) and not segment.condition:
            break
        words.append(segment.text)
    return ",".join(words)


def substance(conduct: str) -> int:
    """How many of its characters describe an act."""
    return len(_TIER_WORDS.sub("", plain(conduct)))


def referred_acts(conduct: str, clause: Clause, outline: Outline, depth: int = 2) -> list[str]:
    """The acts that 违反本条例第十条规定的 or 有前款行为的 stands for. None if it also describes its act."""
    if substance(conduct) > 9 or not depth:
        return []
    acts = []
    for target in outline.targets(conduct, clause)[:_MOST_TARGETS]:
        if target.text.endswith(("：", ":")) or (
            target.item and "其他" in target.text[:12] and len(target.text) < 24
        ):
            continue
        sentences = split_sentences(normalise(target.full_text), len(target.lead_in))
        if "罚款" in target.full_text or "责令" in target.full_text:
            punished = conduct_of(sentences[0].parts()[0]) if sentences else ""
            acts += referred_acts(punished, target, outline, depth - 1) or [punished]
        else:
            acts += [sentence.text for sentence in sentences]
    return acts[:_MOST_TARGETS]
