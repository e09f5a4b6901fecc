"""Times each merchant page and drawer in Chromium, on 100,000 real reviews and on ten copies of them.

python -m benchmarks.views --data ../shared/data [--reviews 100000] [--copies 1 10] [--home FOLDER]
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright
from sqlalchemy import func, insert, select

from benchmarks.file_to_charts import HEADERS
from db.queries import datasets as dataset_queries
from db.tables.insights import complaints, copies, hazards
from db.tables.items import items, opinions
from guandian.services import datasets, importing, jobs
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace
from tests.browser.harness import App, Server, launch_chromium

PAGES = ("Overview", "Aspects", "Fix first", "What changed", "Compare", "Needs attention", "Reviews")
IDLE_SECONDS = 0.4  # for which a page must be idle to count as drawn


def fill(workspace: Workspace, data: Path, reviews: int, times: int) -> int:
    """Imports the reviews once, then copies their scored rows until the dataset holds them `times` over."""
    if not datasets.list_datasets(workspace, LOCAL_USER):
        table = pd.read_csv(data / "reviews" / "jd_rated.csv.gz", dtype=str, nrows=reviews)
        content = table[list(HEADERS)].rename(columns=HEADERS).to_csv(index=False).encode()
        file = importing.preview(workspace, LOCAL_USER, content, "reviews.csv")
        jobs.run_job(workspace, LOCAL_USER, importing.start_import(workspace, LOCAL_USER, "shop", [file]).id)
    dataset = datasets.find_dataset(workspace, LOCAL_USER, "shop")
    for _ in range(times - round(dataset.size / reviews)):
        with workspace.write() as connection:
            shift = connection.execute(select(func.max(items.c.id))).scalar_one()
            for stored in (items, opinions, complaints, hazards, copies):
                moved = ("id", "item_id", "identity", "cluster")
                columns = [column + shift if column.name in moved else column for column in stored.c]
                rows = select(*columns).where(stored.c[0] <= reviews)
                connection.execute(insert(stored).from_select(stored.c.keys(), rows))
            dataset_queries.grow(connection, dataset.id, reviews)
    return datasets.find_dataset(workspace, LOCAL_USER, "shop").size


def steps(app: App) -> Iterator[tuple[str, Callable[[], object]]]:
    def search(word: str) -> None:
        app.page.get_by_role("textbox", name="Search").fill(word)
        app.page.keyboard.press("Enter")
        app.settle()

    def visit(page: str) -> None:
        app.page.get_by_test_id("stSidebarNav").get_by_role("link", name=page).click()
        app.settle()

    def close() -> None:
        app.page.keyboard.press("Escape")
        app.settle()

    for page in PAGES:
        yield f"{page}, first visit", partial(visit, page)
    for page, word in zip(PAGES, ("客服", "包装", "味道", "质量", "效果", "京东", "物流"), strict=True):
        visit(page)
        yield f"{page}, filtered by a word", partial(search, word)
    search("")
    visit("Aspects")
    yield "From a bar to its reviews", partial(app.click_mark, "aspects", 0, 0)
    app.page.get_by_role("dialog").get_by_role("button", name="Neutral").first.click()
    app.settle()
    yield "Aspects, after a correction", close
    visit("Fix first")
    yield "From an issue to its reviews", partial(app.click, "Read ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds reviews/jd_rated.csv.gz"
    )
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10], help="in rising order")
    parser.add_argument("--home", type=Path, help="keeps the store here, for the next run")
    options = parser.parse_args()

    seconds: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home, browser = options.home or Path(folder), launch_chromium(playwright)
        if browser is None:
            raise SystemExit("Install Chromium first.")
        for times in options.copies:
            with Workspace.open(Settings(home=home, database_url=None)) as workspace:
                column = seconds[f"{fill(workspace, options.data, options.reviews, times):,}"] = {}
            with Server(home) as server:
                app = App(browser, server)
                app.open()
                for name, step in steps(app):
                    start = time.perf_counter()
                    step()
                    column[name] = time.perf_counter() - start - IDLE_SECONDS
                assert not app.failures()
                app.close()
    print(f"| Step | {' | '.join(seconds)} |\n|---|{'---|' * len(seconds)}")
    for name, row in pd.DataFrame(seconds).iterrows():
        print(f"| {name} | {' | '.join(f'{value:.2f} s' for value in row)} |")
    print("\nThe first visits to Overview and Reviews also load the segmenter and the model, once a server.")


if __name__ == "__main__":
    main()
