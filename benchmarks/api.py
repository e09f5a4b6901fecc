"""Times /api/score on a real server, from a client on the same machine: one review at a time, and in batches.

python -m benchmarks.api --data ../shared/data [--reviews 20000]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from db.statements import batches
from recipes import corpora
from tests.browser.harness import Server

SINGLES = 1000
BATCH = 1000


@contextmanager
def client_of(server: Server) -> Iterator[httpx.Client]:
    headers = {"Authorization": f"Bearer {server.cli('users', 'token', 'create', 'benchmark').strip()}"}
    with httpx.Client(base_url=f"{server.url}/api", headers=headers, timeout=300, trust_env=False) as client:
        yield client


def seconds_to_score(client: httpx.Client, texts: Sequence[str], aspects: bool) -> float:
    start = time.perf_counter()
    results = client.post("/score", json={"texts": texts, "aspects": aspects}).raise_for_status().json()
    assert len(results["results"]) == len(texts)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--reviews", type=int, default=20_000)
    options = parser.parse_args()
    table = corpora.reviews(options.data, "jd_rated", "train")
    texts = table["text"].sample(options.reviews, random_state=0).tolist()

    print("| /api/score | One review, median | 95th percentile | In batches of 1,000 |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home, Server(home) as server, client_of(server) as client:
        seconds_to_score(client, texts[:BATCH], True)  # loads the models
        for name, aspects in (("Sentiment and opinions", True), ("Sentiment alone", False)):
            alone = [1000 * seconds_to_score(client, [text], aspects) for text in texts[:SINGLES]]
            median, slow = np.percentile(alone, [50, 95])
            rate = len(texts) / sum(seconds_to_score(client, part, aspects) for part in batches(texts, BATCH))
            print(f"| {name} | {median:.1f} ms | {slow:.1f} ms | {rate:,.0f} a second |", flush=True)


if __name__ == "__main__":
    main()
