"""Hides the phone and order numbers that shoppers write in their reviews."""

import re

_NUMBER = re.compile(
    r"""
    (?=\d)(?<!\d)(?:
        (?:86)?[1１][3-9３-９]\d(?:[-－.\s]?\d{4}){2}      # a mobile phone
      | [0０]\d{2,3}[-－)）\s]{0,2}\d{3,4}[-－\s]?\d{4}    # a landline
      | [48]00[-－\s]?\d{3,4}[-－\s]?\d{3,4}              # a hotline
      | \d{6}-\d{12,}                                    # Pinduoduo's orders
      | \d{4}(?:[- ]\d{4}){3,}                           # a long number in groups
      | \d{10,}                                          # other orders, parcels and identity cards
      | (?:(?<=电话|手机|单号|订单|号码|座机)|(?<=(?:电话|手机|单号|订单|号码|座机)[:：是为号\s]))\d{7,}
    )(?!\d)
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")
_MAY_HOLD_ONE = re.compile(r"\d\d\d")  # most texts fail this, at a fraction of the cost


def mask(text: str) -> str:
    """Puts a star for each digit of such a number, so that offsets into the text stay right."""
    if not _MAY_HOLD_ONE.search(text):
        return text
    return _NUMBER.sub(lambda number: _DIGIT.sub("*", number[0]), text)
