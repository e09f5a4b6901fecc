"""Finds sums, ratios, periods, ages and measures, each with the way in which it bounds."""

import math
import re
from typing import Literal, NamedTuple

from engine.policy.checking.numerals import FRACTION, NUMERAL, scale, value
from engine.policy.checking.results import Span

Bound = Literal["floor", "ceiling", "exact"]

# Each unit's dimension, and its size in that dimension. A month has 30 days, and a year twelve months.
_UNITS = {
    "元": ("money", 1.0),
    "倍": ("ratio", 1.0),
    "分钟": ("time", 1 / 1440),
    "小时": ("time", 1 / 24),
    "日": ("time", 1.0),
    "天": ("time", 1.0),
    "自然日": ("time", 1.0),
    "工作日": ("time", 7 / 5),
    "周": ("time", 7.0),
    "星期": ("time", 7.0),
    "月": ("time", 30.0),
    "季度": ("time", 90.0),
    "年": ("time", 360.0),
    "周岁": ("age", 1.0),
    "岁": ("age", 1.0),
    "毫米": ("length", 0.001),
    "厘米": ("length", 0.01),
    "米": ("length", 1.0),
    "公里": ("length", 1000.0),
    "千米": ("length", 1000.0),
    "海里": ("length", 1852.0),
    "平方米": ("area", 1.0),
    "亩": ("area", 10_000 / 15),
    "公顷": ("area", 10_000.0),
    "平方公里": ("area", 1e6),
    "毫升": ("volume", 1e-6),
    "立方米": ("volume", 1.0),
    "克": ("weight", 0.001),
    "公斤": ("weight", 1.0),
    "千克": ("weight", 1.0),
    "吨": ("weight", 1000.0),
    "人": ("people", 1.0),
    "名": ("people", 1.0),
    **{unit: (unit, 1.0) for unit in ("次", "户", "届", "分贝", "度", "学时", "课时", "子女")},
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_QUANTITY = re.compile(
    r"(?P<date>(?:(?:19|20)\d\d|[一二][九〇零○][〇零○一二三四五六七八九]{2})年(?:\w{1,2}月)?(?:\w{1,3}日)?"
    r"|[\d一二三四五六七八九十]{1,2}月(?:[\d一二三四五六七八九十]{1,3}日)?(?!内)"
    r"|第[\d零一二三四五六七八九十百千]+)"
    rf"|(?P<fraction>{FRACTION})|(?P<word>过半数?|半数|等值)"
    rf"|(?:(?P<number>{NUMERAL}|半)|(?<=每)(?=年|月|季度|周))"
    rf"(?P<more>个半|个)? ?(?P<unit>{_UNIT})(?![民级度称])"
    rf"|(?P<bare>{NUMERAL})(?=以[上下]|[至到~—-]\d|[至到~—-][一二两三四五六七八九十])"
)
_RANGE = re.compile(r"(?:以上)?[至到~—-]+")
_CEILING_AFTER = re.compile(r"(?:\(含[^)]*\))?(?:及其?|或者?)?(?:以下|以内|之内|内|为限|范围内)")
_FLOOR_AFTER = re.compile(r"(?:\(含[^)]*\))?(?:及其?|或者?)?(?:以上|以外|[以之]?前)")
_BOUND_BEFORE = re.compile(
    r"(?P<ceiling>[不未](?:得|能|应当?|可)?(?:超过|超出|高于|多于|大于|迟于|晚于|长于)|最[长高多迟]|至[多迟]"
    r"|[不未]满|不足|每隔?$)"
    r"|(?P<floor>不(?:得|能|应当?|可)?(?:少于|低于|小于|短于)|至少|最[低少短]|提前|前$|[年已]满|满$|超过|达到)"
)


class Quantity(NamedTuple):
    dimension: str
    value: float
    bound: Bound
    span: Span

    def equals(self, other: "Quantity") -> bool:
        return self.dimension == other.dimension and math.isclose(self.value, other.value, rel_tol=1e-6)


def find_quantities(text: str, offset: int = 0) -> list[Quantity]:
    """The quantities in one normalised phrase. Dates and ordinals are none."""
    matches = [match for match in _QUANTITY.finditer(text) if not match["date"]]
    found: list[Quantity] = []
    for index, match in enumerate(matches):
        previous = matches[index - 1] if index else None
        following = matches[index + 1] if index + 1 < len(matches) else None
        measure = _measure(match, following if _linked(text, match, following) else None)
        if measure is None:
            continue
        before = text[previous.end() if previous else 0 : match.start()]
        bound = _bound(before, text[match.end() :])
        if (match["word"] and bound == "exact") or (
            following and _RANGE.fullmatch(text, match.end(), following.start())
        ):
            bound = "floor"
        elif previous and _RANGE.fullmatch(before):
            bound = "ceiling"
        found.append(Quantity(*measure, bound, Span(offset + match.start(), offset + match.end())))
    return found


def _linked(text: str, match: re.Match[str], following: re.Match[str] | None) -> bool:
    between = text[match.end() : following.start()] if following else ""
    return between in ("以上", "以上、") or bool(_RANGE.fullmatch(between))


def _measure(match: re.Match[str], upper: re.Match[str] | None) -> tuple[str, float] | None:
    """`upper` ends the range that `match` begins, and lends it a unit: 一至五万元, 10-20%."""
    if match["word"]:
        return "ratio", 1.0 if match["word"] == "等值" else 0.5
    numeral = match["fraction"] or match["number"] or match["bare"]
    number = {None: 1.0, "半": 0.5}.get(numeral) or value(numeral)
    if number is None:
        return None
    if match["fraction"]:
        return "ratio", number
    if match["unit"]:
        dimension, size = _UNITS[match["unit"]]
        return dimension, (number + 0.5 * (match["more"] == "个半")) * size
    if upper and upper["fraction"]:
        return "ratio", number / 100
    if upper and upper["number"] and (top := value(upper["number"])):
        dimension, size = _UNITS[upper["unit"]]
        scaled = number * scale(upper["number"])
        return dimension, (scaled if scale(numeral) == 1 and scaled < top else number) * size
    # Drafters drop the 元 of 二万以下罚款.
    return ("money", number) if numeral[-1] in "千万" else None


def _bound(before: str, after: str) -> Bound:
    if _CEILING_AFTER.match(after):
        return "ceiling"
    if _FLOOR_AFTER.match(after):
        return "floor"
    words = list(_BOUND_BEFORE.finditer(before))
    if not words:
        return "exact"
    return "ceiling" if words[-1]["ceiling"] else "floor"
