"""Finds the matches of a pattern that a text asserts: 发霉了 counts, 没有发霉 and 怕发霉 do not."""

import re

_REACH = 10
_DENIED = re.compile(
    r"(?:(?<!有)没有?|(?<!三)无|(?<!是)不(?:会|是|含|加|易|容易|用担心)?|未|零|非|[防免治止]|担心|怕|以为|拒绝|杜绝)"
    r"(?:所谓|像是?|发现|看到|看见|见到?|出现|闻到|添加|任何|什么|一点|一个|一颗|明显|那种|那么|其他|别的|经过?|[啥的有会再很太算发长生打用被])*$"
)
# A denial reaches along a list, as in 没有虫蛀和发霉, but not past a turn such as 还 or 就.
_DENIED_IN_A_LIST = re.compile(
    r"(?:(?<!有)没有|(?<!三)无|不含|不会)(?:(?![还就都但却全是有了而才也])[\w、]){1,6}$"
)
_DENIED_AFTER = re.compile(r"[味的子]?(?:一点)?[都也]没有?(?!法|人)")


def asserted(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> re.Match[str] | None:
    """The first match within `text[start:end]` that the words around it do not deny."""
    for match in pattern.finditer(text, start, len(text) if end is None else end):
        if not _denied(text, *match.span()):
            return match
    return None


def _denied(text: str, start: int, end: int) -> bool:
    before = text[max(start - _REACH, 0) : start]
    if _DENIED.search(before):
        return True
    return "了" not in text[start : end + 1] and bool(_DENIED_IN_A_LIST.search(before))


def denied_after(text: str, end: int) -> bool:
    """Whether what ends here is then said to be absent, as in 虫子一点都没有."""
    return bool(_DENIED_AFTER.match(text, end))
