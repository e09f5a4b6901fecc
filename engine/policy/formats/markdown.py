"""Markdown, in which collections of laws are often kept and chat assistants write drafts."""

import re

_SIGN = re.compile(r"^(?:#{1,6} |<!--|(?:- )?\*\*第\w+条|\*\*[^*\n]+\*\* *$)", re.M)
_OPENING = re.compile(r"^(?:> ?)*(?:#{1,6} +|<!--.*-->| *[-*+] +(?=\**[第（(]))?", re.M)
# Drafts leave blanks with asterisks too: ****年**月**日.
_BOLD_OR_LINK = re.compile(r"(?<!\*)\*\*([^*\n]{2,})\*\*(?!\*)|\[([^\[\]\n]+)\]\((?=[^()]*[./#])[!-'*-~]+\)")


def without_markdown(text: str) -> str:
    """Each line keeps its number. Text that shows no sign of Markdown is left alone."""
    if not _SIGN.search(text):
        return text
    return _BOLD_OR_LINK.sub(r"\1\2", _OPENING.sub("", text))
