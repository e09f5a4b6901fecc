"""What needs the whole draft or the whole library: citations, powers, contradictions and authority."""

from datetime import date

import pytest

from engine.policy.checking.check import check_draft
from engine.policy.checking.index import ClauseIndex
from engine.policy.checking.references import addresses
from engine.policy.metadata import parse_document
from tests.policy.invented_laws import DAY, LAW, check, document, finding, notice, regulation

ALLOWS = "允许在蜜源保护区内喷洒高毒农药。"
BANS = "第一条 禁止在蜜源保护区内喷洒高毒农药。"


@pytest.mark.parametrize(
    ("chain", "places"),
    [
        ("第十条第一款、第三款和第12条", ["第十条第一款", "第十条第三款", "第十二条"]),
        ("第五条第(二)、(四)项", ["第五条第（二）项", "第五条第（四）项"]),
        ("第八条至第十条", ["第八条", "第九条", "第十条"]),
        ("第三条之一", ["第三条之一"]),
    ],
)
def test_a_chain_of_references_names_each_place(chain, places):
    assert [str(address) for address in addresses(chain)] == places


def test_citing_a_repealed_document_is_a_conflict_from_the_day_of_repeal():
    clause = "蜂场登记依照《蜂群管理暂行条例》办理。"
    found = finding(clause)
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", "citation", "第十七条")
    assert check(clause).missing == ()
    assert finding(clause, day=date(2019, 12, 31)).kind is None


def test_a_consultation_draft_in_the_library_binds_no_one():
    bill = document("示例养蜂法（征求意见稿）", BANS)
    assert finding(ALLOWS, bill).verdict == "no_basis"
    assert finding("依照《示例养蜂法》办理。", bill).kind is None


def test_a_clause_that_repeals_a_document_may_name_it():
    assert finding("本办法自公布之日起施行，《蜂群管理暂行条例》同时废止。").kind is None


@pytest.mark.parametrize(
    ("place", "kind"),
    [
        ("第九十条", "citation"),
        ("第二条第三款", "citation"),
        ("第十二条第五项", "citation"),
        ("第十二条第四项", None),
    ],
)
@pytest.mark.parametrize("title", ["《示例养蜂法》", "示例养蜂法"])
def test_a_cited_article_must_exist(title, place, kind):
    assert finding(f"依照{title}{place}处理。").kind == kind


def test_cited_documents_that_the_library_lacks_are_listed_once():
    result = check("依照《示例花粉法》《示例养蜂法》办理《养蜂证》。\n另见《示例花粉法》。")
    assert result.missing == ("示例花粉法",)


def test_loose_clauses_skip_powers_and_their_own_articles_and_say_so():
    clause = "违反本条例第九条规定，踩踏花坛的，处一百元罚款。"
    loose = check(clause)
    assert loose.clauses[0].verdict == "no_basis"
    assert "零散条款" in loose.notes[0].zh
    assert (finding(regulation(clause)).kind, check(regulation(clause)).notes) == ("citation", ())


@pytest.mark.parametrize(
    ("point", "law", "article"),
    [
        ("对踩踏花坛的，处一百元罚款。", "行政处罚法", "第十六条"),
        ("开设花店，须经区园林局审批。", "行政许可法", "第十七条"),
        ("未取得摊位许可证的，不得售卖鲜花。", "行政许可法", "第十七条"),
        ("踩踏花坛的，每次罚50元。", "行政处罚法", "第十六条"),
        ("未经区园林局同意，不得开设花店。", "行政许可法", "第十七条"),
        ("对占道的花车一律暂扣。", "行政强制法", "第十条"),
        ("对占道的花车，可以予以扣押。", "行政强制法", "第十条"),
    ],
)
def test_a_notice_may_not_create_what_a_regulation_may(point, law, article):
    found = finding(notice(point))
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", "power", article)
    assert found.reference.title.endswith(law)
    assert finding(regulation(point)).kind is None


@pytest.mark.parametrize(
    "point",
    [
        "在蜂蜜中掺入糖浆的，没收违法所得，并处货值金额二倍以上五倍以下罚款。",
        "严禁乱罚款，不得随意查封企业财产。",
        "情节严重的，依法吊销许可证。",
        "罚款收入应当上缴国库。",
    ],
)
def test_a_notice_may_repeat_or_mention_a_power(point):
    assert finding(notice(point)).kind is None


@pytest.mark.parametrize(("penalty", "article"), [("吊销营业执照", "第十二条"), ("处五日拘留", "第十条")])
def test_not_even_a_local_regulation_may_create_the_gravest_penalties(penalty, article):
    found = finding(regulation(f"出售带病蜂王的，{penalty}。"))
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", "power", article)
    granting = document("示例蜂种法", f"第一条 出售带病蜂王的，{penalty}。")
    assert finding(regulation(f"出售带病蜂王的，{penalty}。"), granting).kind is None


