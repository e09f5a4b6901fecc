"""Saved web pages: the document without the site around it, and the facts that the site lists."""

import email
import email.policy
import re

from lxml import html

from engine.policy.lines import squeeze

_BLOCKS = ("p", "div", "br", "tr", "li", "h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "center")
_AROUND = "//script|//style|//noscript|//nav|//footer|//select|//button|//iframe|//comment()"
_FACTS = {
    "title": "标题|公文名称",
    "issuer": "发文机关|发布机构|制定机关|发文单位|发布部门",
    "doc_number": "发文字号|文号|文件编号",
    "date": "成文日期|公布日期",
    "effective": "施行日期|实施日期|生效日期",
    "repealed": "废止日期|失效日期",
    "status": "时效性|有效性",
}
_SENTENCE_END = re.compile("[。；]")


def is_web_page(text: str) -> bool:
    start = text[:4000].lstrip()
    return start.startswith("<") and bool(re.search(r"<(?:html|body|div|p|table|head)\b", start, re.I))


def is_web_archive(data: bytes) -> bool:
    """A page saved as one file (.mht), as Word also does under the name .doc."""
    return bool(re.match(rb"(?:From|MIME-Version):.{0,1000}multipart/related", data[:1200], re.S | re.I))


def archived_page(data: bytes) -> bytes:
    parts = email.message_from_bytes(data, policy=email.policy.default).walk()
    page = next(
        (part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"), b""
    )
    return page if isinstance(page, bytes) else b""


def web_record(source: str) -> dict[str, str]:
    """The fields of `metadata.from_record`, and `heading`: the page's own name for itself."""
    page = html.document_fromstring(source.encode(), html.HTMLParser(encoding="utf-8"))
    for element in page.xpath(_AROUND):
        if element.getparent() is not None:
            element.drop_tree()
    for element in page.iter():
        # A line end in the source is only white space, unless the text is preformatted.
        if element.tag != "pre":
            element.text = _flowed(element.text)
        element.tail = _flowed(element.tail)
        if element.tag in _BLOCKS:
            element.text, element.tail = "\n" + element.text, "\n" + element.tail
        elif element.tag in ("td", "th", "dt", "dd"):
            element.tail = "\t" + element.tail
    text = _main_part(page).text_content()
    headings = page.xpath("//meta[@name='ArticleTitle']/@content") + [
        h1.text_content() for h1 in page.iter("h1")
    ]
    heading = headings[0] if headings else re.split(r"[_|]| - ", page.findtext(".//title") or "")[0]
    lines = (line.strip() for line in text.split("\n"))
    return {**_facts(page.text_content()), "heading": heading.strip(), "text": "\n".join(filter(None, lines))}


def _flowed(text: str | None) -> str:
    return re.sub(r"[\x00-\x1f\ufffe\uffff][ \t\r\n]*", "", (text or "").replace("\xa0", " "))


def _main_part(element: html.HtmlElement) -> html.HtmlElement:
    """The innermost block that holds nearly all of the page's sentences."""
    total = len(_SENTENCE_END.findall(element.text_content()))
    for child in element:
        share = len(_SENTENCE_END.findall(child.text_content())) / max(total, 1)
        # One long paragraph must not stand for its short neighbours.
        if share >= 0.9 and child.tag != "p" and "\n" in child.text_content().strip():
            return _main_part(child)
    return element


def _facts(text: str) -> dict[str, str]:
    squeezed = re.sub(r"[^\t\n]+", lambda cell: squeeze(cell[0]), text)
    found = {
        field: re.search(rf"(?:^|\s)(?:{labels})(?:[：:]\s*|\t+)([^\t\n：:]{{2,150}})(?=[\t\n])", squeezed)
        for field, labels in _FACTS.items()
    }
    return {field: match[1] for field, match in found.items() if match}
