from collections import Counter
from datetime import date, timedelta
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import ForbiddenError, NotFoundError
from engine.insights.periods import Period, Step, period_of
from guandian.services import items, jobs, labels, samples
from guandian.services.items import Filter
from guandian.services.overview import negative_words, overview
from guandian.users import Role

HEADER = ("评论内容", "评分", "评论时间", "商品名称", "商品规格")
ROWS = [
    ("很甜", 5, "2026-01-05 10:00", "脐橙", "5斤"),
    ("好吃", 5, "2026-01-31 23:59", "脐橙", "10斤"),
    ("烂了", 5, "2026-03-01 00:00", "脐橙", "10斤"),
    ("一般", 3, "2026-12-01 09:00", "绿茶", "罐装"),
    ("此用户未填写评价内容", 1, "2026-12-02 09:00", "绿茶", "罐装"),
]
LABELS = {"很甜": "positive", "好吃": "positive", "烂了": "negative", "一般": "neutral"}


@pytest.fixture
def shop(workspace, user, import_rows):
    """The test sets each label, so that no count depends on the model."""
    everything = Filter((import_rows([dict(zip(HEADER, row, strict=True)) for row in ROWS]).id,))
    for item in items.list_items(workspace, user, everything).items:
        if not item.placeholder:
            labels.record_label(workspace, user, item.id, LABELS[item.text])
    return everything


def test_every_chart_counts_the_effective_labels(workspace, user, shop):
    found = overview(workspace, user, shop)
    assert found.sentiment.counts == Counter(positive=2, negative=1, neutral=1)
    assert [(each.key, each.total) for each in found.products] == [("脐橙", 3), ("绿茶", 1)]
    assert (found.skus[0].key, found.skus[0].share("negative")) == ("10斤", 0.5)
    assert {each.key: each.counts["negative"] for each in found.ratings} == {3: 0, 5: 1}
    assert [(each.key.first.month, each.total) for each in found.periods] == [(1, 2), (3, 1), (12, 1)]


def test_a_placeholders_stars_count_but_it_has_no_sentiment(workspace, user, shop):
    found = overview(workspace, user, shop)
    assert (found.reviews, found.placeholders, found.sentiment.total) == (5, 1, 4)
    assert found.mean_rating == pytest.approx(19 / 5)


def test_one_filter_narrows_every_chart_and_a_short_span_goes_by_day(workspace, user, shop):
    found = overview(workspace, user, Filter(shop.datasets, products=("脐橙",), until=date(2026, 1, 31)))
    assert (found.reviews, found.step, len(found.periods), len(found.skus)) == (2, "day", 2, 2)


def test_text_alone_still_gives_its_sentiment(workspace, user, import_rows):
    found = overview(workspace, user, Filter((import_rows(["很甜很好吃", "全是烂的"]).id,)))
    assert found.sentiment.total == 2
    assert (found.periods, found.products, found.skus, found.ratings) == ((), (), (), ())
    assert found.mean_rating is None


@pytest.mark.parametrize("service", [overview, negative_words])
def test_others_cannot_see_a_shops_figures(workspace, make_user, shop, service):
    with pytest.raises(NotFoundError):
        service(workspace, make_user(Role.MERCHANT), shop)
    with pytest.raises(ForbiddenError):
        service(workspace, make_user(Role.ANNOTATOR), shop)


@settings(derandomize=True, deadline=None)
@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.sampled_from(get_args(Step)))
def test_periods_cover_the_calendar_with_no_gap_or_overlap(day, step):
    period = period_of(day, step)
    assert period.first <= day <= period.last
    assert period_of(period.first, step) == period_of(period.last, step) == period
    assert period_of(period.last + timedelta(days=1), step).first == period.last + timedelta(days=1)
    assert period_of(date(2024, 2, 9), "month") == Period(date(2024, 2, 1), date(2024, 2, 29))


def test_the_sample_shop_loads_once_and_shows_its_mouldy_oranges(workspace, user):
    for _ in range(2):
        job = jobs.run_job(workspace, user, samples.load_sample_reviews(workspace, user).id)
    everything = Filter((job.dataset_id,))
    found = overview(workspace, user, everything)
    assert found.reviews == len(samples.REVIEWS.read_bytes().splitlines()) - 1
    assert (len(found.periods), len(found.products)) == (12, 4)
    assert "发霉" in [word.word for word in negative_words(workspace, user, everything)]
