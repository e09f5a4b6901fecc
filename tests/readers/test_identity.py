import pytest

from engine.readers import identities, read_reviews, text_identities

LONG = "茶叶很香，包装也严实，第二天就送到了"


def ids(*lines, key=b"key"):
    return identities(read_reviews("\n".join(lines).encode(), "a.csv"), key)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("评论内容", "很好", "很好"),
        ("评论内容", LONG, LONG),
        ("评论时间,评论内容", "2025-02-05,很好", "2025-02-05,很好"),
        ("昵称,评论时间,评论内容", "小王,2025-02-05,很好", "小李,2025-02-05,很好"),
        ("昵称,评论时间,评论内容", "匿名用户,2025-02-05,很好", "匿名用户,2025-02-05,很好"),
        ("商品名称,评论时间,评论内容", f"龙井,2025-02-05,{LONG}", f"毛峰,2025-02-05,{LONG}"),
        ("评论id,评论内容", "21000000001,很好", "21000000002,很好"),
        ("评论id,评论内容", "1.03531E+12,很好", "1.03531E+12,很好"),
        ("id,评论时间,评论内容", "21000000001,2025-02-05,很好", "21000000001,2025-02-05,太差"),
    ],
)
def test_two_shoppers_stay_two_reviews(header, first, second):
    assert len(set(ids(header, first, second))) == 2
    assert ids(header, first, second) == ids(header, first, second)


@pytest.mark.parametrize(
    ("header", "first", "later"),
    [
        ("评论id,昵称,评论内容", "21000000001,小王,很好", "21000000001,王***,很好"),
        ("id,评论时间,评论内容", f"1,2025-02-05,{LONG}", f"7,2025-02-05,{LONG}"),
        (
            "评论时间,评论内容,采集时间",
            "2025-02-05 10:01:02,很好,2025-03-01",
            "2025-02-05 10:01:02,很好,2025-04-01",
        ),
        ("昵称,评论时间,评论内容,追评", "小王,2025-02-05,很好,", "小王,2025-02-05,很好,长虫了"),
        ("昵称,评论时间,评论内容", "小王,2025-02-05,很好", "小王,2025-02-05,很好 8天后追评：长虫了"),
        ("昵称,评论时间,评论内容", "小王,2025-02-05 10:01:02,很好👍", "小王,2025/2/5 10:01,很好??"),
    ],
)
def test_a_review_is_known_again_in_its_file_and_in_a_later_scrape(header, first, later):
    assert ids(header, first, later) == ids(header, first) * 2 == ids(header, later) * 2


@pytest.mark.parametrize(
    "texts", [["很好", LONG, "很好", "此用户未填写评价内容", "电话13800000000"], ["很好"]]
)
def test_bare_texts_are_known_as_in_a_file_of_them(texts):
    assert text_identities(texts, b"key") == ids(*texts)


def test_row_numbers_are_not_trusted_as_ids():
    assert ids("id,评论时间,评论内容", "1,2025-02-05,很好") != ids(
        "id,评论时间,评论内容", "1,2025-02-05,太差"
    )


def test_a_nickname_cannot_be_guessed_without_the_key():
    lines = ("昵称,评论内容", "小王,很好")
    assert ids(*lines) != ids(*lines, key=b"another")
