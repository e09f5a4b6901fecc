from dataclasses import replace

import pytest

from engine.errors import UserError
from engine.labels import Opinion
from guandian.services import datasets, items, labels
from guandian.services.datasets import Totals
from guandian.services.insights import aspects, attention, changes, priorities, screening, topics
from guandian.services.insights.topics import Topic
from guandian.services.items import Filter
from guandian.services.overview import overview

SHOP = [
    *((50, "很好喝", 5, month, "绿茶") for month in (1, 2, 3)),
    (1, "发霉了", 1, 1, "绿茶"),
    (8, "发霉了", 1, 3, "绿茶"),
    (7, "长毛了", 1, 3, "绿茶"),
    (20, "有点贵", 4, 2, "红茶"),
    (20, "很好喝", 5, 2, "红茶"),
    (3, "物流太慢", 2, 2, "白茶"),
]
# The same shop throughout, whose good reviews run out after January.
SCRAPE = [
    (150, "很好喝", 5, 1, "绿茶"),
    *((4, "很好喝", 5, month, "绿茶") for month in (2, 3)),
    *((20, text, 1, month, "绿茶") for month in (1, 2, 3) for text in ("发霉了", "物流太慢")),
]


@pytest.fixture
def ask(workspace, user):
    return lambda service, *arguments: service(workspace, user, *arguments)


def test_issues_are_grouped_and_ranked_by_the_stars_that_they_cost(ask, make_shop):
    found = ask(priorities.priorities, make_shop(SHOP))
    ranked = [(issue.key, issue.share.count) for issue in found.issues]
    assert ranked == [("mould", 16), ("overpriced", 20), ("slow_delivery", 3)]
    mould, price, slow = found.issues
    assert mould.cost.value == pytest.approx(16 * 4 / 209)
    assert {each.text for each in mould.quotes} == {"发霉了", "长毛了"}
    assert (price.where[0].name, slow.where) == ("红茶", None)


def test_every_figure_is_the_count_of_the_reviews_that_it_leads_to(ask, make_shop):
    shop = replace(make_shop(SHOP), ratings=(1, 4, 5))
    ask(topics.save_topic, "变质", "霉，毛")
    figures = [(issue.share, issue.reviews) for issue in ask(priorities.priorities, shop).issues]
    figures += [(alert.now, alert.reviews) for alert in ask(changes.alerts, shop)]
    found = ask(aspects.aspects, shop)
    for (topic, side), share in found.overall.items():
        figures.append((share, topic.reviews(shop, side)))
        for table in (found.by["products"], found.trend):
            cells = zip(table.shares[topic, side], table.groups, strict=True)
            figures += [(cell, topic.reviews(group.reviews, side)) for cell, group in cells]
    assert [share.count for share, _ in figures] == [ask(items.count_items, each) for _, each in figures]
    assert found.overall[Topic("变质", ("霉", "毛")), "negative"].count == 16


def test_a_product_with_three_reviews_stays_off_the_heat_map(ask, make_shop):
    table = ask(aspects.aspects, make_shop(SHOP)).by["products"]
    assert ([group.name for group in table.groups], table.left_out) == (["绿茶", "红茶"], 1)


def test_a_rise_names_its_issue_product_and_month(ask, make_shop):
    shop = make_shop(SHOP)
    (alert,) = ask(changes.alerts, shop)
    assert (alert.issue, alert.product, alert.period.first.month, alert.ongoing) == ("mould", "绿茶", 3, True)
    assert (alert.now.count, alert.now.size, alert.before.count) == (15, 65, 1)
    mould = next(each for each in ask(changes.changes, shop, 30).issues if each.name.en == "Mould")
    assert mould.now.against(mould.before) == "higher"


def test_no_view_takes_good_reviews_running_out_for_a_change(ask, make_shop):
    scrape = make_shop(SCRAPE)
    for totals in (Totals("绿茶", 0, 0, 0), Totals("绿茶", 9840, 0, 160)):
        ask(datasets.set_totals, scrape.datasets[0], totals)
        found = ask(overview, scrape)
        assert found.basis.scraped
        overall = 0.016 if totals.positive else 120 / 278
        assert found.sentiment.share("negative") == pytest.approx(overall)
        assert {round(tally.shares["negative"].value, 6) for tally in found.periods} == {round(overall, 6)}
        assert ask(changes.alerts, scrape) == []
        latest = ask(changes.changes, scrape, 30)
        assert latest.negative.now.value == pytest.approx(overall)
        assert not any(each.now.against(each.before) for each in (latest.negative, *latest.issues))
        trend = ask(aspects.aspects, scrape).trend.shares[Topic("quality"), "negative"]
        assert len(trend) > 1
        assert not any(share.against(trend[0]) for share in trend)


def test_scrapes_are_compared_within_star_bands_until_both_have_totals(ask, make_shop):
    ours = make_shop([(100, "很好喝", 5, 1, "绿茶"), (100, "发霉了", 1, 1, "绿茶")], "ours")
    theirs = make_shop([(150, "很好喝", 5, 1, "绿茶"), (50, "发霉了", 1, 1, "绿茶")], "theirs")
    ask(datasets.set_totals, ours.datasets[0], Totals("绿茶", 9900, 0, 100))
    found = ask(aspects.compare, ours, theirs)
    assert (found.within_bands, found.lead(Topic("quality"), "negative")) == (True, 0)
    ask(datasets.set_totals, theirs.datasets[0], Totals("绿茶", 8000, 0, 2000))
    found = ask(aspects.compare, ours, theirs)
    assert (found.within_bands, found.lead(Topic("quality"), "negative")) == (False, 1)


