"""Times labelling in Chromium: from a key to the next item painted, at five keys a second.

python -m benchmarks.key_latency --data ../shared/data [--reviews 100000]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from tests.browser.deck import saved, showing, type_keys
from tests.browser.harness import App, Server, launch_chromium

KEYS = 200


def measure(app: App) -> None:
    app.open("label?name=benchmark")
    showing(app)
    pressed = type_keys(app, ("123" * KEYS)[:KEYS])
    start = time.perf_counter()
    saved(app, KEYS)
    lag = time.perf_counter() - start
    median, slow = np.percentile([each["ms"] for each in pressed if "ms" in each], [50, 95])
    print("| Labelling | |\n|---|---|")
    print(f"| Key to next item, median | {median:.0f} ms |")
    print(f"| Key to next item, 95th percentile | {slow:.0f} ms |")
    print(f"| End of typing to all {KEYS} labels stored | {1000 * lag:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--reviews", type=int, default=100_000)
    options = parser.parse_args()
    reviews = pd.read_csv(options.data / "reviews" / "jd_rated.csv.gz", nrows=options.reviews)
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as playwright:
        reviews[["text", "stars", "time"]].to_csv(file := Path(home) / "reviews.csv", index=False)
        server.cli("import", file, "--dataset", "shop")
        measure(App(launch_chromium(playwright), server))


if __name__ == "__main__":
    main()
