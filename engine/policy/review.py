"""A kept check as an official works through it: each finding with the decision taken on it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from engine.errors import Message
from engine.policy.checking.results import VERDICT_NAMES, CheckResult, Finding, Reference, Verdict
from engine.policy.documents import RANKS, Clause, Document, Territory, title_key
from engine.policy.places import is_placed

REPORT_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

Outcome = Literal["accepted", "dismissed"]


class Decision(NamedTuple):
    outcome: Outcome
    note: str
    by: str


@dataclass(frozen=True)
class Entry:
    """A conflict or a doubt. `key` stays the same for as long as both wordings do."""

    key: str
    clause: Clause
    finding: Finding
    elsewhere: tuple[Reference, ...]
    decision: Decision | None


@dataclass(frozen=True)
class LibraryState:
    """The library as it stood when a draft was checked against it."""

    name: str = ""
    documents: int = 0
    updated: date | None = None
    newest: date | None = None  # the latest date of issue in it
    sample: bool = False


@dataclass(frozen=True)
class Review:
    title: str
    kind: str
    territory: Territory
    loose: bool
    checked: date
    library: LibraryState
    result: CheckResult
    entries: tuple[Entry, ...]

    @property
    def counts(self) -> dict[Verdict, int]:
        """How many clauses got each verdict."""
        counted = Counter(check.verdict for check in self.result.clauses)
        return {verdict: counted[verdict] for verdict in VERDICT_NAMES}


def entries(result: CheckResult, decisions: Mapping[str, Decision]) -> tuple[Entry, ...]:
    """Conflicts before doubts, each by the authority of what it rests on, then in the draft's order."""
    found = []
    repeats: Counter[str] = Counter()
    for check in result.clauses:
        for finding in check.findings:
            if finding.verdict in ("conflict", "review"):
                # Neither the line nor the article counts, since an edit elsewhere moves both.
                cited = (finding.reference.title, finding.reference.text) if finding.reference else ()
                content = repr((check.clause.full_text, finding.verdict, finding.kind, *cited))
                repeats[content] += 1
                key = hashlib.sha256(f"{content}{repeats[content]}".encode()).hexdigest()[:32]
                found.append(Entry(key, check.clause, finding, check.elsewhere, decisions.get(key)))
    return tuple(sorted(found, key=_gravity))


def _gravity(entry: Entry) -> tuple[bool, int]:
    reference = entry.finding.reference
    kind = reference.kind if reference and entry.finding.kind != "internal" else ""
    return entry.finding.verdict != "conflict", RANKS.get(kind, len(RANKS))


def blind_spots(draft: Document, library: Sequence[Document], as_of: date) -> Iterator[Message]:
    """Why documents that the library holds were not applied, where a person would expect them to be."""
    if not is_placed(draft.territory):
        yield Message(
            "The draft's province and city are not known, so their rules were left out. "
            "Add them to its territory.",
            "未能确定草案所在的省、市，因此没有对照省、市两级的文件。请在适用地区中补全上级地区。",
        )
    above = [each for each in library if each.covers(draft.territory)]
    applied = {title_key(each.title) for each in above if each.in_force(as_of)}
    if later := {title_key(each.title) for each in above if each.in_force(date.today())} - applied:
        yield Message(
            f"Documents in force today that do not apply on {as_of}, and were left out: {len(later):,}.",
            f"有{len(later)}份现行有效的文件在审查基准日不适用，未作为依据。",
        )


def clause_records(review: Review) -> Iterator[dict[str, object]]:
    """Each clause with its gravest finding, as programs are given it."""
    for check in review.result.clauses:
        main, *others = map(_finding_record, check.findings or (check.main,))
        clause = check.clause
        place = {"line": clause.line, "clause": clause.text, "place": clause.place, "lead_in": clause.lead_in}
        notes = [note.zh for note in review.result.notes]
        yield place | main | {"other_findings": others, "notes": notes}


def _finding_record(finding: Finding) -> dict[str, object]:
    cited = finding.reference
    reference = cited and {
        "title": cited.title,
        "article": cited.article,
        "text": cited.text,
        "place": cited.place,
    }
    return {
        "verdict": finding.verdict,
        "kind": finding.kind,
        "reason": finding.reason.zh,
        "reference": reference,
    }


def clause_name(clause: Clause) -> str:
    return clause.place or f"第{clause.line}行"


def source(finding: Finding) -> str:
    """Where the wording that a finding rests on comes from."""
    if finding.reference is None:
        return ""
    own = finding.kind == "internal"
    return "草案" + citation(replace(finding.reference, title="")) if own else citation(finding.reference)


def citation(reference: Reference) -> str:
    """《水法》第三十六条第二款. A title within a title takes single marks."""
    title = reference.title.replace("《", "〈").replace("》", "〉")
    return (f"《{title}》" if title else "") + (reference.place or reference.article)
