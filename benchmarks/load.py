"""Twenty annotators label while real reviews are imported and a model is retrained.

python -m benchmarks.load --data ../shared/data [--database-url postgresql://.../an_empty_database]

The annotators are threads of this process, as a server's sessions are. A worker imports, and
`guandian retrain` runs again and again until the import has ended.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from db.copying import is_unused
from engine.errors import UserError
from engine.labels import SENTIMENTS
from engine.readers import read_reviews
from guandian import worker
from guandian.services import datasets, importing, jobs, labels, people, texts
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

ANNOTATORS = 20
SECONDS_PER_LABEL = 1.0  # a fast reader
TAUGHT = 1000


class Annotator:
    def __init__(self, workspace: Workspace, number: int, item_ids: Sequence[int]) -> None:
        self.workspace, self.item_ids, self.chance = workspace, item_ids, random.Random(number)
        self.user = people.pick_name(workspace, LOCAL_USER, f"annotator {number}")
        self.saved: dict[int, str] = {}
        self.seconds: list[float] = []
        self.errors = 0

    def work(self, finished: threading.Event) -> None:
        for item_id in self.item_ids:
            if finished.wait(self.chance.uniform(0, 2 * SECONDS_PER_LABEL)):
                return
            label, start = self.chance.choice(SENTIMENTS), time.perf_counter()
            try:
                labels.record_label(self.workspace, self.user, item_id, label, "blind")
                self.saved[item_id] = label
            except UserError:
                self.errors += 1
            self.seconds.append(time.perf_counter() - start)

    def lost(self) -> int:
        return sum(
            [record.value for record in labels.label_history(self.workspace, self.user, item_id)] != [label]
            for item_id, label in self.saved.items()
        )


def prepare(workspace: Workspace, delivery: pd.DataFrame) -> list[Annotator]:
    """One dataset has labels to learn from. The annotators' is kept out of training: they label at random."""
    taught, queue = (datasets.open_dataset(workspace, LOCAL_USER, name) for name in ("taught", "queue"))
    datasets.allow_training(workspace, LOCAL_USER, queue.id, False)
    item_ids = texts.add_texts(workspace, LOCAL_USER, taught.id, delivery["review"][:TAUGHT].tolist())
    given = delivery["label"][:TAUGHT].map({0: "negative", 1: "positive"})
    labels.label_items(workspace, LOCAL_USER, dict(zip(item_ids, given, strict=True)), "import")
    item_ids = texts.add_texts(workspace, LOCAL_USER, queue.id, delivery["review"][TAUGHT:].tolist())
    return [Annotator(workspace, number, item_ids[number::ANNOTATORS]) for number in range(ANNOTATORS)]


def keep_retraining(settings: Settings, finished: threading.Event) -> int:
    runs = 0
    while not finished.is_set():
        command = [sys.executable, "-m", "guandian", "retrain", "--task", "sentiment"]
        subprocess.run(
            command, env=os.environ | settings.environment(), check=True, stdout=subprocess.DEVNULL
        )
        runs += 1
    return runs


def measure(workspace: Workspace, data: Path, reviews: int, retraining: bool) -> dict[str, object]:
    delivery = pd.read_csv(data / "reviews" / "waimai_10k.csv.gz").query("split == 'train'")
    annotators = prepare(workspace, delivery.sample(frac=1, random_state=0))
    table = pd.read_csv(data / "reviews" / "jd_rated.csv.gz", dtype=str, nrows=reviews)
    content = table.to_csv(index=False).encode()

    finished = threading.Event()
    with worker.beside_server(workspace.settings), ThreadPoolExecutor(ANNOTATORS + 1) as pool:
        labelling = [pool.submit(annotator.work, finished) for annotator in annotators]
        runs = pool.submit(keep_retraining, workspace.settings, finished) if retraining else None
        try:
            start = time.perf_counter()
            job = importing.start_import(workspace, LOCAL_USER, "imported", [read_reviews(content, "jd.csv")])
            while not (job := jobs.get_job(workspace, LOCAL_USER, job.id)).finished:
                time.sleep(0.5)
            elapsed = time.perf_counter() - start
        finally:
            finished.set()
    for each in labelling:
        each.result()

    milliseconds = 1000 * np.concatenate([annotator.seconds for annotator in annotators])
    return {
        "Database": workspace.database.url.get_backend_name(),
        f"Import of {len(table):,} reviews": f"{job.state} in {elapsed:.0f} s",
        "Retrainings": runs.result() if runs else 0,
        "Labels saved": sum(len(annotator.saved) for annotator in annotators),
        "Labels lost": sum(annotator.lost() for annotator in annotators),
        "Errors shown": sum(annotator.errors for annotator in annotators),
        "To save a label, median": f"{np.median(milliseconds):.0f} ms",
        "To save a label, 95th percentile": f"{np.percentile(milliseconds, 95):.0f} ms",
        "To save a label, slowest": f"{milliseconds.max():.0f} ms",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds reviews/")
    parser.add_argument("--database-url", help="an empty PostgreSQL database; SQLite if left out")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--retraining", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as home,
        Workspace.open(Settings(home=Path(home), database_url=options.database_url)) as workspace,
    ):
        with workspace.read() as connection:
            if not is_unused(connection):
                raise SystemExit("That database holds data. Give the benchmark an empty one.")
        results = measure(workspace, options.data, options.reviews, options.retraining)
    print("| Measure | Result |\n|---|---|")
    for name, value in results.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
