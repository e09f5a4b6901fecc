"""How surely two clauses are about the same matter, as a score up to about 1."""

import math
import re
from functools import cache

from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.wording import Lexicon, Overlap, Phrase, overlap

_EVIDENCE = 2.0  # a score rises from half towards whole as the shared words outweigh this
_OFF_TOPIC = 0.12  # the most that a score loses when the other document's subject is not the draft's
_OTHER_SUBJECT = 0.2  # and when that document never mentions what the draft's title is about
_UNTITLED = 0.45
_OTHER_REGION = 0.15
# National laws that hold only in one basin or region, which the draft must then mention.
_ONE_REGION = re.compile("长江|黄河|淮河|太湖|三峡|青藏高原|黑土地|海南|南水北调|香港|澳门")
_OTHER_LEVEL = 0.3
# A rule for the centre's own organs is no rule for a city's.
_CENTRAL = re.compile(
    "^[^,]{0,6}(?:国务院(?![^,]{0,20}(?:地方|省))|全国人民代表大会(?!和)|中央|军队|军人)"
    "|法律案|法律草案|向全国人民代表大会"
)
_PROVINCIAL = re.compile("^[^,]{0,2}省、自治区、直辖市(?:人民)?政府")
_GRASSROOTS = re.compile("^[^,]{0,2}(?:市|县|区|乡|镇|街道)(?!.*省)")
_TITLE_FORMULAS = re.compile(
    "条例|办法|规定|细则|法典?$|管理|保护|促进|实施|暂行|若干|监督|防治|关于|通知|草案|征求意见稿"
    "|^.{2,3}?[省市县区]"
)


class Matcher:
    """Scores clauses of other documents against those of one draft."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._kinship = cache(self._clause_kinship)
        self._nearness = cache(self._document_nearness)
        self.likeness = cache(lexicon.likeness)

    def score(self, share: float, shared: Overlap, draft: Passage, other: Passage) -> float:
        """`share` of the wordings is alike. That counts for less on few words, or between strangers."""
        sureness = 1 - 0.5 * math.exp(-shared.shared / _EVIDENCE)
        if other.source is draft.source:
            return share * sureness
        return share * sureness * self._kinship(draft, other.source)

    def _clause_kinship(self, draft: Passage, other: Source) -> float:
        theirs = self._subject(other)
        off_topic = 1 - overlap(theirs, draft.surroundings).share if theirs.words else 0
        # A loose clause has no title, where its subject would most likely be named.
        off_topic -= _UNTITLED if draft.document.loose else 0
        return (1 - _OFF_TOPIC * off_topic) * self._nearness(draft.source, other)

    def _document_nearness(self, draft: Source, other: Source) -> float:
        ours = self._subject(draft)
        unmentioned = 1 - overlap(ours, other.words).share if ours.words else 0
        region = _ONE_REGION.search(other.title)
        elsewhere = bool(region and region[0] not in draft.words)
        return (1 - _OTHER_REGION * elsewhere) * (1 - _OTHER_SUBJECT * unmentioned)

    def _subject(self, source: Source) -> Phrase:
        return self.lexicon.phrase(_TITLE_FORMULAS.sub(",", source.title))


def same_level(ours: str, theirs: str) -> float:
    """Less than 1 where two sentences speak to different levels of government."""
    central = _CENTRAL.search(theirs) and not _CENTRAL.search(ours)
    provincial = _PROVINCIAL.match(theirs) and _GRASSROOTS.match(ours)
    return 1 - _OTHER_LEVEL if central or provincial else 1
