"""Ratings, however they are spelled."""

import re
import unicodedata

_WORDS = {
    **dict.fromkeys(("好评", "好評", "good", "positive"), 5),
    **dict.fromkeys(("中评", "中評", "neutral", "general"), 3),
    **dict.fromkeys(("差评", "差評", "bad", "poor", "negative"), 1),
}
_NUMERALS = str.maketrans("一二两三四五", "122345")
_NUMBER = re.compile(
    r"(?:(?:评分|星级):?|\()?([1-5])(?:[.,]([05])0*)?(?:e\+?0+)?"
    r"(?:[颗顆]?星[级級]?(?:[好中差]评|评价)?|分|stars?|/5|outof5(?:stars)?|★)?(?:[,(](?:最多|满分)5\D*)?\)?"
    # The class or picture of the stars on the page; Douban and Dianping count in tens.
    r"|[ -/:-~]*(?:star|sa|str|rating)[-_]?([1-5])0?[ -/:-~]*"
)
_SYMBOLS = re.compile("([★⭐🌟]{1,5})☆*")


def stars(cell: str) -> int | None:
    """1 to 5. A half star rounds up; 好评, 中评 and 差评 count as 5, 3 and 1."""
    text = "".join(unicodedata.normalize("NFKC", cell[:60]).lower().replace("\ufe0f", "").split())
    if found := _NUMBER.fullmatch(text.translate(_NUMERALS).lstrip("'")):
        return min(5, int(found[1] or found[3]) + (found[2] == "5"))
    if found := _SYMBOLS.fullmatch(text):
        return len(found[1])
    return _WORDS.get(text)


def is_band(cell: str) -> bool:
    """好评, 中评 or 差评, which says less than a number of stars."""
    return cell.lower() in _WORDS
