import csv
import io
import json
from datetime import date

import openpyxl
import pytest

from engine.errors import UserError
from engine.labels import Opinion
from engine.readers import read_labelled, read_reviews
from guandian.services import export, items, labels
from guandian.services.items import Filter

HEADERS = ("评论内容", "评分", "评论时间", "商品名称", "规格", "追评")
ROWS = [
    ("100%满意，iPhone拍的图", 5, "2025-01-01 00:00:00", "苹果", "5斤", ""),
    ("太难吃了，全是烂的", 1, "2025-01-31 23:59:59", "苹果", "10斤", "客服不理人"),
    ('=HYPERLINK("x") 很好_打13812345678', 4, "2025-02-01 00:00:00", "梨", "5斤", ""),
    ("此用户未填写评价内容", 5, "", "梨", "5斤", ""),
]


@pytest.fixture
def shop(import_rows):
    import_rows(["别家的苹果很好吃"], name="other")
    return (import_rows([dict(zip(HEADERS, row, strict=True)) for row in ROWS]).id,)


def places(workspace, user, chosen, sort="imported", **paging):
    texts = [row[0] for row in ROWS]
    return [
        texts.index(item.text) for item in items.list_items(workspace, user, chosen, sort, **paging).items
    ]


def test_each_field_of_a_filter_finds_exactly_its_rows(workspace, user, shop):
    first = items.list_items(workspace, user, Filter(shop), "imported").items[0].id
    both = [Opinion("size", "positive", 0, 1), Opinion("smell", "negative", 1, 2)]
    labels.record_opinions(workspace, user, first, both)
    for fields, expected in [
        ({}, [0, 1, 2, 3]),
        ({"ratings": (1, 4)}, [1, 2]),
        ({"products": ("梨",), "placeholder": False}, [2]),
        ({"skus": ("10斤",), "labels": ("negative",)}, [1]),
        ({"since": date(2025, 1, 1), "until": date(2025, 1, 31)}, [0, 1]),
        ({"search": "烂"}, [1]),
        ({"search": "客服　难吃"}, [1]),
        ({"search": "IPHONE"}, [0]),
        ({"search": "%"}, [0]),
        ({"search": "_"}, [2]),
        ({"search": "' OR 1=1 --"}, []),
        ({"aspect": "size", "polarity": "positive"}, [0]),
        ({"aspect": "size", "polarity": "negative"}, []),
        ({"ids": ()}, []),
        ({"ids": tuple(range(first + 2, 70_000))}, [2, 3]),
    ]:
        assert places(workspace, user, Filter(shop, **fields)) == expected, list(fields)


def test_rows_with_no_value_sort_last_and_pages_do_not_overlap(workspace, user, shop):
    assert places(workspace, user, Filter(shop), "newest") == [2, 1, 0, 3]
    assert places(workspace, user, Filter(shop), "oldest") == [0, 1, 2, 3]
    assert places(workspace, user, Filter(shop), "most_negative")[::3] == [1, 3]
    for sort in items.SORTS:
        pages = [places(workspace, user, Filter(shop), sort, page=page, size=3) for page in (0, 1, 10**30)]
        assert sorted(pages[0] + pages[1]) == [0, 1, 2, 3] and pages[2] == []


def test_facets_follow_an_import(workspace, user, shop, import_rows):
    found = items.facets(workspace, user, shop)
    assert (set(found.products), found.skus, found.ratings) == ({"苹果", "梨"}, ("5斤", "10斤"), (1, 4, 5))
    assert (found.first_day, found.last_day) == (date(2025, 1, 1), date(2025, 2, 1))
    import_rows([{"评论内容": "一般般吧", "评分": 3}])
    assert items.facets(workspace, user, shop).ratings == (1, 3, 4, 5)


@pytest.mark.parametrize(
    "chosen", [Filter((10**30,)), Filter((1,), search="\ud800"), Filter((1,), search="好 " * 2000)]
)
def test_a_value_that_no_database_takes_gets_a_message(workspace, user, shop, chosen):
    with pytest.raises(UserError):
        items.count_items(workspace, user, chosen)


def exported(workspace, user, chosen, format, language="zh"):
    export.write_items(workspace, user, chosen, out := io.BytesIO(), format, language)
    return out.getvalue()


def test_every_export_has_the_effective_label_and_no_phone_number(workspace, user, shop):
    chosen = Filter(shop, ratings=(4,))
    labels.label_filter(workspace, user, chosen, "neutral")
    masked = '=HYPERLINK("x") 很好_打***********'

    record = json.loads(exported(workspace, user, chosen, "jsonl"))
    assert (record["text"], record["label"], record["time"]) == (masked, "neutral", "2025-02-01T00:00:00")

    saved = exported(workspace, user, chosen, "csv")
    (row,) = csv.DictReader(io.StringIO(saved.decode("utf-8-sig")))
    assert saved.startswith(b"\xef\xbb\xbf") and (row["评论内容"], row["标签"]) == (f"'{masked}", "中性")

    sheet = openpyxl.load_workbook(io.BytesIO(exported(workspace, user, chosen, "xlsx", "en"))).active
    cells = {title.value: cell for title, cell in zip(*sheet.rows, strict=True)}
    assert (cells["Text"].value, cells["Text"].data_type, cells["Label"].value) == (masked, "s", "Neutral")


@pytest.mark.parametrize("language", ["zh", "en", None])
@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_reads_back_as_the_same_reviews_and_labels(workspace, user, shop, format, language):
    saved = exported(workspace, user, Filter(shop), format, language)
    records = list(export.item_records(workspace, user, Filter(shop)))
    kept = ("text", "rating", "time", "product", "sku", "follow_up", "placeholder")
    read = read_reviews(saved, f"export.{format}").records()
    assert [[row[name] for name in kept] for row in read] == [[row[name] for name in kept] for row in records]
    labelled = read_labelled(saved, f"export.{format}", "sentiment").records()
    assert [row["label"] for row in labelled] == [row["label"] for row in records[:3]]
