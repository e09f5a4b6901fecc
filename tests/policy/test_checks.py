"""A kept check: its decisions, its runs and its report."""

import io
from datetime import date

import docx
import pytest

from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.policy.checking.results import KIND_NAMES
from engine.policy.documents import RANKS
from guandian.services import accounts, checks, libraries
from guandian.services.checks import Draft
from guandian.services.policy_samples import check_sample


@pytest.fixture
def check(workspace, user):
    return check_sample(workspace, user)


def entry_of(check, kind):
    return next(entry for entry in check.review.entries if entry.finding.kind == kind)


def test_the_sample_shows_every_kind_of_finding_the_highest_authority_first(check):
    conflicts = [entry.finding for entry in check.review.entries if entry.finding.verdict == "conflict"]
    assert {finding.kind for finding in conflicts} == set(KIND_NAMES)
    ranks = [RANKS[each.reference.kind] for each in conflicts if each.kind != "internal" and each.reference]
    assert ranks == sorted(ranks)
    assert check.review.result.missing == ("示例省岸线利用办法",)


def test_decisions_outlive_an_edit_only_where_the_finding_is_unchanged(workspace, user, check):
    for kind in ("stance", "limit"):
        checks.decide(workspace, user, check.run.id, entry_of(check, kind).key, "dismissed", "另有依据")
    edited = check.text.replace("三十个工作日", "二十个工作日").replace(
        "一、保护水域", "一、总则\n本通知适用于本市。"
    )
    again = checks.run_check(workspace, user, Draft(edited), check.library_id, check.run.draft_id)
    assert entry_of(again, "stance").decision == ("dismissed", "另有依据", user.name)
    assert entry_of(again, "limit").decision is None
    assert [run.id for run in checks.list_runs(workspace, user, check.run.draft_id)] == [
        again.run.id,
        check.run.id,
    ]
    assert checks.get_check(workspace, user, check.run.id).text == check.text


def test_a_decision_can_be_taken_back(workspace, user, check):
    for outcome in ("accepted", None):
        checks.decide(workspace, user, check.run.id, check.review.entries[0].key, outcome)
    assert checks.get_check(workspace, user, check.run.id) == check


def test_a_check_outlives_its_library(workspace, user, check):
    libraries.delete_library(workspace, user, check.library_id)
    assert checks.get_check(workspace, user, check.run.id).review == check.review


def test_the_report_gives_both_wordings_the_decisions_and_the_limits_of_the_library(workspace, user, check):
    checks.decide(
        workspace, user, check.run.id, entry_of(check, "limit").key, "accepted", "改为<十>个\x0b工作日"
    )
    checks.decide(workspace, user, check.run.id, entry_of(check, "stance").key, "dismissed")
    report = docx.Document(io.BytesIO(checks.word_report(workspace, user, check.run.id)))
    assert accounts.audit_log(workspace, user)[0].action == "draft.report"
    text = "\n".join(paragraph.text for paragraph in report.paragraphs)
    assert f"发现抵触{sum(each.finding.verdict == 'conflict' for each in check.review.entries) - 1}项" in text
    assert "处理意见：采纳。改为<十>个工作日" in text
    assert text.index("经核对不予采纳的提示") < text.index("：立场相反")
    assert "最新的文件公布于2024年3月28日" in text
    assert "未能核对：《示例省岸线利用办法》" in text
    assert "不表示审查通过" in text
    table = next(each for each in report.tables if each.cell(0, 1).text == "《示例河湖保护法》第八条")
    marked = [
        "".join(run.text for run in cell.paragraphs[0].runs if run.underline) for cell in table.rows[1].cells
    ]
    assert marked == ["三十个工作日内", "十个工作日内"]


def test_a_county_whose_province_is_unknown_is_told_so(workspace, user):
    check = checks.run_check(workspace, user, Draft("安吉县公园管理办法\n第一条　禁止烧烤。"), None)
    assert any("province" in note.en for note in check.review.result.notes)


def test_a_check_for_a_past_day_says_how_many_of_todays_documents_it_left_out(workspace, user, check):
    past = checks.run_check(workspace, user, Draft(check.text, as_of=date(2022, 1, 1)), check.library_id)
    assert past.review.result.notes[-1].en.endswith("left out: 2.")


def test_an_empty_draft_is_refused_and_nothing_is_kept(workspace, user):
    with pytest.raises(UserError, match="no clauses"):
        checks.run_check(workspace, user, Draft(" \n"), None)
    assert checks.list_drafts(workspace, user) == []


def test_a_draft_is_confidential_until_shared_and_only_its_owner_changes_it(workspace, make_user):
    owner, guest = make_user("official"), make_user("official")
    check = check_sample(workspace, owner)
    assert checks.list_drafts(workspace, guest) == []
    with pytest.raises(NotFoundError):
        checks.word_report(workspace, guest, check.run.id)

    checks.share_draft(workspace, owner, check.run.draft_id, [guest.name])
    checks.decide(workspace, guest, check.run.id, check.review.entries[0].key, "accepted")
    assert checks.get_check(workspace, owner, check.run.id).review.entries[0].decision.by == guest.name
    with pytest.raises(ForbiddenError):
        checks.run_check(workspace, guest, Draft("禁止烧烤。"), None, check.run.draft_id)

    checks.delete_draft(workspace, owner, check.run.draft_id)
    assert checks.list_drafts(workspace, guest) == []
