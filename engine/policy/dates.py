"""Dates as official documents write them, and what a document says of its own life."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from engine.policy.lines import NUMBER, ordinal

_DIGITS = str.maketrans("〇○零ＯOО一二三四五六七八九", "000000123456789")
DATE = re.compile(
    r"([\d〇○零ＯOО一二三四五六七八九]{4})\s*(?:年|[-/.](?=\d+[-/.]))\s*([\d一二三四五六七八九十]{1,2})\s*[月\-/.]"
    r"\s*([\d一二三四五六七八九十]{1,3})\s*日?"
)
_IN_FORCE = r"[^。；，]{0,4}?(?:施行|实施|执行|生效|试行)"
_SELF = (
    r"本[^\W条]{0,4}?(?:法|法典|条例|规定|细则|规则|通知|意见|决定|解释|"
    "通告|公告|方案|措施|规范|规程|文件|通则|批复)"
)
_STARTS_ON = re.compile(
    rf"(?:{_SELF}|公布|发布|印发给你们)[^。；《]{{0,12}}?[自从于]\s*{DATE.pattern}{_IN_FORCE}"
)
_STARTS_AFTER = re.compile(rf"{_SELF}自(?:公布|发布|印发)(?:之日)?起?满?\s*({NUMBER})\s*[日天]后")
_EXPIRES = re.compile(
    rf"(?:(?:{_SELF}的?|(?:施行|实施|执行)[，。,])有效期|{_SELF}[^。]{{0,20}}(?:施行|实施|执行)至)"
    rf"(?:[至到]?\s*{DATE.pattern}|为?\s*({NUMBER})\s*年(?!\s*\d))"
)


def dates_in(text: str) -> list[date]:
    """Every real date in `text`: 2019年8月20日, 二〇一九年八月二十日 or 2019-08-20."""
    found = []
    for year, month, day in DATE.findall(text):
        try:
            found.append(date(int(year.translate(_DIGITS)), ordinal(month), ordinal(day)))
        except ValueError:
            continue
    return [day for day in found if 1900 < day.year < 2200]


def effective_date(text: str, issued: date | None) -> date | None:
    """When this wording takes effect. An amended law keeps its first 施行 date, which is too early."""
    stated = [day for found in _STARTS_ON.finditer(text) for day in dates_in(found[0])]
    if not stated and issued and (delay := _STARTS_AFTER.search(text)):
        return issued + timedelta(days=ordinal(delay[1]))
    return max(filter(None, (*stated[-1:], issued)), default=None)


def expiry_date(text: str, effective: date | None) -> date | None:
    """The first day after the 有效期 that a document gives itself."""
    found = _EXPIRES.search(text) if "有效期" in text or "行至" in text else None
    if found is None:
        return None
    if last_days := dates_in(found[0]):
        return last_days[-1] + timedelta(days=1)
    years = ordinal(found[4] or "0")
    return effective + relativedelta(years=years) if effective and 0 < years < 100 else None
