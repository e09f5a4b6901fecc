"""Times every feature through each interface that offers it, and prints the tables of docs/benchmarks.md.

python -m benchmarks --data ../shared/data [--only PART...] [--sizes SIZE...]
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import annotation, pages, policy, reviews, verdicts
from benchmarks.timing.desk import Desk
from benchmarks.timing.inputs import SIZES, Inputs
from benchmarks.timing.steps import Result, Step, measure
from tests.browser.harness import launch_chromium

# Retraining is last, because the scoring that follows it would slow whatever came next.
PARTS = {
    "import": reviews.IMPORT,
    "start": reviews.START,
    "pages": pages.STEPS,
    "export": reviews.EXPORT,
    "verdicts": verdicts.STEPS,
    "policy": policy.STEPS,
    "labelling": annotation.LABELLING,
    "backup": reviews.BACKUP,
    "retraining": annotation.RETRAINING,
}
MILLION = [reviews.IMPORT_CSV, *pages.STEPS]
TARGETS = (
    ("`guandian --help`", "0.3 s", reviews.HELP, "large"),
    ("One review scored at the command line", "3 s", reviews.ONE_REVIEW, "large"),
    ("From `serve` to the first page", "5 s", reviews.FIRST_PAGE, "large"),
    ("100,000 reviews from file to charts, with opinions", "45 s", reviews.FILE_TO_CHARTS, "large"),
    ("1,000,000 reviews imported", "2 GB", reviews.IMPORT_CSV, "million"),
)

Results = dict[tuple[Step, str], Result]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def run_part(title: str, steps: Sequence[Step], desks: dict[str, Desk]) -> Results:
    results: Results = {}
    print_head(title.capitalize(), "Feature", "Interface", *map(str.capitalize, desks))
    for step in steps:
        results |= {(step, size): measure(step, desk) for size, desk in desks.items()}
        print_row(step.feature, step.interface, *(results[step, size] for size in desks))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds reviews/ and policy/")
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "million"], default=list(PARTS))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, help="default: small and large")
    options = parser.parse_args()

    results: Results = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, ExitStack() as stack:
        browser = launch_chromium(playwright) or sys.exit("Install Chromium first.")
        desks = {}
        for name, size in SIZES.items():
            inputs = Inputs(options.data, size, Path(folder, name))
            desks[name] = stack.enter_context(Desk(inputs, browser))
        for part in options.only:
            sizes = options.sizes or (["million"] if part == "million" else ["small", "large"])
            results |= run_part(part, PARTS.get(part, MILLION), {size: desks[size] for size in sizes})

    if met := [
        (name, goal, results[step, size]) for name, goal, step, size in TARGETS if (step, size) in results
    ]:
        print_head("Targets", "Measure", "Target", "Result")
        for row in met:
            print_row(*row)
    sys.exit(any(result.failed for result in results.values()))


if __name__ == "__main__":
    main()
