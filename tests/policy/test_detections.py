"""Each kind of conflict with a higher clause, and the lawful wordings that look like it."""

import pytest

from tests.policy.invented_laws import check, document, finding, regulation


@pytest.mark.parametrize(
    ("clause", "kind", "article", "ours", "theirs"),
    [
        ("允许在蜜源保护区内喷洒高毒农药。", "stance", "第二条", "允许", "禁止"),
        ("果农可根据虫情在蜜源保护区内喷洒高毒农药。", "stance", "第二条", "可", "禁止"),
        ("养蜂人无权查阅蜜源植物的施药记录。", "stance", "第八条", "无权", "有权"),
        ("养蜂人可以自行引进境外蜂种。", "stance", "第九条", "可以", "不得"),
        ("养蜂人可以为蜂箱悬挂检疫标识。", "modality", "第三条", "可以", "应当"),
        ("鼓励养蜂人为蜂箱悬挂检疫标识。", "modality", "第三条", "鼓励", "应当"),
        ("养蜂人宜在蜂箱上悬挂检疫标识。", "modality", "第三条", "宜", "应当"),
        ("养蜂人一般应当为蜂箱悬挂检疫标识。", "modality", "第三条", "一般应当", "应当"),
        (
            "在蜂蜜中掺入糖浆的，没收违法所得，并按货值金额的十二倍处以罚款。",
            *("amount", "第十四条", "十二倍", "二倍以上五倍以下"),
        ),
        ("养蜂人无需为蜂箱悬挂检疫标识。", "modality", "第三条", "无需", "应当"),
        ("养蜂人应当自转场之日起30天内向蜂业主管部门报告蜂群数量。", "limit", "第五条", "30天内", "十五日内"),
        ("蜂蜜采收记录的保存期限不得少于六个月。", "limit", "第六条", "六个月", "二年"),
        ("蜂场不得招用未满16周岁的人员从事取毒作业。", "limit", "第七条", "16周岁", "十八周岁"),
        (
            "蜂农合作社有50%以上的社员提议，应当召开临时社员大会。",
            "limit",
            "第十五条",
            "50%以上",
            "五分之一以上",
        ),
        ("禁止在蜜源保护区内喷洒高毒农药，但果园除虫的除外。", "scope", "第二条", "但果园除虫的除外", ""),
        ("除冬季清园外，禁止在蜜源保护区内喷洒高毒农药。", "scope", "第二条", "除冬季清园外", ""),
        ("任何单位和个人不得侵占、损毁或者拆除蜂场警示标志。", "scope", "第四条", "", "涂改"),
        (
            "在蜜源保护区内喷洒高毒农药的，责令改正，对单位处1万元至5万元罚款，对个人处1万元至2万元罚款。",
            *("amount", "第十三条", "1万元至2万元", "二百元以上二千元以下"),
        ),
        (
            "在蜂蜜中掺入糖浆的，没收违法所得，并处货值金额百分之五十以上三倍以下罚款。",
            *("amount", "第十四条", "百分之五十以上三倍以下", "二倍以上五倍以下"),
        ),
        (
            "在蜂蜜中掺入糖浆的，没收违法所得，并处货值金额六倍以上八倍以下罚款。",
            *("amount", "第十四条", "六倍以上八倍以下", "二倍以上五倍以下"),
        ),
        ("允許在蜜源保護區內噴灑高毒農藥。", "stance", "第二条", "允許", "禁止"),
    ],
)
def test_a_conflict_cites_its_article_and_marks_the_words(clause, kind, article, ours, theirs):
    found = finding(clause)
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", kind, article)
    assert "".join(clause[start:end] for start, end in found.marks) == ours
    assert "".join(found.reference.text[start:end] for start, end in found.reference.marks) == theirs
    assert f"《示例养蜂法》{article}" in found.reason.zh


@pytest.mark.parametrize(
    ("clause", "article"),
    [
        ("任何人不得在蜜源保护区内喷洒高毒农药。", "第二条"),
        ("养蜂人必须为蜂箱悬挂检疫标识，鼓励使用电子标识。", "第三条"),
        ("养蜂人应当自转场之日起10日内向蜂业主管部门报告蜂群数量。", "第五条"),
        ("蜂蜜采收记录的保存期限应当不少于36个月。", "第六条"),
        ("蜂农合作社有20%以上的社员提议，应当召开临时社员大会。", "第十五条"),
        ("经蜂业主管部门批准，可以引进境外蜂种。", "第九条"),
        ("除教学观察外，禁止在学校周边放置蜂箱。", "第十条"),
        ("除法律另有规定外，禁止在蜜源保护区内喷洒高毒农药。", "第二条"),
        ("养蜂人因地制宜在蜂箱上悬挂检疫标识。", "第三条"),
        ("养蜂人有权转场放蜂。", "第十一条"),
        (
            "在蜜源保护区内喷洒高毒农药的，责令改正，对单位处贰万元罚款，对个人处500元以上1,000元以下罚款。",
            "第十三条",
        ),
        ("在蜂蜜中掺入糖浆，情节严重的，处货值金额六倍以上八倍以下罚款。", "第十四条"),
    ],
)
def test_a_rewording_or_a_stricter_rule_is_consistent(clause, article):
    found = finding(clause)
    assert (found.verdict, found.kind, found.reference.article) == ("consistent", None, article)


