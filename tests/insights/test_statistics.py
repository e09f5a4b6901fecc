"""Scrapes, shares, costs and rises, on invented columns."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from engine.insights.costs import issue_costs
from engine.insights.rises import find_rises, rise_p_value
from engine.insights.scrapes import BAD, GOOD, MIDDLE, scrape_sign, shop_weights, strata_of
from engine.insights.shares import Breakdown


def shop(good, middle, bad):
    """Bands and days of reviews in the order of time, from each band's count in each month of 2025."""
    rng = np.random.default_rng(0)
    bands = np.repeat(np.repeat(np.int8([GOOD, MIDDLE, BAD]), len(good)), [*good, *middle, *bad])
    months = np.repeat(np.tile(np.arange(len(good)), 3), [*good, *middle, *bad])
    days = (np.datetime64("2025-01") + months).astype("datetime64[D]") + rng.integers(0, 28, len(months))
    order = np.lexsort([rng.random(len(days)), days])
    return bands[order], days[order]


def rises(bands, days, complains):
    strata = strata_of(bands, scrape_sign(bands, days))
    return find_rises(days, np.zeros(len(days), dtype=int), strata, {"mould": np.flatnonzero(complains)})


@pytest.mark.parametrize(
    ("counts", "sign"),
    [
        (([100] * 6, [100] * 6, [100] * 6), "even_tabs"),
        (([200] * 4 + [2] * 8, [5] * 12, [8] * 12), "runs_out"),
        (([5, 10, 20, 200, 300, 400], [0, 0, 1, 5, 5, 5], [0, 1, 0, 5, 5, 5]), "full_tab"),
        (([280] * 12, [10] * 12, [10] * 12), None),
        (([240] * 4, [10] * 4, [10] * 4), None),
        (([280] * 10 + [200] * 2, [10] * 12, [10] * 10 + [90] * 2), None),
    ],
)
def test_a_scrape_is_told_from_a_steady_shop_and_from_one_that_got_worse(counts, sign):
    assert scrape_sign(*shop(*counts)) == sign


def test_a_small_scrape_is_known_by_its_order_or_by_the_shops_totals():
    bands, days = shop([40] * 5, [3] * 5, [3] * 5)
    assert scrape_sign(bands, days) is None
    assert scrape_sign(np.sort(bands), days) == "blocks"
    assert scrape_sign(bands, days, (20_000, 100, 100)) == "totals"


def test_weights_give_back_the_shops_mix_but_never_invent_a_missing_tab():
    bands, _ = shop([520], [200], [280])
    everyone = np.ones(1000, dtype=bool)
    weights = shop_weights(bands, everyone, (97_400, 1000, 1600))
    (share,) = Breakdown(np.zeros(1000, dtype=int), 1, weights).shares(np.flatnonzero(bands == BAD))
    assert (share.count, share.value) == (280, pytest.approx(0.016))
    for only in (BAD, GOOD):
        assert shop_weights(np.full(1000, only), everyone, (97_400, 1000, 1600)) is None


def test_an_interval_is_wilsons():
    (share,) = Breakdown(np.zeros(300, dtype=int), 1).shares(np.arange(6))
    assert (share.low, share.high) == pytest.approx(
        stats.binomtest(6, 300).proportion_ci(method="wilson"), 1e-3
    )


def test_groups_that_differ_only_in_their_mix_of_stars_get_the_same_share():
    groups = np.repeat([0, 0, 1, 1, -1], [90, 10, 20, 80, 50])
    bands = np.repeat([GOOD, BAD, GOOD, BAD, BAD], [90, 10, 20, 80, 50])
    first, second = Breakdown(groups, 2, strata=bands).shares(np.flatnonzero(bands == BAD))
    assert first.value == pytest.approx(second.value) == pytest.approx(0.45)
    assert first.against(second) is None


def test_three_reviews_are_never_ranked():
    breakdown = Breakdown(np.repeat([0, 1], [3, 500]), 2)
    tiny, large = breakdown.shares(np.arange(8))
    assert (tiny.value, tiny.against(large)) == (1, None)
    assert [group for group, _ in breakdown.highest(np.arange(8), 1)] == [1]


def test_costs_share_out_the_lost_stars_and_count_none_twice():
    rows = {"mould": np.array([0, 1]), "stale": np.array([1]), "quality": np.array([1, 2])}
    costs = issue_costs(5.0 - np.array([1, 1, 3, 5, 4]), np.ones(5), rows)
    assert {issue: cost.value for issue, cost in costs.items()} == pytest.approx(
        {"mould": 6 / 5, "stale": 2 / 5, "quality": 2 / 5}
    )
    assert all(cost.low < cost.value < cost.high for cost in costs.values())


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 60), min_size=4, max_size=4))
def test_with_one_stratum_the_test_is_fishers(cells):
    table = np.reshape(cells, (2, 2))
    expected = stats.fisher_exact(table, alternative="greater").pvalue
    assert rise_p_value(table[None, :, 0], table.sum(axis=1)[None]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("months", "last", "ongoing"), [((11, 12), date(2025, 12, 28), True), ((6,), date(2025, 6, 30), False)]
)
def test_a_rise_is_one_alert_from_its_first_month_to_its_last(months, last, ongoing):
    bands, days = shop([280] * 12, [10] * 12, [10] * 12)
    high = np.isin(days.astype("datetime64[M]").astype(int) % 12 + 1, months)
    (rise,) = rises(bands, days, np.arange(len(days)) % np.where(high, 10, 50) == 0)
    assert (rise.period.first, rise.period.last, rise.ongoing) == (date(2025, months[0], 1), last, ongoing)


def test_good_reviews_running_out_is_no_rise_but_a_rise_among_the_bad_ones_still_is():
    bands, days = shop([120] * 8 + [2] * 4, [5] * 12, [15] * 12)
    steady = (bands == BAD) & (np.cumsum(bands == BAD) % 3 == 0)
    plain = np.zeros(len(days), dtype=int)
    assert find_rises(days, plain, plain, {"mould": np.flatnonzero(steady)})
    assert rises(bands, days, steady) == []
    assert rises(bands, days, steady | ((bands != GOOD) & (days >= np.datetime64("2025-12-01"))))


def test_reviews_without_dates_raise_nothing():
    bands, days = shop([100], [5], [5])
    assert rises(bands, np.full_like(days, "NaT"), bands == BAD) == []