def test_a_penalty_under_a_law_that_the_library_lacks_goes_to_review():
    found = finding(notice("依照《示例花坛法》，对踩踏花坛的处一百元罚款。"))
    assert (found.verdict, found.kind) == ("review", "power")


@pytest.mark.parametrize(
    "pair",
    [
        ("禁止在植物园内放飞风筝。", "游客可以在植物园内放飞风筝。"),
        ("花店应当为盆栽标注产地。", "花店可以不为盆栽标注产地。"),
        ("花展结束后，主办方应当在五日内清运展架。", "主办方应当在花展结束后十日内清运展架。"),
        ("踩踏花坛的，处五十元罚款。", "踩踏花坛的，处五百元罚款。"),
    ],
)
def test_two_clauses_that_contradict_each_show_the_other(pair):
    found = [each.main for each in check(regulation(*pair)).clauses]
    assert [(each.verdict, each.kind) for each in found] == [("conflict", "internal")] * 2
    assert [each.reference.article for each in found] == ["第二条", "第一条"]


@pytest.mark.parametrize(
    "pair",
    [
        ("禁止在一级保护区内放飞风筝。", "游客可以在二级保护区内放飞风筝。"),
        ("禁止在植物园内放飞风筝。", "经园林部门批准，可以在植物园内放飞风筝。"),
        ("踩踏花坛的，对个人处五十元罚款。", "踩踏花坛的，对单位处五百元罚款。"),
    ],
)
def test_rules_for_different_cases_do_not_contradict(pair):
    assert [each.main.kind for each in check(regulation(*pair)).clauses] == [None, None]


def test_findings_are_ranked_by_authority_and_then_by_date():
    documents = [
        document("蜜源通知", BANS, "规范性文件"),
        document("蜜源管理办法", BANS, "部门规章", issuer="示例部", date="2010-01-01"),
        document("蜜源保护办法", BANS, "部门规章", issuer="示例部", date="2022-01-01"),
        document("蜜源条例", BANS, "行政法规"),
        LAW,
    ]
    titles = [each.reference.title for each in check(notice(ALLOWS), *documents).clauses[0].findings]
    assert titles == ["示例养蜂法", "蜜源条例", "蜜源保护办法", "蜜源管理办法", "蜜源通知"]


def test_copying_a_lower_rule_is_no_defence_against_a_law():
    provincial = document("浙江省蜜源条例", f"第一条 {ALLOWS}", "地方性法规")
    found = finding(regulation(ALLOWS), provincial, LAW)
    assert (found.verdict, found.reference.title) == ("conflict", "示例养蜂法")


def test_a_difference_from_a_lower_document_is_only_for_review():
    assert finding(regulation(ALLOWS), document("蜜源办法", BANS, "部门规章")).verdict == "review"


def test_another_regions_rule_is_shown_and_decides_nothing():
    [clause] = check(regulation(ALLOWS), document("山东省蜜源条例", BANS, "地方性法规")).clauses
    assert clause.verdict == "no_basis"
    assert [each.title for each in clause.elsewhere] == ["山东省蜜源条例"]


@pytest.mark.parametrize(
    ("day", "verdict"), [("2019-05-31", "no_basis"), ("2019-06-01", "conflict"), ("2025-01-01", "no_basis")]
)
def test_only_what_is_in_force_on_the_day_counts(day, verdict):
    law = document("示例蜜源法", BANS, repealed="2025-01-01")
    assert finding(ALLOWS, law, day=date.fromisoformat(day)).verdict == verdict


def test_a_revision_is_not_checked_against_the_text_that_it_replaces():
    earlier = document("杭州市养蜂管理条例", BANS, "地方性法规")
    assert finding(regulation(ALLOWS, title="杭州市养蜂管理条例（修订草案）"), earlier).verdict == "no_basis"


def test_an_empty_library_passes_nothing_and_says_why():
    result = check_draft(parse_document(regulation(ALLOWS)), ClauseIndex.build([]), DAY)
    assert [clause.verdict for clause in result.clauses] == ["no_basis"]
    assert "没有" in result.notes[0].zh


def test_a_saved_index_gives_the_same_check():
    index, draft = ClauseIndex.build([LAW]), parse_document(ALLOWS)
    restored = ClauseIndex.from_bytes(index.to_bytes(), [LAW])
    assert check_draft(draft, restored, DAY) == check_draft(draft, index, DAY)
    assert check_draft(draft, restored, DAY).clauses[0].verdict == "conflict"
