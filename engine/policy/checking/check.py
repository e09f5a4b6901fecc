"""Checks each clause of a draft against the documents that bind it."""

from collections.abc import Iterable
from datetime import date
from functools import cache

from engine.errors import Message
from engine.policy.checking.authority import jurisdictions
from engine.policy.checking.citations import Citations
from engine.policy.checking.comparison import Comparison, upheld
from engine.policy.checking.contradictions import find_contradictions
from engine.policy.checking.detections import compare
from engine.policy.checking.findings import agreement, nearest, objections
from engine.policy.checking.index import ClauseIndex, Hit
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.powers import check_powers
from engine.policy.checking.results import VERDICT_NAMES, CheckResult, ClauseCheck, Finding, Reference
from engine.policy.documents import Document

_CANDIDATES = 8  # clauses of the library that are read for each sentence
_ELSEWHERE = 3
_GOVERNS = 0.55
_LOOSE = Message(
    "The text has no title, so it was read as loose clauses. "
    "The issuer's power and references to the draft's own articles were not checked.",
    "文本没有标题，已按零散条款审查：未检查制定机关的权限，也未检查对草案自身条文的引用。",
)
_NOTHING_APPLIES = Message(
    "No document in the library is in force in the draft's territory on that date.",
    "文件库中没有在该日期、该地区有效的文件。",
)


def check_draft(draft: Document, index: ClauseIndex, as_of: date) -> CheckResult:
    """A verdict for each clause, from the documents in force on `as_of` in the draft's territory."""
    check = _Check(draft, index, as_of)
    clauses = tuple(check.clause(check.draft.passage(clause)) for clause in draft.clauses)
    notes = [_LOOSE] * draft.loose + [_NOTHING_APPLIES] * (not check.binding)
    return CheckResult(as_of, clauses, tuple(check.citations.missing.values()), tuple(notes))


class _Check:
    def __init__(self, draft: Document, index: ClauseIndex, day: date) -> None:
        self.draft, self.index, self.lexicon = Source(draft), index, index.lexicon
        self.groups = jurisdictions(draft, index.documents, day)
        self.binding = [index.documents[n] for n in self.groups[0].nonzero()[0]]
        self.citations = Citations(self.draft, index.documents, day)
        self.contradictions = find_contradictions(self.draft, self.lexicon)
        self.source = cache(lambda position: Source(index.documents[position]))

    def clause(self, passage: Passage) -> ClauseCheck:
        here, elsewhere = self._candidates(passage)
        comparisons = list(compare(passage, here, self.lexicon))
        findings = objections(passage, [each for each in upheld(comparisons) if _belongs(each, passage)])
        findings += self.citations.check(passage)
        if not passage.document.loose:
            findings = [*check_powers(passage, here, self.binding, self.lexicon), *findings]
        if not passage.document.loose or not self._basis(passage, here, comparisons):
            findings += self.contradictions.get(passage, ())
        findings.sort(key=lambda finding: list(VERDICT_NAMES).index(finding.verdict))
        findings = findings or self._basis(passage, here, comparisons)
        return ClauseCheck(passage.clause, tuple(findings), self._for_reference(passage, elsewhere))

    def _candidates(self, passage: Passage) -> tuple[list[Passage], list[Passage]]:
        queries = [sentence.text for sentence in passage.sentences]
        queries += [act for fine in passage.fines for act in fine.acts[:4]]
        found = [self.index.search(query, self.groups, _CANDIDATES) for query in dict.fromkeys(queries)]
        here, elsewhere = (self._passages(hit for hits in found for hit in hits[group]) for group in (0, 1))
        return here, elsewhere

    def _passages(self, hits: Iterable[Hit]) -> list[Passage]:
        sources = ((self.source(hit.document), hit.clause) for hit in hits)
        return list(dict.fromkeys(source.passage(source.document.clauses[n]) for source, n in sources))

    def _basis(self, passage: Passage, here: list[Passage], comparisons: list[Comparison]) -> list[Finding]:
        if not passage.sentences:
            return []
        best = nearest(passage, here, self.lexicon)
        return [agreement(passage, best[1], self.lexicon)] if best and best[0] >= _GOVERNS else []

    def _for_reference(self, passage: Passage, elsewhere: list[Passage]) -> tuple[Reference, ...]:
        return ()


def _belongs(comparison: Comparison, passage: Passage) -> bool:
    """A difference in a list's lead-in is reported there. A fine needs the item, which names its act."""
    difference = comparison.difference
    if difference is None or difference.kind in ("amount", "stance"):
        return True
    return difference.marks[0].end > len(passage.clause.lead_in)
