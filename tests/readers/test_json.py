"""The platforms' JSON and scrapers' dumps of it, with invented reviews."""

import json

import pandas as pd
import pytest

from engine.errors import TooLargeError, UserError
from engine.readers import Totals, read_reviews

FLAT = [
    {"content": "茶叶很香", "score": 5, "creationTime": "2025-02-05 10:01:02"},
    {"content": "发霉了", "score": 1, "creationTime": "2025-02-17 08:30:41"},
]
REPLY = {"content": "感谢您的支持", "creationTime": "2025-03-01 00:00:00"}
FRAME = pd.DataFrame(FLAT)


def dump(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


def read(text):
    return read_reviews(text.encode(), "saved.txt")


def jd_page(reviews, **summary):
    return {
        "hotCommentTagStatistics": [{"name": "很香", "count": 3}],
        "comments": [{**review, "replies": [REPLY], "referenceName": "龙井"} for review in reviews],
        "productCommentSummary": {"productId": 6400001, **summary},
    }


def jd_floors(review):
    names = {"content": "commentData", "score": "commentScore", "creationTime": "commentDate"}
    return {"commentInfo": {names[key]: str(value) for key, value in review.items()}}


@pytest.mark.parametrize(
    "text",
    [
        dump(FLAT),
        json.dumps(FLAT, indent=2).replace("\n", "\r\n"),
        "\n".join(map(dump, FLAT)),
        "".join(map(dump, FLAT)),
        "".join(f"{dump(review)},\n" for review in FLAT),
        "\n".join(dump(review, indent=1) for review in FLAT),
        "\n".join(map(repr, FLAT)),
        "\n".join(
            f"page:{n}\t<body>fetchJSON_comment98({dump(jd_page(FLAT[n : n + 1]))});</body>" for n in range(3)
        ),
        f"jsonp128(\n{dump(jd_page(FLAT), indent=1)}\n)",
        dump([jd_page(FLAT[:1]), jd_page(FLAT[1:])]),
        dump({"result": {"floors": [{"data": {"text": "全部评价"}}, {"data": [{}, *map(jd_floors, FLAT)]}]}}),
        dump({"6400001": FLAT[:1], "龙井": FLAT[1:]}),
        dump({"content": "商品介绍", "comments": FLAT}),
        dump({"RECORDS": [{**review, "_id": {"$oid": "ab"}, "user": {"name": "小王"}} for review in FLAT]}),
        dump([list(FLAT[0]), *(list(review.values()) for review in FLAT)]),
        dump([{"pl": text, "xj": f"{stars}星", "sj": time} for text, stars, time in FRAME.to_numpy()]),
        dump(FRAME.to_dict("list")),
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table", "values")),
    ],
)
def test_reviews_are_found_in_any_shape(text):
    file = read(text)
    found = [(row["text"], row["rating"], str(row["time"])) for row in file.records()]
    assert (found, file.rejected) == ([tuple(review.values()) for review in FLAT], ())


@pytest.mark.parametrize(
    "review",
    [
        {
            "rateContent": "很香",
            "auctionSku": "绿罐",
            "appendComment": {"reply": "谢谢您", "content": "长虫了"},
        },
        {
            "feedback": "很香",
            "skuValueStr": "绿罐",
            "appendedFeed": {"appendedFeedback": "长虫了"},
            "rateType": "1",
        },
        {"content": "很香", "auction": {"sku": "绿罐"}, "appendList": [{"content": "长虫了"}], "rate": "1"},
        {"comment": "很香", "specs": "绿罐", "append": {"comment": "长虫了"}, "pictures": [{"url": "x"}]},
        {
            "content": "很香",
            "productColor": "绿罐",
            "afterUserComment": {"hAfterUserComment": {"content": "长虫了"}},
        },
    ],
)
def test_each_platforms_sku_and_follow_up_are_found(review):
    (row,) = read(dump({"data": {"rateList": [review]}})).records()
    assert (row["text"], row["sku"], row["follow_up"], row["rating"]) == ("很香", "绿罐", "长虫了", None)


def test_reviews_listed_under_a_product_take_its_name():
    file = read(
        dump(
            [
                {"product_name": "龙井", "comments": ["很香", "太碎"]},
                {"product_name": "枸杞", "comments": ["甜"]},
            ]
        )
    )
    assert [(row["product"], row["text"]) for row in file.records()] == [
        ("龙井", "很香"),
        ("龙井", "太碎"),
        ("枸杞", "甜"),
    ]


@pytest.mark.parametrize(
    "summary",
    [
        {"goodCount": 900, "generalCount": 20, "poorCount": 10},
        {"goodCount": 0, "goodCountStr": "900+", "generalCountStr": "20+", "poorCountStr": "10+"},
        {"goodCount": 0, **{f"score{star}Count": n for star, n in enumerate([10, 5, 15, 100, 800], start=1)}},
    ],
)
def test_jds_own_totals_are_read(summary):
    assert read(dump(jd_page(FLAT, **summary))).totals == {"龙井": Totals(900, 20, 10)}


def test_a_broken_line_is_rejected_and_spoils_no_other():
    file = read(f'{dump(FLAT[0])}\n{{"content": "断\n{dump(FLAT[1])}\n{{"score": 3}}')
    assert (list(file.reviews["row"]), [row.row for row in file.rejected]) == ([1, 3], [2, 4])


@pytest.mark.parametrize("indent", [None, 1])
def test_a_document_cut_short_is_refused(indent):
    with pytest.raises(UserError, match="cut short at line"):
        read(dump(FLAT, indent=indent)[:-20])


@pytest.mark.parametrize("depth", [70, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(TooLargeError, match="64 levels"):
        read('{"a":' * depth + "1" + "}" * depth)


def test_what_no_database_stores_is_replaced():
    assert read('[{"content": "好\\u0000喝\\ud83d"}]').records()[0]["text"] == "好喝?"


def test_headers_and_notes_hold_nothing_that_a_database_refuses():
    file = read('{"content": "好喝", "time": "\\u0000", "a\\ud83d\\u0000": 1}')
    assert (file.headers[2], "\0" in file.notes[0].en) == ("a?", False)


def test_an_object_about_the_shopper_does_not_hide_the_review():
    review = {
        "content": "茶叶很香",
        "userInfo": {"nickName": "小王"},
        "againReview": {"againContent": "长虫了"},
    }
    (row,) = read_reviews(json.dumps({"reviews": [review]}).encode(), "a.json").records()
    assert (row["text"], row["follow_up"]) == ("茶叶很香", "长虫了")
