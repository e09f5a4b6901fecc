"""Two clauses of one draft that contradict each other."""

import re
from collections import defaultdict

import numpy as np

from engine.errors import Message
from engine.policy.checking.comparison import Comparison, Difference
from engine.policy.checking.detections import compare
from engine.policy.checking.index import ClauseIndex
from engine.policy.checking.limits import find_limits
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.results import Finding, Kind, Span, Verdict
from engine.policy.checking.wording import Lexicon, plain

_NEIGHBOURS = 5
_SURE = 0.56
# The weight of the words that one sentence may add to the other, and still be about the same case.
_LEEWAY = {"stance": 1.5, "modality": 0.9, "limit": 0.9, "amount": 0.15}
_REWORDED = 0.55  # and the weight of one everyday word, which each may have that the other lacks
_CLASS = re.compile("[一二三四五甲乙丙丁省市县区乡][级类等]|国家级|[省市县区乡镇](?=人民|政府|人大)")
_CANNOT_BOTH = Message("Both cannot hold.", "两处规定相互矛盾。")
_PERHAPS = Message(
    "If they mean the same case, both cannot hold.", "如果两处针对同一情形，则相互矛盾，请核实。"
)
_SPECIAL_CASE = re.compile(
    "前款|但|除.+外|除外|确需|特殊|紧急|复杂|延长|其他|其余|以外|经[^,营]{0,20}(?:批准|同意)"
)


def find_contradictions(draft: Source, matcher: Matcher) -> dict[Passage, list[Finding]]:
    """Both clauses of each pair get a finding, which shows the other."""
    passages = [draft.passage(clause) for clause in draft.document.clauses]
    index, everywhere = ClauseIndex.build([draft.document]), [np.ones(1, dtype=np.bool_)]
    found: dict[Passage, list[Finding]] = defaultdict(list)
    seen: set[frozenset[Passage]] = set()
    for passage in passages:
        [hits] = index.search(passage.text, everywhere, _NEIGHBOURS)
        near = [passages[hit.clause] for hit in hits if _apart(passage, passages[hit.clause])]
        for comparison in compare(passage, near, matcher):
            other, difference = comparison.other, comparison.difference
            pair = frozenset((passage, other))
            if not difference or pair in seen or not _apart(passage, other):
                continue
            if verdict := _verdict(passage, comparison, difference, matcher.lexicon):
                seen.add(pair)
                found[passage].append(_finding(other, difference._replace(verdict=verdict)))
                found[other].append(_finding(passage, _reversed(difference._replace(verdict=verdict))))
    return found


def _apart(one: Passage, other: Passage) -> bool:
    """Items of one list divide a matter between them."""
    first, second = one.clause, other.clause
    same_list = (first.article, first.paragraph) == (second.article, second.paragraph) and (
        first.item or second.item
    )
    return one is not other and not same_list


def _verdict(
    passage: Passage, comparison: Comparison, difference: Difference, lexicon: Lexicon
) -> Verdict | None:
    """Drafters word the rules for different cases alike, so a contradiction takes one and the same case."""
    if difference.kind == "scope" or comparison.point[0] == "cost" or comparison.score < _SURE:
        return None
    ours, theirs = (
        _case(each, marks[0], difference.kind)
        for each, marks in ((passage, difference.marks), (comparison.other, difference.other_marks))
    )
    if any(set(words.findall(ours)) != set(words.findall(theirs)) for words in (_SPECIAL_CASE, _CLASS)):
        return None
    if "前款" in ours:
        return None
    less, more = sorted((_unshared(ours, theirs, lexicon), _unshared(theirs, ours, lexicon)))
    if less == 0 and more < _LEEWAY[difference.kind]:
        return "conflict"
    return (
        "review"
        if difference.kind != "amount" and less < _REWORDED and more < 2 * _LEEWAY[difference.kind]
        else None
    )


def _case(passage: Passage, mark: Span, kind: Kind) -> str:
    """The words that say what the marked fine, figure or modal verb applies to."""
    if kind == "amount":
        fine = next(fine for fine in passage.fines if fine.span == mark)
        return ",".join((*fine.acts, fine.party, *sorted(fine.circumstances)))
    if kind == "limit":
        limit = next(limit for limit in find_limits(passage) if limit.quantity.span.start == mark.start)
        # A time limit late in a clause is a step in the procedure that the clause began with.
        return passage.text[: passage.text.rfind("。", 0, mark.start) + 1] + limit.matter
    rule = next(rule for rule in passage.rules if mark in (rule.cue, rule.span))
    provisos = (segment.text for segment in rule.sentence.segments if _SPECIAL_CASE.search(segment.text))
    return ",".join((*provisos, rule.text))


def _unshared(text: str, other: str, lexicon: Lexicon) -> float:
    phrase, rest = lexicon.phrase(text), plain(other)
    return sum(word.weight for word in phrase.words if phrase.text.count(word.text) > rest.count(word.text))


def _reversed(difference: Difference) -> Difference:
    return difference._replace(
        ours=difference.theirs,
        theirs=difference.ours,
        marks=difference.other_marks,
        other_marks=difference.marks,
    )


def _finding(other: Passage, difference: Difference) -> Finding:
    place, line = other.clause.place or other.clause.article, other.clause.line
    end = _CANNOT_BOTH if difference.verdict == "conflict" else _PERHAPS
    reason = Message(
        f"This clause {difference.ours.en}, but the draft's {place or f'line {line}'} "
        f"{difference.theirs.en}. {end.en}",
        f"本条{difference.ours.zh}，而草案{place or f'第{line}行'}{difference.theirs.zh}。{end.zh}",
    )
    return Finding(
        difference.verdict, "internal", reason, other.reference(difference.other_marks), difference.marks
    )
