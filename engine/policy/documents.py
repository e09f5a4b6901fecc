"""Official documents and their clauses, as plain data."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

# The order of authority under 立法法: a smaller number prevails, and equal numbers rank equally.
RANKS = {
    "宪法": 0,
    "法律": 1,
    "行政法规": 2,
    "监察法规": 2,
    "司法解释": 2,
    "地方性法规": 3,
    "部门规章": 4,
    "地方政府规章": 4,
    "规范性文件": 5,
}
KINDS = tuple(RANKS)
ORDINARY = "规范性文件"

_UNADOPTED = re.compile(
    r"[（(][^（()）]*(?:草案|征求意见|送审|讨论稿|审议稿)[^（()）]*[）)]$|草案$|征求意见稿$"
)

# "amended" means that a later wording exists. The document itself lives on.
Status = Literal["valid", "amended", "repealed"]

# From the province down, such as ("浙江省", "杭州市"). The whole country is ().
Territory = tuple[str, ...]


class Clause(NamedTuple):
    """One paragraph (款) or list item (项, 目). A list's lead-in is a clause too, with `item` 0."""

    line: int  # of the document's text, from 1
    text: str  # without its own number
    chapter: str = ""  # 第三章 保护, or an outline's heading
    article: str = ""  # 第三十六条; in an outline 二、（一）; empty where nothing is numbered
    paragraph: int = 1
    item: int = 0
    subitem: int = 0
    lead_in: str = ""
    place: str = ""  # as it is cited: 第三十六条第二款第（一）项

    @property
    def full_text(self) -> str:
        return self.lead_in + self.text


class Repeal(NamedTuple):
    """One document's statement that another ends."""

    title: str
    number: str = ""


@dataclass(frozen=True)
class Document:
    """A law, a notice or a draft. Unknown text fields are empty, and unknown dates None."""

    title: str
    issuer: str = ""
    number: str = ""  # 文号
    kind: str = ORDINARY
    territory: Territory = ()
    issued: date | None = None
    effective: date | None = None  # of this wording, so never before `issued` unless a person says so
    repealed: date | None = None  # the first day on which this wording no longer applies
    status: Status = "valid"
    ended_by: str = ""  # the title of the document that repealed or replaced it
    repeals: tuple[Repeal, ...] = ()
    clauses: tuple[Clause, ...] = ()
    text: str = ""
    id: int = 0  # its key in a store

    @property
    def rank(self) -> int:
        return RANKS[self.kind]

    @property
    def start(self) -> date | None:
        return self.effective or self.issued

    @property
    def keys(self) -> frozenset[str]:
        """The `title_key` of each title it is cited by: 关于印发《某办法》的通知 is also 某办法."""
        carried = re.search(r"(?:印发|发布|公布)[《〈]?(.+?)[》〉]?的通知$", self.title)
        return frozenset(title_key(title) for title in (self.title, *(carried.groups() if carried else ())))

    @property
    def articles(self) -> int:
        return len({clause.article for clause in self.clauses} - {""})

    @property
    def loose(self) -> bool:
        """Clauses with no title, of which the issuer and the other articles are unknown."""
        return not self.title

    @property
    def unadopted(self) -> bool:
        return bool(_UNADOPTED.search(self.title))

    def in_force(self, day: date) -> bool:
        if self.unadopted or (self.start and day < self.start):
            return False
        return day < self.repealed if self.repealed else self.status != "repealed"

    def covers(self, territory: Territory) -> bool:
        return territory[: len(self.territory)] == self.territory


@lru_cache(maxsize=65536)
def title_key(title: str) -> str:
    """What is the same in every way of writing one title: 《中华人民共和国水法》（2016年修正）is 水法."""
    plain = re.sub(r"\s", "", unicodedata.normalize("NFKC", title))
    plain = re.sub(r"\([^()]*(?:修正|修订|修改|草案|稿|版|文本)[^()]*\)", "", plain)
    return re.sub(r"\W", "", plain).removeprefix("中华人民共和国")
