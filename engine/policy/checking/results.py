"""What a draft check finds, as plain data."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from engine.errors import Message
from engine.policy.documents import Clause, Territory

Verdict = Literal["conflict", "review", "consistent", "no_basis"]
Kind = Literal["stance", "amount", "limit", "modality", "scope", "citation", "power", "internal"]

# From the gravest down.
VERDICT_NAMES: dict[Verdict, Message] = {
    "conflict": Message("Conflict", "抵触"),
    "review": Message("Needs review", "需人工复核"),
    "consistent": Message("Consistent", "一致"),
    "no_basis": Message("No basis found", "未找到依据"),
}
KIND_NAMES: dict[Kind, Message] = {
    "stance": Message("Reversed stance", "立场相反"),
    "amount": Message("Penalty outside the range", "处罚幅度不符"),
    "limit": Message("Time limit, age or threshold", "期限、年龄或标准不符"),
    "modality": Message("Duty made optional", "义务被弱化"),
    "scope": Message("Exception added or ban narrowed", "增设例外或缩小禁止范围"),
    "citation": Message("Faulty citation", "引用有误"),
    "power": Message("Beyond the issuer's power", "超越设定权限"),
    "internal": Message("Contradiction within the draft", "草案前后矛盾"),
}
NO_BASIS = Message(
    "No governing clause was found in the library. That is not a pass: check this clause by hand.",
    "文件库中未找到对应的上位规定。这不表示审查通过，请人工核对。",
)


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Reference:
    """A clause that a finding rests on: of the library or, in an internal finding, of the draft."""

    title: str
    article: str  # bare, such as 第三十六条
    text: str  # with its list's lead-in
    place: str = ""  # 第三十六条第二款第（一）项
    kind: str = ""  # its document's: 法律, 行政法规 ...
    territory: Territory = ()
    document_id: int = 0  # 0 where it is not in the library
    marks: tuple[Span, ...] = ()  # the differing words, in `text`


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    kind: Kind | None  # None when consistent
    reason: Message
    reference: Reference | None = None
    marks: tuple[Span, ...] = ()  # the differing words, in the draft clause's `full_text`


@dataclass(frozen=True)
class ClauseCheck:
    """One clause's findings: conflicts before doubts, each by authority. The first gives the verdict."""

    clause: Clause
    findings: tuple[Finding, ...] = ()
    elsewhere: tuple[Reference, ...] = ()  # other regions' rules, which never decide a verdict

    @property
    def main(self) -> Finding:
        return self.findings[0] if self.findings else Finding("no_basis", None, NO_BASIS)

    @property
    def verdict(self) -> Verdict:
        return self.main.verdict


@dataclass(frozen=True)
class CheckResult:
    as_of: date
    clauses: tuple[ClauseCheck, ...]  # one for each of the draft's, in order
    missing: tuple[str, ...] = ()  # titles that the draft cites and the library lacks
    notes: tuple[Message, ...] = ()  # what was skipped, and why
