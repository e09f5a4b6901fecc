"""Two clauses of one draft that contradict each other."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.errors import Message
from engine.policy.checking.comparison import Comparison, Difference
from engine.policy.checking.detections import compare
from engine.policy.checking.index import ClauseIndex
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.results import Finding, Span
from engine.policy.checking.wording import Lexicon, plain

_NEIGHBOURS = 5
_SURE = 0.7
_OWN_MATTER = (
    0.25  # the weight of the words, missing from the other, that give a sentence a matter of its own
)
_SPECIAL_CASE = re.compile(
    "前款|但|除.+外|除外|确需|特殊|紧急|复杂|延长|其他|其余|以外|经[^,营]{0,20}(?:批准|同意)"
)


def find_contradictions(draft: Source, lexicon: Lexicon) -> dict[Passage, list[Finding]]:
    """Both clauses of each pair get a finding, which shows the other."""
    passages = [draft.passage(clause) for clause in draft.document.clauses]
    index, everywhere = ClauseIndex.build([draft.document]), [np.ones(1, dtype=np.bool_)]
    found: dict[Passage, list[Finding]] = defaultdict(list)
    seen: set[frozenset[Passage]] = set()
    for passage in passages:
        [hits] = index.search(passage.text, everywhere, _NEIGHBOURS)
        near = [passages[hit.clause] for hit in hits if _apart(passage, passages[hit.clause])]
        for comparison in compare(passage, near, lexicon):
            other, difference = comparison.other, comparison.difference
            pair = frozenset((passage, other))
            if difference and pair not in seen and _contradicts(passage, comparison, difference, lexicon):
                seen.add(pair)
                found[passage].append(_finding(other, difference))
                found[other].append(_finding(passage, _reversed(difference)))
    return found


def _apart(one: Passage, other: Passage) -> bool:
    """Items of one list divide a matter between them."""
    first, second = one.clause, other.clause
    same_list = (first.article, first.paragraph) == (second.article, second.paragraph) and (
        first.item or second.item
    )
    return one is not other and not same_list


def _contradicts(passage: Passage, comparison: Comparison, difference: Difference, lexicon: Lexicon) -> bool:
    other = comparison.other
    if difference.kind == "scope" or comparison.score < _SURE or not _apart(passage, other):
        return False
    ours, theirs = _matter(passage, difference.marks), _matter(other, difference.other_marks)
    if difference.kind == "amount":
        ours, theirs = _offence(passage, difference.marks), _offence(other, difference.other_marks)
    if set(_SPECIAL_CASE.findall(ours)) != set(_SPECIAL_CASE.findall(theirs)):
        return False
    # Rules for 一级保护区 and for 二级保护区 read alike, but each has a word that the other lacks.
    own = _unshared(ours, theirs, lexicon), _unshared(theirs, ours, lexicon)
    return min(own) < _OWN_MATTER and max(own) < (1.2 if difference.kind == "stance" else 0.6)


def _matter(passage: Passage, marks: Sequence[Span]) -> str:
    """The words up to the end of the marked phrase, and for a figure its whole sentence."""
    for sentence in passage.sentences:
        if any(segment.start <= marks[0].start < segment.span.end for segment in sentence.segments):
            return sentence.text
    return passage.text


def _offence(passage: Passage, marks: Sequence[Span]) -> str:
    fine = next(fine for fine in passage.fines if fine.span == marks[0])
    return ",".join((*fine.acts, fine.party, *sorted(fine.circumstances)))


def _unshared(text: str, other: str, lexicon: Lexicon) -> float:
    return sum(word.weight for word in lexicon.phrase(text).words if word.text not in plain(other))


def _reversed(difference: Difference) -> Difference:
    return difference._replace(
        ours=difference.theirs,
        theirs=difference.ours,
        marks=difference.other_marks,
        other_marks=difference.marks,
    )


def _finding(other: Passage, difference: Difference) -> Finding:
    place, line = other.clause.place or other.clause.article, other.clause.line
    reason = Message(
        f"This clause {difference.ours.en}, but the draft's {place or f'line {line}'} {difference.theirs.en}. "
        "Both cannot hold.",
        f"本条{difference.ours.zh}，而草案{place or f'第{line}行'}{difference.theirs.zh}，两处规定相互矛盾。",
    )
    return Finding("conflict", "internal", reason, other.reference(difference.other_marks), difference.marks)
