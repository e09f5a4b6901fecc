"""What is read from a document's heading, and when it is in force. Every text here is invented."""

from datetime import date

import pytest

from engine.policy.documents import title_key
from engine.policy.metadata import draft_date, from_record, parse_document
from engine.policy.places import parse_territory
from engine.policy.targets import sentences, suggest_targets
from engine.policy.validity import settle

BODY = "\n第一条　禁止在公园内烧烤。\n"


def test_a_red_headed_notice_gives_all_its_facts():
    document = parse_document(
        "杭州市西湖区人民政府文件\n西政发[2024]7号\n杭州市西湖区人民政府\n关于加强公园\n烧烤管理的通知\n各街道：\n"
        "根据《示例法》（国发〔2001〕1号），禁止烧烤。\n本通知自2024年6月1日起施行，有效期5年。\n"
        "杭州市西湖区人民政府\n二〇二四年四月二十八日"
    )
    assert document.title == "杭州市西湖区人民政府关于加强公园烧烤管理的通知"
    assert (document.issuer, document.number) == ("杭州市西湖区人民政府", "西政发〔2024〕7号")
    assert (document.kind, document.territory) == ("规范性文件", ("浙江省", "杭州市", "西湖区"))
    dates = date(2024, 4, 28), date(2024, 6, 1), date(2029, 6, 1)
    assert (document.issued, document.effective, document.repealed) == dates


@pytest.mark.parametrize(
    ("head", "kind", "territory"),
    [
        ("中华人民共和国示例法", "法律", ()),
        ("城市示例条例", "行政法规", ()),
        ("上市公司示例办法\n（2020年1月2日示例部令第3号公布）", "部门规章", ()),
        ("浙江省示例条例（草案）", "地方性法规", ("浙江省",)),
        ("浙江省实施《中华人民共和国示例法》办法", "地方性法规", ("浙江省",)),
        ("开封市城市市容示例条例", "地方性法规", ("河南省", "开封市")),
        ("深圳经济特区示例条例\n第一条　本市适用。", "地方性法规", ("广东省", "深圳市")),
        ("宁波市人民政府令\n第9号\n宁波市示例办法", "地方政府规章", ("浙江省", "宁波市")),
        ("宁波市示例办法\n甬政发〔2020〕1号", "规范性文件", ("浙江省", "宁波市")),
        ("安吉县示例办法", "规范性文件", ("安吉县",)),
        ("安吉县示例办法\n根据《湖州市示例条例》制定。", "规范性文件", ("浙江省", "湖州市", "安吉县")),
        (
            "示例畲族自治县公园条例\n（2020年1月2日示例畲族自治县第九届人民代表大会第一次会议通过　"
            "2020年3月4日浙江省第十三届人民代表大会常务委员会第二次会议批准）",
            "地方性法规",
            ("浙江省", "示例畲族自治县"),
        ),
    ],
)
def test_type_and_territory_are_guessed(head, kind, territory):
    document = parse_document(head + BODY)
    assert (document.kind, document.territory) == (kind, territory)


@pytest.mark.parametrize("typed", ["杭州", "杭州市", "浙江省杭州市", "浙江 / 杭州"])
def test_a_typed_territory_is_placed_in_its_province(typed):
    assert parse_territory(typed) == ("浙江省", "杭州市")


def test_a_title_is_the_same_however_it_is_cited():
    assert (
        title_key("《中华人民共和国示例法》（2016年修正）")
        == title_key("示例法")
        != title_key("示例法（试行）")
    )


def law(title, issued, last_article="", **fields):
    return from_record({"title": title, "date": issued, "text": f"{BODY}第二条　{last_article}", **fields})


def test_a_newer_wording_takes_over_from_its_own_date_though_it_keeps_the_first_date_of_effect():
    start = "本法自2002年9月1日起施行。"
    old, new = settle([law("示例法", "2001-12-29", start), law("中华人民共和国示例法", "2021-08-20", start)])
    days = date(2002, 8, 31), date(2021, 8, 19), date(2021, 8, 20)
    assert [(old.in_force(day), new.in_force(day)) for day in days] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    assert old.status == "amended"


def test_a_repeal_ends_the_other_document_on_the_day_it_takes_effect():
    repealer = law("示例法", "2020-05-28", "本法自2021年1月1日起施行。《旧示例条例》同时废止。")
    old, _ = settle([law("旧示例条例", "1999-03-15"), repealer])
    assert (old.status, old.repealed, old.ended_by) == ("repealed", date(2021, 1, 1), "示例法")
    assert old.in_force(date(2020, 12, 31))


@pytest.mark.parametrize(
    ("sentence", "titles"),
    [
        ("《甲法》、《乙法》和《丙省实施〈丁法〉办法》同时废止。", ["甲法", "乙法", "丙省实施〈丁法〉办法"]),
        ("根据《关于修改的决定》修正的《甲条例》（示发〔2001〕2号）同时废止。", ["甲条例"]),
        ("废止下列文件：\n（一）《甲办法》；\n（二）《乙办法》。", ["甲办法", "乙办法"]),
        ("废止下列文件：\n（一）《甲办法》，已被2011年公布的《乙条例》代替。", ["甲办法"]),
        ("《甲法》第三条同时废止。", []),
        ("《甲法》中有关罚款的规定同时废止。", []),
        ("《甲法》与本法不一致的，同时废止。", []),
        ("依照《甲法》的规定予以废止。", []),
    ],
)
def test_only_a_document_repealed_whole_counts_as_repealed(sentence, titles):
    assert [repeal.title for repeal in law("示例法", "2020", sentence).repeals] == titles


@pytest.mark.parametrize("title", ["杭州市示例条例", "最高人民法院示例规定", "旧示例条例（修订草案）"])
def test_no_lower_document_court_or_draft_ends_a_regulation(title):
    old, _ = settle([law("旧示例条例", "1999-03-15"), law(title, "2020-01-01", "《旧示例条例》同时废止。")])
    assert old.in_force(date(2025, 1, 1))


def test_a_record_marked_repealed_with_no_date_is_never_in_force():
    assert not law("示例法", "2001-01-01", status="已废止").in_force(date(2002, 1, 1))


def test_a_draft_is_checked_for_its_date_of_effect_or_else_for_today():
    dated = f"{BODY}第二条　本条例自2019年3月1日起施行。"
    assert draft_date(parse_document("示例条例" + dated)) == date(2019, 3, 1)
    assert draft_date(parse_document("示例条例（修订草案）" + dated)) == date.today()
    assert draft_date(parse_document("示例条例" + BODY)) == date.today()


def test_a_listed_act_is_one_sentence_with_the_ban_that_leads_it_in():
    clauses = parse_document("示例条例\n第一条　保护湿地。禁止下列行为：\n（一）采砂；\n（二）取土。").clauses
    assert [each.text for each in sentences(clauses)] == [
        "保护湿地。",
        "禁止下列行为：采砂；",
        "禁止下列行为：取土。",
    ]


def test_targets_come_from_the_title_first_and_then_from_the_text():
    text = "浙江省湿地保护条例\n第一条　主管部门应当保护湿地。\n第二条　禁止燃放烟花爆竹。鼓励生态旅游。"
    first, *others = suggest_targets(parse_document(text))
    assert (first, set(others)) == ("湿地", {"燃放烟花爆竹", "生态旅游"})
