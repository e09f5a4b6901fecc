"""Reproduces the papers' tables. Run again, it goes on from the last finished epoch."""

import argparse
import json
import os
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from fnmatch import fnmatchcase
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from engine import model_files
from engine.networks.threads import CORES
from recipes.corpora import json_lines
from recipes.papers import tables
from recipes.papers.plan import runs
from recipes.papers.running import Outcome, Sources, perform, start_worker

RESULTS_FILE = "results.jsonl"


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m recipes.papers", description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder with reviews/, aspects/, policy/"
    )
    parser.add_argument("--out", type=Path, default=Path("runs/papers"))
    parser.add_argument("--jobs", type=int, default=1, help="runs at once, each in a process of its own")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="PATTERN", help="such as 'fruit/*'")
    parser.add_argument("--titles", type=Path, help="the title data; made from policy/ if it is missing")
    parser.add_argument("--toy", action="store_true", help="one epoch on a few examples, as a check")
    return parser.parse_args()


def _record(outcome: Outcome, results: dict[str, Any], out: Path) -> None:
    result = outcome.result
    results[result["name"]] = result
    if outcome.model and tables.chosen(results, result["data"], result["architecture"]) == result["name"]:
        model_files.save(model_files.unpack(outcome.model), out / result["architecture"])
    with (out / RESULTS_FILE).open("a", encoding="utf-8") as file:
        print(json.dumps(result), file=file)
    (out / "tables.md").write_text(tables.markdown(results), encoding="utf-8")
    dev, test = (result[split]["accuracy"] for split in ("dev", "test"))
    print(f"{result['name']}: dev {dev:.2%}, test {test:.2%}", file=sys.stderr, flush=True)


def main() -> int:
    options = _options()
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / RESULTS_FILE).touch()
    results = {result["name"]: result for result in json_lines(options.out / RESULTS_FILE)}
    wanted = [run for run in runs() if any(fnmatchcase(run.name, pattern) for pattern in options.only)]
    due = [run for run in wanted if run.name not in results]
    sources = Sources(options.data, options.titles or options.out / "titles.jsonl", options.toy)
    if not sources.titles.exists() and any(run.data.startswith("by-") for run in due):
        from recipes.papers.titles import write_titles

        write_titles(options.data, sources.titles)

    os.environ["OMP_NUM_THREADS"] = str(max(1, CORES // options.jobs))  # for the workers
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), start_worker) as pool:
        started = {pool.submit(perform, run, sources, options.out): run for run in due}
        for future in as_completed(started):
            if error := future.exception():
                print(f"{started[future].name} failed:", file=sys.stderr)
                traceback.print_exception(error)
            else:
                _record(future.result(), results, options.out)
    print(tables.markdown(results))
    return any(run.name not in results for run in wanted)


if __name__ == "__main__":
    sys.exit(main())
