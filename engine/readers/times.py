"""Dates and times, however they are spelled, as China's clock showed them."""

import re
import unicodedata
import warnings
from datetime import datetime, timedelta

import pandas as pd

from engine.errors import UserError
from engine.readers.cells import by_distinct, holds

_CHINA = timedelta(hours=8)
_EARLIEST, _LATEST = datetime(1990, 1, 1), datetime(2100, 1, 1)
_CLOCK = (
    r"(?:[\sT_,]*(?:(?:星期|周).\s*)?(?P<before>[上下中]午|晚上|凌晨)?\s*(?P<hour>\d\d?)[:时点](?P<minute>\d\d?)"
    r"(?:[:分](?P<second>\d\d?)(?:[.,]\d+)?)?[分秒]?\s*(?P<after>[AaPp][Mm]\b)?"
    r"\s*(?P<zone>Z\b|UTC\b|[+-]\d\d:?\d\d\b)?)?"
)
# A few words may come first (发表于), and a SKU before or after.
_DATE = re.compile(
    r"(?P<lead>\D{0,12}?|.{1,100}?\s(?=20\d\d[-/年]))"
    r"(?P<a>\d{4}|\d\d?)\s*(?P<mark>[-/.年])\s*(?P<b>\d\d?)\s*[-/.月]\s*(?P<c>\d{4}(?!:)|\d\d?)\s*[日号]?"
    rf"{_CLOCK}(?!\d)(?P<rest>.*)",
    re.DOTALL,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[ T]?(\d\d):?(\d\d):?(\d\d)?)?(?:\.0)?")
_NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?")
_ENGLISH = re.compile(
    r"(?=.*\d{4}|\d\d?-\w{3}-\d\d).*\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[ -~]*", re.I
)
_NO_SKU = re.compile(
    r"(?:星期|周).|[\d:：.\s-]*|来自.*|[A-Z]{3}|.{0,3}[于在]|.{0,4}(?:评[论价]?|时间|日期)[:：]?"
)
# JD shows where the shopper was beside the time.
_PROVINCES = frozenset(
    re.findall(
        "内蒙古|黑龙江|..",
        "北京天津河北山西内蒙古辽宁吉林黑龙江上海江苏浙江安徽福建江西山东河南湖北湖南广东广西海南"
        "重庆四川贵州云南西藏陕西甘肃青海宁夏新疆",
    )
)
_ORDERS = ("abc", "cab", "cba")  # which numbers are the year, the month and the day


def read_times(cells: pd.Series, name: str) -> pd.Series:
    """Null where a cell is no date. Raises if the column does not show whether day or month comes first."""
    times = pd.to_datetime(cells, format="%Y-%m-%d %H:%M:%S", errors="coerce", cache=False)
    times = times.where(times.between(_EARLIEST, _LATEST)).astype("datetime64[s]")
    rest = times.isna() & (cells != "")
    if rest.any():
        order = _order(cells[rest], name)
        times[rest] = by_distinct(cells[rest], lambda cell: parse_time(cell, order), "datetime64[s]")
    return times


def is_time(cell: str) -> bool:
    return any(parse_time(cell, order) for order in _ORDERS)


def beside_date(cell: str) -> str:
    """The SKU in a cell such as 2025年2月5日 · 10ml*30支, or 红色 500g 2025-02-05 10:01 浙江."""
    found = _DATE.match(cell)
    parts = (part.strip(" \t\n·•|/,，;；-'") for part in found.group("lead", "rest")) if found else ()
    return next((part for part in parts if not _NO_SKU.fullmatch(part) and part not in _PROVINCES), "")


def parse_time(cell: str, order: str = "abc") -> datetime | None:
    text = unicodedata.normalize("NFKC", cell[:200]).strip()
    try:
        time = _parse(text, order)
    except (ValueError, OverflowError):
        return None
    return time if time and _EARLIEST <= time < _LATEST else None


def _parse(text: str, order: str) -> datetime | None:
    if found := _DATE.match(text):
        return _from_parts(found, order)
    if found := _COMPACT.fullmatch(text):
        return datetime(*(int(part or 0) for part in found.groups()))  # type: ignore[arg-type]
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    text = text.partition(" (")[0]  # JavaScript ends with the zone's name: (中国标准时间)
    if len(text) < 50 and _ENGLISH.fullmatch(text):
        with warnings.catch_warnings(action="ignore"):
            stamp = pd.Timestamp(text.replace("CST", "").replace("GMT+", "+"))
        return (stamp.tz_convert(None) + _CHINA if stamp.tz else stamp).floor("s").to_pydatetime()
    return None


def _from_parts(found: re.Match[str], order: str) -> datetime | None:
    year, month, day = found.group(*("abc" if len(found["a"]) == 4 or found["mark"] == "年" else order))
    hour = int(found["hour"] or 0)
    if half := found["before"] or found["after"]:
        is_late = half.lower() in ("下午", "晚上", "pm") or (half == "中午" and hour != 11)
        hour = hour % 12 + 12 * is_late
    full_year = int(year) + 2000 * (len(year) == 2)
    time = datetime(
        full_year, int(month), int(day), hour, int(found["minute"] or 0), int(found["second"] or 0)
    )
    if len(year) == 2 and time.year > datetime.now().year:
        return None
    if not (zone := found["zone"]):
        return time
    offset = (
        timedelta() if zone.isalpha() else timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[-2:]))
    )
    return time - offset + _CHINA


def _from_number(number: float) -> datetime | None:
    if number < 100_000:  # Excel counts days
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    while number > 1e11:  # milliseconds and finer
        number /= 1000
    return datetime(1970, 1, 1) + timedelta(seconds=int(number)) + _CHINA


def _order(cells: pd.Series, name: str) -> str:
    """The one order of year, month and day in which the most of the column's dates are valid."""
    dates = cells.str.strip()
    dates = dates[holds(dates, r"^\d\d?[-/.]\d\d?[-/.]\d")].str.replace(r"[ T].*", "", regex=True)
    dates = dates.drop_duplicates().iloc[:5000]
    readings = {order: tuple(parse_time(date, order) for date in dates) for order in _ORDERS}
    fewest = min(reading.count(None) for reading in readings.values())
    best = [order for order, reading in readings.items() if reading.count(None) == fewest]
    for row, date, one, other in zip(dates.index, dates, readings[best[0]], readings[best[-1]], strict=True):
        if one != other:
            raise UserError(
                f"{name}: the date {date} in row {row} is ambiguous: nothing shows the order of its day and "
                "month. Save the dates year first, as in 2025-02-05.",
                f"{name}：第 {row} 行的日期 {date} 有歧义，无法判断年、月、日的顺序。"
                "请保存为 2025-02-05 这样的格式。",
            )
    return best[0]
