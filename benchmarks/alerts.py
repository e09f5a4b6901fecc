"""Measures the alerts on jd_rated's products: how often a planted rise is found, and a false one raised.

python -m benchmarks.alerts --data ../shared/data [--split test] [--levels 0.05 0.1 0.2]
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from engine.insights.rises import LEVEL, Rise, find_rises
from engine.insights.scrapes import bands_of, scrape_sign, strata_of
from engine.issues import find_complaints
from engine.model_files import shipped, shipped_tagger
from recipes import corpora

# Planted reviews are real ones, picked by a plain keyword, so that what the models miss counts as a miss.
PLANTED = {
    "mould": "发霉|长毛|霉变",
    "insects": "虫子|生虫",
    "price_drop": "降价",
    "slow_delivery": "(?:物流|快递)太?慢",
    "damaged_parcel": "包装.?破",
}
MONTH, MONTHS, BEFORE, AFTER = 300, 7, 0.02, 0.10
FEWEST = 100
SHUFFLES = 20


def read(data: Path, split: str) -> pd.DataFrame:
    table = corpora.reviews(data, "jd_rated", split)
    texts = table["text"].astype(str).tolist()
    found = map(
        find_complaints, texts, shipped_tagger().find(texts), shipped("default").predict(texts).labels
    )
    issues = [[complaint.issue for complaint in each] for each in found]
    return table.assign(issues=issues, day=pd.to_datetime(table["time"]).dt.floor("D"))


def alerts(reviews: pd.DataFrame, level: float, bands: str = "default") -> list[Rise]:
    """`bands` is "default" for what the product does, or "always" or "never" to work within star bands."""
    days, stars = reviews["day"].to_numpy("datetime64[D]"), bands_of(reviews["stars"].to_numpy())
    sign = scrape_sign(stars, days) if bands == "default" else "runs_out" if bands == "always" else None
    rows = defaultdict(list)
    for row, issues in enumerate(reviews["issues"]):
        for issue in issues:
            rows[issue].append(row)
    issues = {issue: np.array(own) for issue, own in rows.items()}
    return find_rises(days, np.zeros(len(days), dtype=int), strata_of(stars, sign), issues, level)


def planted(
    product: pd.DataFrame, table: pd.DataFrame, rng: np.random.Generator
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Months drawn from the product's own reviews. In the last, each has the issue with the higher chance."""
    months = np.repeat(np.arange(MONTHS), MONTH)
    for issue, words in PLANTED.items():
        others = product[~product["text"].str.contains(re.compile(words))]
        carriers = table[table[issue] & (table["stars"] <= 3)]
        has_it = rng.random(len(months)) < np.where(months == MONTHS - 1, AFTER, BEFORE)
        drawn = np.where(
            has_it, rng.choice(carriers.index, len(months)), rng.choice(others.index, len(months))
        )
        days = (np.datetime64("2024-01") + months).astype("datetime64[D]") + rng.integers(0, 28, len(months))
        yield issue, table.loc[drawn].assign(day=days)


def measure(table: pd.DataFrame, level: float) -> dict[str, list[bool]]:
    rng = np.random.default_rng(0)
    results = defaultdict(list)
    for _, product in table.groupby("product_id"):
        if len(product) < FEWEST:
            continue
        for issue, reviews in planted(product, table, rng):
            for bands in ("default", "always"):
                found = any(rise.issue == issue and rise.ongoing for rise in alerts(reviews, level, bands))
                results[f"Planted rise found (star bands: {bands})"].append(found)
        for _ in range(SHUFFLES):
            shuffled = product.assign(day=rng.permutation(product["day"].to_numpy()))
            results["Any alert, dates shuffled"].append(bool(alerts(shuffled, level)))
        for bands in ("default", "never"):
            results[f"Any alert, real dates (star bands: {bands})"].append(
                bool(alerts(product, level, bands))
            )
        sign = scrape_sign(bands_of(product["stars"].to_numpy()), product["day"].to_numpy("datetime64[D]"))
        results["Taken for a scrape"].append(sign is not None)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds reviews/jd_rated.csv.gz"
    )
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--levels", type=float, nargs="+", default=[LEVEL], help="compare them on train only")
    options = parser.parse_args()

    table = read(options.data, options.split)
    table = table.assign(**{issue: table["text"].str.contains(words) for issue, words in PLANTED.items()})
    print("| Level | Measure | Count | Share |\n|---|---|---|---|")
    for level in options.levels:
        for name, outcomes in measure(table, level).items():
            print(f"| {level} | {name} | {sum(outcomes)} of {len(outcomes)} | {np.mean(outcomes):.1%} |")


if __name__ == "__main__":
    main()
