"""Review texts: entities, the platforms' placeholders, and follow-ups written into the text."""

import html
import html.entities
import re
from collections.abc import Sequence

import pandas as pd

from engine.errors import Message
from engine.limits import MAX_TEXT_LENGTH
from engine.readers.cells import change, holds, is_empty, matches
from engine.readers.headers import Role, meaning
from engine.readers.json_values import literal

# These patterns run on whole columns in Arrow, so they keep to what RE2 and Python's re share.
_SHOPPER = "(?:[此该該本]?(?:用户|用戶|买家|買家|顾客)|评价方|您)"
_SILENT = (
    r"(?:\d+天内)?"
    + _SHOPPER
    + "?(?:暂时?|还|超时|逾期)?(?:未|没有?|沒有)(?:及时|及時|按时|主动|在规定时间内)*"
    "(?:填写|填寫|做出?|作出?|进行|发表|上传)(?:任何|文字)?(?:评价|评论|評價|評論|文字|内容)(?:内容|內容)?哦?"
)
_UNRATED = "(?:超时)?(?:未|没有)(?:及时|主动)*(?:评[价论]|点评)"
_AUTOMATIC = "系[统統](?:默认|默認|自动)(?:给出|为)?(?:[五5]星)?(?:好评|好評|评价|评论|满意)"
_STOP = "[ \t\n\xa0\u200b\u3000,，.。!！~]*"
PLACEHOLDER = (
    rf"{_STOP}[\"'(（\[【]*(?:{_SILENT}(?:{_STOP}(?:{_AUTOMATIC}|默认好评))?|{_AUTOMATIC}|默认(?:好评|评价|评论)"
    rf"|{_SHOPPER}{_UNRATED}|{_SHOPPER}?{_UNRATED}{_STOP}{_AUTOMATIC}|暂?无(?:文字)?评[价论]内容|暂无评[价论]"
    rf"|[此该]用户觉得(?:商品|这个商品)[^\s,，。]{{1,5}}(?:{_STOP}给出了?.星好评)?|此用户仅上传了(?:图片|视频))"
    rf"{_STOP}[\"')）\]】]*\s*"
)
FOOTER = (
    r"\s*(?:(?:[合总]计|共计?|总共|(?i:total))[:：\s]*(?:\d+\s*[条行]?(?:评论|评价|记录|数据)?)?"
    r"|(?:导出时间|数据来源|制表人?)[:：].*|第\s*\d+\s*页|[-=*#]{5,})\s*"
)
NO_TEXT = Message("The row has no text.", "该行没有文本。")
TOO_LONG = Message(
    f"The text is past the limit of {MAX_TEXT_LENGTH:,} characters.",
    f"文本超过了 {MAX_TEXT_LENGTH:,} 个字符的上限。",
)

_ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
# Shoppers write 用后追评： themselves; only the platforms' own wordings part a text.
_DELAY = r"(?:用户|购买|(?:确认)?收货后?)?\s?(?:\d{1,4}\s?(?:天|小时|个月)后?|当天)追(?:评|加评[论价]|加)"
_MARKER = re.compile(
    rf"[\[【](?:{_DELAY}|追评|追加评[论价])[\]】][:：]?|{_DELAY}[:：]|^\s*(?:{_DELAY}(?:\s|$)|追(?:评|加评[论价])[:：])"
)
_NO_FOLLOW_UP = (
    r"\s*(?:暂?[无没]有?(?:追评|追加|追加评[论价])?(?:内容)?|未追评|否|空|0|False|false|-+|/"
    r"|.{0,4}[未没]有?(?:填写)?追[评加].{0,4})\s*"
)


def read_texts(cells: pd.Series) -> pd.Series:
    """Unescapes HTML entities, undoes what the file's format did, and changes nothing else."""
    empty = is_empty(cells)
    texts = cells.mask(empty, "") if empty.any() else cells
    return change(texts, rf"{_ENTITY}|[\r\x00]", restored)


def restored(text: str) -> str:
    for _ in range(3):  # JD escapes some texts twice: &amp;hellip;
        text = re.sub(_ENTITY, _unescaped, text)
    return re.sub(r"\r+\n?", "\n", text).replace("\0", "")


def _unescaped(entity: re.Match[str]) -> str:
    # html.unescape would also read the start of an unknown name: &notice; as ¬ice;.
    is_known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]) if is_known else entity[0]


def is_placeholder(texts: pd.Series | Sequence[str]) -> pd.Series:
    """Which texts a platform wrote for a shopper who wrote nothing."""
    return matches(pd.Series(texts, dtype="str"), PLACEHOLDER)


def split_follow_ups(texts: pd.Series) -> pd.DataFrame:
    """`text` and `follow_up` of only those texts that hold a follow-up (很好 8天后追评：坏了)."""
    parts = {}
    for row, text in texts[holds(texts, "追[评加]")].items():
        if marker := _MARKER.search(text):
            first = re.sub(r"^\s*初次?评[价论]?[:：]", "", text[: marker.start()])
            parts[row] = (first.strip(), text[marker.end() :].strip())
    return pd.DataFrame(list(parts.values()), list(parts), ["text", "follow_up"], dtype="str")


def read_follow_ups(cells: pd.Series) -> pd.Series:
    """Empty where the cell only says that there is none."""
    texts = read_texts(change(cells, r"^\[?\{", _text_inside))
    texts = change(texts, "追[评加]", _without_marker)
    return texts.mask(matches(texts, _NO_FOLLOW_UP) | is_placeholder(texts), "")


def _text_inside(cell: str) -> str:
    """pandas saves the API's follow-up object as Python prints it."""
    value = literal(cell.replace(":null", ":None").replace(":true", ":True").replace(":false", ":False"))
    record = value[0] if isinstance(value, list) and value else value
    if not isinstance(record, dict):
        return cell
    record = (
        record.get("hAfterUserComment")
        if "content" not in record and "hAfterUserComment" in record
        else record
    )
    fields = record.items() if isinstance(record, dict) else ()
    roles = (Role.TEXT, Role.FOLLOW_UP)
    return next(
        (text for key, text in fields if isinstance(text, str) and meaning(str(key)).role in roles), ""
    )


def _without_marker(text: str) -> str:
    marker = _MARKER.match(text.lstrip())
    return text.lstrip()[marker.end() :].strip() if marker else text
