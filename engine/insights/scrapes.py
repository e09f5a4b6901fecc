"""Recognises reviews scraped from JD's 好评, 中评 and 差评 tabs one by one, and weights them back.

Such a scrape is a sample of each tab, but says nothing of how large the tabs are, at any time.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

GOOD, MIDDLE, BAD, UNRATED = range(4)
BANDS = 4
_BAND_OF_STARS = np.array([UNRATED, BAD, MIDDLE, MIDDLE, GOOD, GOOD], dtype=np.int8)

# JD serves 100 pages of 10. Repeats and placeholders that a scraper drops leave a full tab short of that.
_FULL_TAB = range(700, 1101)
_FEWEST = 10
_STRETCHES = 24
_MOST_UNSEEN = 0.2  # of the low-star reviews, which is where the complaints are

Sign = Literal["totals", "even_tabs", "blocks", "runs_out", "full_tab"]


def bands_of(ratings: NDArray[np.integer]) -> NDArray[np.int8]:
    """Stars run from 1 to 5, with 0 for none."""
    return _BAND_OF_STARS[ratings]


def scrape_sign(
    bands: NDArray[np.int8], days: NDArray[np.datetime64], totals: Sequence[int] | None = None
) -> Sign | None:
    """What shows one product's reviews, in the order of their file, to be a tab-by-tab scrape."""
    counts = np.bincount(bands, minlength=BANDS)[:UNRATED]
    rated, low = counts.sum(), counts[MIDDLE] + counts[BAD]
    if not low:
        return None
    if totals and low >= _FEWEST:
        return "totals" if low / rated > 1.5 * (1 - totals[GOOD] / sum(totals)) else _in_time(bands, days)
    if rated >= 6 * _FEWEST and (counts[BAD] >= 0.2 * rated or low >= 0.35 * rated):
        return "even_tabs"
    if min(low, counts[GOOD]) >= _FEWEST and np.count_nonzero(np.diff(bands[bands != UNRATED])) <= 2:
        return "blocks"
    return _in_time(bands, days)


def _in_time(bands: NDArray[np.int8], days: NDArray[np.datetime64]) -> Sign | None:
    full = np.count_nonzero(bands == GOOD) in _FULL_TAB
    dated = ~np.isnat(days) & (bands != UNRATED)
    is_good, numbers = bands[dated] == GOOD, days[dated].astype(np.int64)
    if not is_good.any():
        return "full_tab" if full else None
    stretch = (numbers - numbers.min()) * _STRETCHES // (np.ptp(numbers) + 1)
    good, low = (np.bincount(stretch[which], minlength=_STRETCHES) for which in (is_good, ~is_good))
    usual = np.median(good[stretch[is_good]])
    # When a shop gets worse its good reviews go on. When a tab is cut short, they stop.
    thin = good <= usual / 5
    low_when_thin, low_otherwise = (
        low[part].sum() / max((good + low)[part].sum(), 1) for part in (thin, ~thin)
    )
    if low[thin].sum() >= _FEWEST and low_when_thin >= max(0.25, 3 * low_otherwise):
        return "runs_out"
    return "full_tab" if full and (good[good + low > 0] < usual / 3).any() else None


def strata_of(bands: NDArray[np.int8], sign: Sign | None) -> NDArray[np.int8]:
    """Parts of a product's reviews that are each a fair sample over time."""
    if sign is None:
        return np.zeros_like(bands)
    counts = np.bincount(bands, minlength=BANDS)
    # Two tabs that were both read to their end are one fair sample of the low-star reviews.
    if (
        sign in ("runs_out", "full_tab")
        and counts[[MIDDLE, BAD]].max() < min(counts[GOOD], _FULL_TAB.start) / 2
    ):
        return np.where(bands == BAD, np.int8(MIDDLE), bands)
    return bands


def shop_weights(
    bands: NDArray[np.int8], worded: NDArray[np.bool_], totals: Sequence[int]
) -> NDArray[np.float64] | None:
    """How many of the shop's reviews each one stands for. None if a tab that matters was not scraped."""
    counts = np.bincount(bands[worded], minlength=BANDS)
    shop = np.array([*totals, 0])
    if shop[counts == 0].sum() > _MOST_UNSEEN * (shop[MIDDLE] + shop[BAD]):
        return None
    return (shop / np.maximum(counts, 1))[bands] * worded
