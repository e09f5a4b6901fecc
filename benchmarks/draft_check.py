"""How often the draft check is right: on planted conflicts, on enacted regulations and on real pairs.

python -m benchmarks.draft_check --data ../shared/data [--regulations 60] [--misses]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from engine.policy.checking.check import check_draft
from engine.policy.checking.index import ClauseIndex
from engine.policy.checking.results import VERDICT_NAMES, Finding
from engine.policy.metadata import from_record, parse_document
from engine.policy.validity import settle
from recipes.corpora import json_lines

Record = dict[str, Any]

AS_OF = date(2026, 6, 1)
OWN_CASES = Path(__file__).parent / "data" / "draft_cases.jsonl"
PLANTED = ("stance", "amount", "limit", "modality", "scope")


class Case(NamedTuple):
    kind: str
    text: str
    articles: set[tuple[str, str]]  # the title and article of each right citation


def in_national_library(record: Record) -> bool:
    return record["status"] == "有效" and record["kind"] in ("法律", "行政法规")


def published_cases(data: Path) -> Iterator[Case]:
    for row in json_lines(data / "policy" / "conflicts_dev.jsonl"):
        others = {(each["title"], each["article"]) for each in row["alt_refs"]}
        yield Case(row["kind"], row["draft"], {(row["ref_title"], row["ref_article"]), *others})


def own_cases(records: Sequence[Record], part: str) -> Iterator[Case]:
    """A case is a sentence of the corpus, by its offsets, and at most one replacement inside it."""
    by_id = {record["id"]: record for record in records}
    for row in json_lines(OWN_CASES):
        if row["part"] == part:
            text = by_id[row["doc_id"]]["text"][row["start"] : row["end"]]
            start, end, words = row["edit"] or (0, 0, "")
            title = by_id[row["ref_doc_id"]]["title"] if row["ref_doc_id"] else ""
            yield Case(row["kind"], text[:start] + words + text[end:], {(title, row["ref_article"])})


def judge(texts: Sequence[str], index: ClauseIndex) -> list[Finding]:
    """Each text's gravest finding, when all are checked as one file of loose clauses."""
    owners = [number for number, text in enumerate(texts) for _ in text.split("\n")]
    found: list[list[Finding]] = [[] for _ in texts]
    for clause in check_draft(parse_document("\n".join(texts)), index, AS_OF).clauses:
        found[owners[clause.clause.line - 1]].append(clause.main)
    return [min(each, key=lambda finding: list(VERDICT_NAMES).index(finding.verdict)) for each in found]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})"


def report_cases(name: str, cases: Sequence[Case], index: ClauseIndex, misses: bool) -> None:
    totals, caught = Counter(case.kind for case in cases), Counter[str]()
    conflicts = flagged = 0
    for case, found in zip(cases, judge([case.text for case in cases], index), strict=True):
        if case.kind in PLANTED:
            cited = found.reference and (found.reference.title, found.reference.article)
            right = found.verdict == "conflict" and cited in case.articles
            caught[case.kind] += right
            conflicts += found.verdict == "conflict"
        else:
            right = found.kind is None
            flagged += not right
        if misses and not right:
            print(f"  {case.kind}, {found.verdict}: {case.text}\n    {found.reason.zh}")
    planted = sum(totals[kind] for kind in PLANTED)
    print(
        f"{name}: caught with the right article {share(caught.total(), planted)}, "
        f"with any {share(conflicts, planted)}; lawful flagged {share(flagged, len(cases) - planted)}"
    )
    print("  " + ", ".join(f"{kind} {caught[kind]}/{totals[kind]}" for kind in PLANTED))


def report_regulations(name: str, records: Sequence[Record], index: ClauseIndex) -> None:
    checks = [each for record in records for each in check_draft(from_record(record), index, AS_OF).clauses]
    verdicts = Counter(check.verdict for check in checks)
    shares = ", ".join(f"{verdict} {share(verdicts[verdict], len(checks))}" for verdict in VERDICT_NAMES)
    print(f"{name}, {len(records)} regulations: {shares}")


def report_real_pairs(data: Path, index: ClauseIndex) -> None:
    """The old or the local wording of each pair is the draft."""
    pairs = json_lines(data / "policy" / "real_pairs.jsonl")
    for pair in pairs:
        [found] = judge([pair["a" if pair["relation"] == "old_vs_new" else "b"]["text"]], index)
        print(f"  {pair['relation']}, {pair['difference']}: {found.verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--regulations", type=int, default=60, help="how many of each half to check whole")
    parser.add_argument("--misses", action="store_true", help="show the tuned cases that go wrong")
    options = parser.parse_args()
    records = json_lines(options.data / "policy" / "documents.jsonl.gz")
    index = ClauseIndex.build(settle([from_record(each) for each in records if in_national_library(each)]))

    report_cases("conflicts_dev (tuned)", list(published_cases(options.data)), index, options.misses)
    report_cases("own cases (tuned)", list(own_cases(records, "tuned")), index, options.misses)
    report_cases("own cases (untuned)", list(own_cases(records, "untuned")), index, misses=False)
    # Regulations with an even id are for tuning, and those with an odd id only for measuring.
    for parity, name in enumerate(("enacted (tuned)", "enacted (untuned)")):
        half = [
            each for each in records if each["kind"] == "地方性法规" and int(each["id"][1:]) % 2 == parity
        ]
        spread = half[:: max(len(half) // options.regulations, 1)][: options.regulations]
        report_regulations(name, spread, index)
    print("real pairs:")
    report_real_pairs(options.data, index)


if __name__ == "__main__":
    main()