@pytest.mark.parametrize(
    "clause", ["图书馆应当在周末开放自习室。", "违反本条例第九条规定的，责令改正，处一万元罚款。", "。"]
)
def test_a_clause_that_nothing_governs_is_no_pass(clause):
    found = finding(clause)
    assert (found.verdict, found.reference) == ("no_basis", None)
    assert "不表示审查通过" in found.reason.zh


@pytest.mark.parametrize(
    ("law", "clause", "kind"),
    [
        ("养蜂人不承担蜂群检疫的费用。", "养蜂人应当承担蜂群检疫的费用。", "stance"),
        ("因扣押蜂箱发生的保管费用由行政机关承担。", "因扣押蜂箱发生的保管费用由当事人承担。", "stance"),
        (
            "因扣押蜂箱发生的保管费用由行政机关承担，蜂群的检疫费用由本级财政负担。",
            "因扣押蜂箱发生的保管费用由当事人承担，蜂群的检疫费用由本级财政负担。",
            "stance",
        ),
        ("不得非法限制外地养蜂人进入蜜源地放蜂。", "可以限制外地养蜂人进入蜜源地放蜂。", "stance"),
        (
            "养蜂人对检疫结论有异议的，应当在收到结论后十日内提出复检申请。",
            "养蜂人对检疫结论有异议的，应当在收到结论后三日内提出复检申请。",
            "limit",
        ),
    ],
)
def test_a_draft_may_not_take_from_people_what_the_law_leaves_them(law, clause, kind):
    held = document("示例养蜂法", f"第一条 {law}")
    found = finding(clause, held)
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", kind, "第一条")
    assert finding(law, held).verdict == "consistent"


def test_another_laws_date_of_effect_is_no_basis_for_the_drafts():
    held = document("示例养蜂管理办法", "第一条 本办法自发布之日起施行。")
    assert finding("本办法自发布之日起施行。", held).verdict == "no_basis"


def test_fighting_a_banned_act_does_not_allow_it():
    assert finding("任何人有权举报在蜜源保护区内喷洒高毒农药的行为。").kind is None


def test_a_ban_everywhere_goes_to_review_where_the_law_only_allows_zones():
    found = finding("本市行政区域内禁止放养胡蜂。")
    assert (found.verdict, found.reference.article) == ("review", "第十六条")


@pytest.mark.parametrize(
    "articles",
    [
        ("禁止在蜜源保护区内喷洒高毒农药。", "违反本条例第一条规定的，对个人处五千元罚款。"),
        ("禁止在蜜源保护区内喷洒高毒农药。\n违反前款规定的，对个人处五千元罚款。",),
        ("禁止在蜜源保护区内喷洒高毒农药。违反规定的，对个人处五千元罚款。",),
        (
            "禁止下列行为：\n（一）踩踏花坛；\n（二）在蜜源保护区内喷洒高毒农药。",
            "违反第一条第二项规定的，对个人处五千元罚款。",
        ),
        ("有下列行为之一的，对个人处五千元罚款：\n（一）踩踏花坛的；\n（二）在蜜源保护区内喷洒高毒农药的。",),
    ],
)
def test_a_fine_is_matched_by_the_act_that_both_sides_only_point_to(articles):
    found = finding(regulation(*articles))
    assert (found.verdict, found.kind, found.reference.article) == ("conflict", "amount", "第十三条")


def test_a_fine_for_another_item_of_the_list_is_left_alone():
    banned = "禁止下列行为：\n（一）踩踏花坛；\n（二）在蜜源保护区内喷洒高毒农药。"
    assert finding(regulation(banned, "违反第一条第一项规定的，对个人处五千元罚款。")).verdict == "no_basis"


def test_an_item_dropped_from_a_numbered_list_is_reported_at_the_lead_in():
    kept = "禁止下列危害蜂群的行为：\n（一）盗取蜂王或者巢脾；\n"
    kept += "（二）向蜂场倾倒工业废水；\n（三）在越冬期敲击震动蜂箱。"
    lead_in, *items = check(regulation(kept)).clauses
    assert (lead_in.verdict, lead_in.main.reference.place) == ("conflict", "第十二条第（二）项")
    assert [item.verdict for item in items] == ["consistent"] * 3
    assert check(regulation(kept, "不得用烟火熏烧野生蜂巢。")).clauses[0].main.kind is None


def test_a_conflict_is_found_deep_inside_a_page_pasted_as_one_paragraph():
    page = "图书馆应当在周末开放自习室。" * 40 + "允许在蜜源保护区内喷洒高毒农药。"
    found = finding(page)
    assert [page[start:end] for start, end in found.marks] == ["允许"]
