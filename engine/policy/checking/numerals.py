"""Numbers as official texts write them: 五万, 5万, 伍万, 50,000, 1.5, 百分之二十, 三分之二."""

import re
from functools import lru_cache

import cn2an

_HAN = "零〇一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟"
_ARABIC = r"(?<!\d)(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,12}(?!\d))(?:\.\d{1,6})?"
_MIXED = rf"(?:{_ARABIC} ?(?:[百千]?[万亿]|[百千])?){{1,3}}"
_WORDS = rf"[{_HAN}]{{1,20}}(?:点[零〇一二三四五六七八九]{{1,4}}[万亿]?)?"
NUMERAL = rf"(?:{_MIXED}|{_WORDS})"
FRACTION = rf"(?:[{_HAN}]{{1,3}}分之{NUMERAL}|{_ARABIC} ?[%‰]|\d{{1,2}}/\d{{1,2}}(?![\d/]))"

_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "亿": 100_000_000}
_SIGNS = {"%": 100, "‰": 1000}


@lru_cache(maxsize=4096)
def value(numeral: str) -> float | None:
    """The value of a NUMERAL or a FRACTION in normalised text. None where it is no number, as in 千万."""
    numeral = numeral.replace(",", "").replace(" ", "").replace("〇", "零")
    if numeral[-1] in _SIGNS:
        return float(numeral[:-1]) / _SIGNS[numeral[-1]]
    if "分之" in numeral:
        whole, part = numeral.split("分之")
        return _ratio(value(part), _SCALES.get(whole) or value(whole))
    if "/" in numeral:
        return _ratio(*map(value, numeral.split("/")))
    if numeral[0].isdigit():
        return _mixed(numeral)
    if "点" in numeral and numeral[-1] in "万亿":
        return (value(numeral[:-1]) or 0) * _SCALES[numeral[-1]]
    try:
        return float(cn2an.cn2an(numeral, "normal"))
    except (ValueError, KeyError):
        return None


def scale(numeral: str) -> int:
    """The 万 of 五万, which the first number of 一至五万元 leaves unsaid."""
    return _SCALES[numeral[-1]] if numeral[-1] in "百千万亿" else 1


def _ratio(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def _mixed(numeral: str) -> float | None:
    total = 0.0
    for digits, scales in re.findall(r"([\d.]+)(\D*)", numeral):
        if digits.count(".") > 1:
            return None
        term = float(digits)
        for character in scales:
            term *= _SCALES[character]
        total += term
    return round(total, 6)
