"""Works out when each document of a library stopped applying."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from engine.policy.documents import ORDINARY, Clause, Document, Repeal, Status, title_key
from engine.policy.heading import DOCUMENT_NUMBER, plain_number

_TITLE = re.compile(r"《((?:[^《》]|《[^《》]*》)+)》(?:[（(]([^（()）]*号)[）)])?")
_ENDS = re.compile(
    r"(?:同时|即行|即予|一并|予以|起|之日|届时|[》）])(?:废止|失效|停止执行)(?:[，：:]|$)|^(?:决定)?废止|(?:废止|宣布失效)下列"
)
# What follows a title that is only a step in another's history, or that is repealed only in part.
_NOT_WHOLE = re.compile(
    r"的?第|中|的|有关|附件|[^《、，和及]{0,4}(?:修正|修订|修改)|[^《]*(?:内容|条款|部分|规定|抵触|不一致)"
)
# What comes before a title that is the reason for a repeal: 根据《…》, 已被《…》代替, 与《…》冲突.
_GROUND = re.compile(r"(?:根据|依据|依照|按照)(?:《[^》]*》[、和]?)*$|已被|已由|已有|[，|\t]\s*(?:已?与|被)")


def find_repeals(clauses: Iterable[Clause]) -> tuple[Repeal, ...]:
    """The documents that these clauses repeal whole."""
    found: list[Repeal] = []
    for clause in clauses:
        if "《" not in clause.text or not re.search("废止|失效|停止执行", clause.full_text):
            continue
        listed = bool(_ENDS.search(clause.lead_in)) and "修改" not in clause.lead_in
        for sentence in re.split("[。；]", clause.text):
            if listed or _ENDS.search(_TITLE.sub("《》", sentence)):
                found += _whole_titles(sentence)
    return tuple(dict.fromkeys(found))


def _whole_titles(sentence: str) -> list[Repeal]:
    repeals = []
    for title in _TITLE.finditer(sentence):
        before, after = sentence[: title.start()], sentence[title.end() :]
        ground = _GROUND.search(before[-300:])
        if not ground and not _NOT_WHOLE.match(after):
            number = DOCUMENT_NUMBER.search(title[2] or "")
            repeals.append(Repeal(title[1], plain_number(number[0]) if number else ""))
    return repeals


def settle(documents: Sequence[Document]) -> list[Document]:
    """The same documents, each ended by the first one that repeals it or is a newer wording of it."""
    by_key: dict[str, list[int]] = defaultdict(list)
    for index, document in enumerate(documents):
        for key in document.keys:
            by_key[key].append(index)
    settled = list(documents)
    for newer in documents:
        if newer.unadopted:
            continue
        for index in by_key[title_key(newer.title)]:
            if _rewords(newer, documents[index]):
                settled[index] = _ended(settled[index], newer, "amended")
        for repeal in newer.repeals:
            for index in by_key.get(title_key(repeal.title), ()):
                older = documents[index]
                if _may_repeal(newer, older, repeal):
                    settled[index] = _ended(settled[index], newer, "repealed")
    return settled


def _rewords(newer: Document, older: Document) -> bool:
    if newer.territory != older.territory or newer.start is None:
        return False
    # Any office may issue a 关于加强安全生产工作的通知.
    if ORDINARY in (newer.kind, older.kind) and (newer.issuer, newer.kind) != (older.issuer, older.kind):
        return False
    return older.start < newer.start if older.start else older.status == "amended"


def _may_repeal(newer: Document, older: Document, repeal: Repeal) -> bool:
    if newer.keys & older.keys and (not older.start or _rewords(newer, older)):
        return False
    if repeal.number and older.number and repeal.number != older.number:
        return False
    earlier = not (older.start and newer.start) or (older.issued or older.start) < (
        newer.issued or newer.start
    )
    # A court ends only its own interpretations, whatever their rank.
    above = newer.rank < older.rank and newer.kind != "司法解释"
    return earlier and newer.covers(older.territory) and (above or newer.kind == older.kind)


def _ended(document: Document, by: Document, status: Status) -> Document:
    if document.repealed and document.repealed <= (by.start or date.max):
        return document
    return replace(document, repealed=by.start, status=status, ended_by=by.title)
