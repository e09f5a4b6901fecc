"""Checks each clause of a draft against the documents that bind it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache

from engine.errors import Message
from engine.policy.checking.authority import jurisdictions
from engine.policy.checking.basis import find_basis, for_reference
from engine.policy.checking.citations import Citations
from engine.policy.checking.comparison import Comparison, upheld
from engine.policy.checking.contradictions import find_contradictions
from engine.policy.checking.detections import compare
from engine.policy.checking.findings import objections
from engine.policy.checking.index import ClauseIndex, Hit
from engine.policy.checking.limits import find_limits
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.powers import check_powers
from engine.policy.checking.results import CheckResult, ClauseCheck, Finding, Reference
from engine.policy.documents import Document

_CANDIDATES = 8  # clauses of the library that are read for each sentence
_MOST_ACTS = 4
_TELLING = 15  # characters from which the phrase around a figure is looked up by itself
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
    clauses = _share_with_lead_ins([check.clause(check.draft.passage(clause)) for clause in draft.clauses])
    notes = [_LOOSE] * draft.loose + [_NOTHING_APPLIES] * (not check.binding)
    return CheckResult(as_of, clauses, tuple(check.citations.missing.values()), tuple(notes))


class _Check:
    def __init__(self, draft: Document, index: ClauseIndex, day: date) -> None:
        self.draft, self.index = Source(draft), index
        self.groups = jurisdictions(draft, index.documents, day)
        self.binding = [index.documents[n] for n in self.groups[0].nonzero()[0].tolist()]
        self.citations = Citations(self.draft, index.documents, day)
        self.matcher = Matcher(index.lexicon)
        self.contradictions = find_contradictions(self.draft, self.matcher)
        self.source = cache(lambda position: Source(index.documents[position]))

    def clause(self, passage: Passage) -> ClauseCheck:
        findings: list[Finding] = []
        elsewhere: list[Reference] = []
        for piece in passage.pieces():
            here, regional = self._candidates(piece)
            findings += self._against_library(piece, here)
            elsewhere += for_reference(piece, regional, self.matcher)
        # Loose lines may come from different drafts: where the library settles one, the others have no say.
        if not (passage.document.loose and findings):
            findings += self.contradictions.get(passage, ())
        findings += self.citations.check(passage)
        faults = _gravest_first(each for each in findings if each.kind)
        return ClauseCheck(passage.clause, faults or tuple(findings[:1]), tuple(elsewhere))

    def _against_library(self, passage: Passage, here: list[Passage]) -> list[Finding]:
        comparisons = list(compare(passage, here, self.matcher))
        standing = upheld(comparisons)
        findings = objections(passage, [each for each in standing if _belongs(each, passage)])
        if not passage.document.loose:
            findings = [*check_powers(passage, here, self.binding, self.matcher), *findings]
        basis = None if findings or standing else find_basis(passage, here, comparisons, self.matcher)
        return [basis] if basis else findings

    def _candidates(self, passage: Passage) -> tuple[list[Passage], list[Passage]]:
        """The nearest clauses of the documents that bind the draft, and of other regions'."""
        queries = [sentence.text for sentence in passage.sentences]
        queries += [act for fine in passage.fines for act in fine.acts[:_MOST_ACTS]]
        queries += [
            limit.segment.text for limit in find_limits(passage) if len(limit.segment.text) > _TELLING
        ]
        if passage.leads_in and not passage.clause.item:
            queries.append("".join(each.clause.text for each in passage.article if each.clause.item))
        found = [self.index.search(query, self.groups, _CANDIDATES) for query in dict.fromkeys(queries)]
        here, elsewhere = (self._passages(hit for hits in found for hit in hits[group]) for group in (0, 1))
        return here, elsewhere

    def _passages(self, hits: Iterable[Hit]) -> list[Passage]:
        sources = ((self.source(hit.document), hit.clause) for hit in hits)
        return list(dict.fromkeys(source.passage(source.document.clauses[n]) for source, n in sources))


def _share_with_lead_ins(checks: list[ClauseCheck]) -> tuple[ClauseCheck, ...]:
    """A fault in a lead-in's words shows at the lead-in too, for that is what gets edited."""
    lead = 0
    for number, check in enumerate(checks):
        found = check.main
        if not check.clause.lead_in:
            lead = number
        elif (
            found.verdict == "conflict"
            and found.marks
            and found.marks[-1].end <= len(checks[lead].clause.text)
        ):
            if checks[lead].verdict != "conflict":
                faults = [each for each in checks[lead].findings if each.kind]
                checks[lead] = replace(checks[lead], findings=(found, *faults))
            if found.kind == "modality":
                # One weakened word is one conflict, however many items follow it.
                doubts = tuple(
                    replace(each, verdict="review") if each.kind == "modality" else each
                    for each in check.findings
                )
                checks[number] = replace(check, findings=_gravest_first(doubts))
    return tuple(checks)


def _gravest_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda each: each.verdict != "conflict"))


def _belongs(comparison: Comparison, passage: Passage) -> bool:
    """A difference in a list's lead-in is reported there, unless it takes the item to name the act."""
    lead_in = len(passage.clause.lead_in)
    kind, span = comparison.point
    is_case = any(each.condition and each.start >= lead_in for each in passage.sentences[0].segments)
    return span.end > lead_in or kind == "fine" or (kind == "stance" and is_case)
