"""Times the merchant's main job in Chromium: from choosing a file of real reviews to the finished charts.

python -m benchmarks.file_to_charts --data ../shared/data [--reviews 100000]
"""

import argparse
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import App, Server, launch_chromium

HEADERS = {"text": "评论内容", "stars": "评分", "time": "评论时间", "product_id": "商品ID"}
LONGEST_MS = 1_800_000


class PeakMemory(threading.Thread):
    """The most that the server and its worker held together, in resident bytes."""

    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self.server, self.peak = server, 0

    def run(self) -> None:
        while self.server.process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                self.peak = max(self.peak, sum(each.memory_info().rss for each in self.server.processes()))
            time.sleep(0.2)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"| {name} | {time.perf_counter() - start:.1f} s |", flush=True)


def file_to_charts(app: App, file: Path, reviews: int) -> None:
    app.page.locator('input[type="file"]').set_input_files(file)
    app.page.get_by_role("button", name=f"Import {reviews:,} reviews").click(timeout=LONGEST_MS)
    app.page.get_by_role("button", name="See the charts").click(timeout=LONGEST_MS)
    expect(app.page.locator(".js-plotly-plot")).to_have_count(4)


def look_around(app: App) -> None:
    with timed("Overview, filtered by a word"):
        app.page.get_by_role("textbox", name="Search").fill("客服")
        app.page.keyboard.press("Enter")
        app.settle()
    with timed("Reviews, first visit (loads the model)"):
        app.click("Reviews", role="link")
    with timed("Reviews, next page"):
        app.click("Page 2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds reviews/jd_rated.csv.gz"
    )
    parser.add_argument("--reviews", type=int, default=100_000)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder) / "reviews.csv"
        table = pd.read_csv(options.data / "reviews" / "jd_rated.csv.gz", dtype=str, nrows=options.reviews)
        table[list(HEADERS)].rename(columns=HEADERS).to_csv(file, index=False)
        browser = launch_chromium(playwright)
        if browser is None:
            raise SystemExit("Install Chromium first.")

        print("| Step | Result |\n|---|---|")
        server = Server(Path(folder) / "home")
        app = App(browser, server)
        try:
            with timed("From `serve` to the first page"):
                server.start()
                app.page.goto(server.url)
                expect(app.page.locator("h1")).to_be_visible()
            memory = PeakMemory(server)
            memory.start()
            app.open("datasets")
            with timed(f"{len(table):,} reviews from file to charts"):
                file_to_charts(app, file, len(table))
            print(f"| Peak memory of server and worker | {memory.peak / 1e9:.2f} GB |")
            look_around(app)
        finally:
            server.stop()
    print("\nThe last three times include the 0.4 s for which a page must be idle to count as drawn.")


if __name__ == "__main__":
    main()
