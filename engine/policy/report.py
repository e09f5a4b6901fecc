"""The review report (审查意见). It is an official paper, so it is always in Chinese."""

from collections.abc import Sequence
from datetime import date
from itertools import count

from engine.policy.checking.results import KIND_NAMES, VERDICT_NAMES, Reference
from engine.policy.lines import in_words
from engine.policy.paper import Paper, Quotation
from engine.policy.places import territory_name
from engine.policy.review import Entry, LibraryState, Review, citation, clause_name, source

_BLANK = "＿＿＿＿＿＿"


def review_report(review: Review) -> bytes:
    draft = citation(Reference(review.title, "", ""))
    paper = Paper(f"关于{draft}的审查意见")
    numbers = count(1)

    def section(name: str) -> None:
        paper.heading(f"{in_words(next(numbers))}、{name}")

    dismissed = [each for each in review.entries if _is_dismissed(each)]
    standing = [each for each in review.entries if not _is_dismissed(each)]
    conflicts = [each for each in standing if each.finding.verdict == "conflict"]
    doubts = [each for each in standing if each.finding.verdict == "review"]

    paper.paragraph(f"现对照{_day(review.result.as_of)}有效的上位和同级文件，对{draft}提出如下审查意见。")
    section("基本情况")
    paper.paragraph(_facts(review))
    section("审查结论")
    paper.paragraph(_conclusion(review, len(conflicts), len(doubts), len(dismissed)))
    for name, group in (
        ("存在抵触的条款", conflicts),
        ("需人工复核的条款", doubts),
        ("经核对不予采纳的提示", dismissed),
    ):
        if group:
            section(name)
            _write_entries(paper, group)
    if unfounded := [check.clause for check in review.result.clauses if check.verdict == "no_basis"]:
        section("未找到依据的条款")
        names = "、".join(dict.fromkeys(map(clause_name, unfounded)))
        paper.paragraph(f"下列条款在文件库中未找到对应规定，不表示审查通过，请人工核对：{names}。")
    section("审查依据和范围")
    for text in _basis(review):
        paper.paragraph(text)
    paper.sign_off([f"审查人：{_BLANK}", f"复核人：{_BLANK}", _day(review.checked)])
    return paper.to_bytes()


def _is_dismissed(entry: Entry) -> bool:
    return entry.decision is not None and entry.decision.outcome == "dismissed"


def _day(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


def _facts(review: Review) -> str:
    kind = "送审内容为单独的条款" if review.loose else f"送审文件按{review.kind}审查"
    return (
        f"{kind}，适用范围为{territory_name(review.territory).replace(' ', '')}，"
        f"按款、项计共{len(review.result.clauses)}处。比对日期为{_day(review.checked)}。"
    )


def _conclusion(review: Review, conflicts: int, doubts: int, dismissed: int) -> str:
    counts = review.counts
    parts = [
        f"经逐条比对，发现抵触{conflicts}项，建议修改后再行报审。"
        if conflicts
        else "在已比对的范围内，没有需要修改的抵触事项。"
    ]
    if doubts:
        parts.append(f"有{doubts}项需人工复核。")
    if dismissed:
        parts.append(f"另有{dismissed}项提示经核对不予采纳。")
    parts.append(f"与所依据的规定一致的条款{counts['consistent']}处。")
    if counts["no_basis"]:
        parts.append(f"未找到依据的条款{counts['no_basis']}处，不视为审查通过。")
    if undecided := sum(entry.decision is None for entry in review.entries):
        parts.append(f"上述意见中有{undecided}项尚待审查人确认。")
    return "".join(parts)


def _write_entries(paper: Paper, entries: Sequence[Entry]) -> None:
    for number, entry in enumerate(entries, 1):
        finding, name = entry.finding, clause_name(entry.clause)
        kind = KIND_NAMES[finding.kind] if finding.kind else VERDICT_NAMES[finding.verdict]
        paper.heading(f"（{in_words(number)}）{name}：{kind.zh}", level=2)
        paper.paragraph(finding.reason.zh, label="理由：")
        quotations = [Quotation(f"草案{name}", entry.clause.full_text, finding.marks)]
        if (reference := finding.reference) and reference.text:
            quotations.append(Quotation(source(finding), reference.text, reference.marks))
        paper.side_by_side(quotations)
        if entry.elsewhere:
            paper.paragraph("、".join(map(citation, entry.elsewhere)) + "。", label="外地规定（仅供参考）：")
        if entry.decision is None:
            paper.paragraph("尚待确认。", label="处理意见：")
        else:
            outcome = "采纳。" if entry.decision.outcome == "accepted" else "不予采纳。"
            paper.paragraph(outcome + entry.decision.note, label="处理意见：")


def _basis(review: Review) -> list[str]:
    texts = [_library_age(review.library, review.checked)]
    if review.library.sample:
        texts.append("该文件库是虚构的示例，本意见仅供演示，不得作为审查依据。")
    if review.result.missing:
        titles = "".join(citation(Reference(title, "", "")) for title in review.result.missing)
        texts.append(f"送审文件引用的下列文件未收入文件库，未能核对：{titles}。")
    else:
        texts.append("未发现送审文件引用了文件库中没有的文件。")
    texts += [note.zh for note in review.result.notes]
    return [*texts, "本意见由软件辅助比对形成，可能有遗漏或误判，不能代替合法性审核。"]


def _library_age(library: LibraryState, checked: date) -> str:
    if not library.documents or library.updated is None:
        return "比对时文件库为空，未能对照任何上位文件。"
    days = (checked - library.updated).days
    age = f"距比对日{days}天" if days > 0 else "即比对当日"
    newest = (
        f"其中最新的文件公布于{_day(library.newest)}，此后公布、修改或废止的文件未纳入比对。"
        if library.newest
        else ""
    )
    held = f"所用文件库“{library.name}”收录文件{library.documents}份"
    return f"{held}，最近一次更新于{_day(library.updated)}（{age}）。{newest}"
