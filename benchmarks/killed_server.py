"""Kills the server and its worker at random moments, and counts what they had acknowledged and then lost.

python -m benchmarks.killed_server [--kills 20] [--database-url postgresql://.../an_empty_database]
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count

import httpx

from benchmarks.timing.desk import client_of
from engine.labels import SENTIMENTS
from tests.browser.harness import Server

LABELLED, POSTED = 5000, 50


def post_reviews(client: httpx.Client, dataset: str, texts: list[str]) -> int:
    body = {"reviews": [{"text": text} for text in texts]}
    return client.post("/import", params={"dataset": dataset}, json=body).raise_for_status().json()["id"]


def finished(client: httpx.Client, job_id: int) -> dict:
    while not (job := client.get(f"/jobs/{job_id}").raise_for_status().json())["finished"]:
        time.sleep(0.2)
    return job


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--database-url", default="")
    options = parser.parse_args()
    chance, numbers = random.Random(0), count(1)
    labels: dict[int, str] = {}
    imports: dict[int, list[str]] = {}

    with (
        tempfile.TemporaryDirectory() as home,
        Server(home, DATABASE_URL=options.database_url, GUANDIAN_JOB_TIMEOUT="2") as server,
        client_of(server) as client,
    ):
        texts = [f"第{number}箱苹果很甜" for number in range(LABELLED)]
        finished(client, post_reviews(client, "labelled", texts))
        waiting = [item["id"] for item in server.json("export", "--dataset", "labelled")]
        for _ in range(options.kills):
            post_reviews(client, "warm-up", ["很好"])  # loads the readers
            killer = threading.Timer(chance.uniform(0, 3), server.stop)
            killer.start()
            with suppress(httpx.TransportError):
                for number in numbers:
                    if number % 10 and waiting:
                        given = {"item_id": waiting.pop(), "label": chance.choice(SENTIMENTS)}
                        client.post("/labels", json={"labels": [given]}).raise_for_status()
                        labels[given["item_id"]] = given["label"]
                    else:
                        texts = [f"第{number}晚第{row}条，物流很快" for row in range(POSTED)]
                        imports[post_reviews(client, "nightly", texts)] = texts
            killer.join()
            server.start()

        for job_id in imports:
            finished(client, job_id)
        kept = {
            row["id"]: row["label"]
            for row in server.json("export", "--dataset", "labelled")
            if row["corrected"]
        }
        scored = {row["text"] for row in server.json("export", "--dataset", "nightly") if row["label"]}

    posted = {text for texts in imports.values() for text in texts}
    lost_labels, lost_reviews = len(labels.items() - kept.items()), len(posted - scored)
    print(f"Lost: {lost_labels} of {len(labels):,} labels, and {lost_reviews} of {len(posted):,} reviews.")
    sys.exit(bool(lost_labels or lost_reviews))


if __name__ == "__main__":
    main()