def test_a_scrape_of_many_small_products_is_recognised_as_a_whole(ask, make_shop):
    tabs = (("很好喝", 5), ("发霉了", 1))
    shop = make_shop([(10, text, stars, 1, tea) for tea in ("绿茶", "红茶", "白茶") for text, stars in tabs])
    assert ask(overview, replace(shop, products=("绿茶",))).basis.scraped


def test_totals_for_only_some_products_weight_none(ask, make_shop):
    shop = make_shop(SHOP)
    ask(datasets.set_totals, shop.datasets[0], Totals("绿茶", 9900, 0, 100))
    assert not ask(overview, shop).basis.weighted
    assert ask(overview, replace(shop, products=("绿茶",))).sentiment.share("negative") == pytest.approx(0.01)


def test_a_corrected_opinion_moves_the_issues_and_its_undo_moves_them_back(ask, make_shop):
    shop = make_shop(SHOP)

    def mould():
        return ask(priorities.priorities, shop).issues[0].share.count

    item = ask(items.list_items, replace(shop, issue="mould")).items[0]
    ask(labels.record_opinions, item.id, [Opinion("taste", "positive", 0, 2)])
    assert mould() == 15
    ask(labels.undo_label, item.id, True)
    assert mould() == 16


def test_attention_finds_each_kind_and_copies_can_be_left_out(ask, import_rows):
    template = "这款茶叶真的非常不错，汤色清亮，入口回甘，包装精美，物流很快，客服耐心，值得推荐"
    rows = [(template + ending, 5, "") for ending in ("", "！", "哦")]
    rows += [
        ("很好喝，非常满意", 5, "太差了，全都发霉了，再也不买了"),
        ("垃圾，难喝死了，差评", 5, ""),
        ("很好，没有发霉", 5, ""),
    ]
    shop = Filter(
        (import_rows([dict(zip(("评论内容", "评分", "追评内容"), row, strict=True)) for row in rows]).id,)
    )
    found = ask(attention.attention, shop)
    findings = [getattr(found, kind) for kind in attention.KINDS]
    assert [each.count for each in findings] == [ask(items.count_items, each.reviews) for each in findings]
    assert (found.hazards.count, found.soured.count, found.copies.count, found.cluster_count) == (1, 1, 3, 1)
    assert rows[4][0] in [item.text for item in ask(items.list_items, found.hidden.reviews).items]
    without = replace(shop, copies=False)
    assert (ask(overview, without).reviews, ask(attention.attention, without).copies.count) == (3, 3)


def test_a_later_import_screens_only_its_own_texts_until_a_follow_up_joins(ask, import_rows, monkeypatch):
    def review(number, follow_up=""):
        text = "这款茶叶真的非常不错，汤色清亮，入口回甘，包装精美，值得推荐" + "！" * number
        return {"评论内容": text, "评论时间": f"2026-01-0{number} 10:00", "追评内容": follow_up}

    shop = Filter((import_rows([review(1), review(2)]).id,))
    read, find = [], screening.find_hazards
    monkeypatch.setattr(screening, "find_hazards", lambda text: read.append(text) or find(text))
    import_rows([review(3)])
    assert (len(read), ask(attention.attention, shop).copies.count) == (1, 3)
    import_rows([review(1, "太差了，全都发霉了，再也不买了")])
    assert ask(attention.attention, shop).hazards.count == 1


def test_text_alone_is_costed_in_positive_share_and_says_what_it_lacks(ask, import_rows):
    shop = Filter((import_rows(["太差了，全都发霉了", "很好喝，非常满意"]).id,))
    found = ask(priorities.priorities, shop)
    assert (found.unit, found.issues[0].key, found.issues[0].cost.value) == ("positive_share", "mould", 0.5)
    assert (ask(changes.changes, shop), ask(changes.alerts, shop)) == (None, [])
    assert ask(attention.attention, shop).missing == {"hidden", "soured"}


def test_topics_are_a_users_own_and_need_keywords(ask, workspace, make_user):
    ask(topics.save_topic, "送礼", "送人 礼盒")
    assert ask(topics.list_topics) == [Topic("送礼", ("送人", "礼盒"))]
    assert topics.list_topics(workspace, make_user("merchant")) == []
    with pytest.raises(UserError, match="keywords"):
        ask(topics.save_topic, "送礼", " ，")
    ask(topics.delete_topic, "送礼")
    assert ask(topics.list_topics) == []


def test_the_real_tea_whose_good_reviews_run_out_shows_no_change(ask, shared, import_rows):
    import pandas as pd

    table = pd.read_csv(shared / "reviews" / "jd_rated.csv.gz", dtype=str).query(
        "product_id == '100069171524'"
    )
    table = table.rename(columns={"text": "评论内容", "stars": "评分", "time": "评论时间"})
    tea = Filter((import_rows(table[["评论内容", "评分", "评论时间"]].to_dict("records")).id,))
    found = ask(overview, tea)
    raw = [tally.counts["negative"] / tally.total for tally in found.periods]
    shown = [tally.shares["negative"].value for tally in found.periods if tally.shares["negative"].enough]
    assert max(raw) - min(raw) > 0.4
    assert max(shown) - min(shown) < 0.15
    assert ask(changes.alerts, tea) == []
