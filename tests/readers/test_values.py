import pandas as pd
import pytest

from engine.errors import UserError
from engine.readers.stars import stars
from engine.readers.times import read_times


def times(*cells):
    return [str(time) for time in read_times(pd.Series(cells, dtype="str"), "a.csv")]


@pytest.mark.parametrize(
    "cell", ["5", " 5.0", "５", "5星", "五星", "5分", "star5", "Star 5", "5 stars", "★★★★★", "好评"]
)
def test_five_stars_in_any_spelling(cell):
    assert stars(cell) == 5


@pytest.mark.parametrize(
    "cell",
    ["星级:4", "4.0 颗星，最多 5 颗星", "4分（满分5分）", '<div class="comment-star star4">', "allstar40"],
)
def test_stars_are_read_as_pages_show_them(cell):
    assert stars(cell) == 4


@pytest.mark.parametrize("cell", ["", "0", "6", "55", "4.8", "-1", "5星级酒店", "很好"])
def test_other_cells_are_no_stars(cell):
    assert stars(cell) is None


@pytest.mark.parametrize(
    "cell",
    [
        "2025-02-05 14:30:00",
        "2025/2/5 14:30",
        "2025.02.05 14:30:00.123",
        "２０２５-０２-０５ １４：３０",
        "2025年2月5日 14时30分",
        "2025/2/5 下午2:30",
        "2025-02-05 2:30:00 PM",
        "发表于 2025-02-05 14:30",
        "2025-02-05T06:30:00Z",
        "2025-02-05T01:30:00-05:00",
        "2025-02-05 星期三 14:30",
        "2025-02-0514:30:00",
        "红色 500g 2025-02-05 14:30",
        "Wed Feb 05 2025 14:30:00 GMT+0800 (中国标准时间)",
        "20250205143000",
        "45693.6041666667",
        "1738737000",
        "1738737000000",
        "Feb 5, 2025 2:30 PM",
        "Wed Feb 05 14:30:00 CST 2025",
    ],
)
def test_one_moment_in_any_spelling(cell):
    assert times(cell) == ["2025-02-05 14:30:00"]


@pytest.mark.parametrize(
    "cell", ["", "3天前", "02-05", "2025-02-30", "0000-00-00 00:00:00", "0", "1970-01-01 08:00:00"]
)
def test_other_cells_are_no_time(cell):
    assert times(cell) == ["NaT"]


@pytest.mark.parametrize(
    "cells", [("05/02/2025", "17/02/2025"), ("2/5/2025", "2/17/2025"), ("2/5/25", "2/17/25")]
)
def test_a_column_shows_the_order_of_day_and_month(cells):
    assert times(*cells) == ["2025-02-05 00:00:00", "2025-02-17 00:00:00"]


def test_dates_that_show_no_order_are_refused():
    with pytest.raises(UserError, match="01/02/2024 in row 0 is ambiguous"):
        times("01/02/2024", "03/04/2024")
