import json

import pytest
from sqlalchemy import select

from db.tables import whole_schema
from engine.errors import UserError
from engine.readers import read_reviews
from guandian.services import datasets, importing, items, jobs, labels, texts
from guandian.services.items import Filter

PLACEHOLDER = "此用户未填写评价内容"


def review(number, text, **more):
    return {"评论id": f"1000000{number}", "评论时间": f"2025-03-0{number} 10:00:07", "评论内容": text, **more}


@pytest.fixture
def load(workspace, user):
    """Imports files, and gives each one's report."""

    def run(*files):
        job = importing.start_import(workspace, user, "shop", files)
        assert jobs.run_job(workspace, user, job.id).fraction == 1
        reports = importing.import_reports(workspace, user, job.id)
        for each in reports:
            assert each.imported + each.duplicates + each.placeholders + each.rejected == each.rows
        return reports

    return run


@pytest.fixture
def stored(workspace, user):
    def read():
        dataset = datasets.find_dataset(workspace, user, "shop")
        page = items.list_items(workspace, user, Filter((dataset.id,)), "imported", size=1000)
        assert dataset.size == page.total
        return page.items

    return read


def test_importing_a_file_twice_adds_nothing(load, stored, review_file):
    file = review_file(["苹果很甜，很好吃", "太难吃了，全是烂的", PLACEHOLDER])
    first, second = load(file, file)
    assert (first.imported, first.placeholders, first.duplicates) == (2, 1, 0)
    assert (second.imported, second.placeholders, second.duplicates) == (0, 0, 3)
    assert [item.label for item in stored()] == ["positive", "negative", None]


def test_two_shoppers_who_wrote_the_same_stay_two_reviews(load, stored, review_file):
    load(review_file(["很好", "很好"]))
    (later,) = load(review_file(["很好", "很好", "很好"]))
    assert (later.imported, later.duplicates, len(stored())) == (1, 2, 3)


def test_a_placeholder_keeps_its_stars_and_its_follow_up_is_scored(load, stored, review_file):
    load(review_file([review(1, PLACEHOLDER, 评分=5, 追评="放了两天全烂了，太差了")]))
    (item,) = stored()
    assert (item.placeholder, item.rating, item.label, item.score, item.opinions) == (True, 5, None, None, ())
    assert item.follow_up_label == "negative"


def test_a_new_follow_up_joins_its_review_whose_label_stays(workspace, user, load, stored, review_file):
    load(review_file([review(1, "苹果很甜，很好吃")]))
    labels.record_label(workspace, user, stored()[0].id, "neutral")
    (report,) = load(
        review_file([review(1, "苹果很甜，很好吃", 追评="放了两天全烂了，太差了"), review(2, "不错")])
    )
    assert (report.imported, report.duplicates, report.follow_ups) == (1, 1, 1)
    item = stored()[0]
    assert (item.label, item.follow_up, item.follow_up_label) == (
        "neutral",
        "放了两天全烂了，太差了",
        "negative",
    )


@pytest.mark.parametrize("same_file", [True, False])
@pytest.mark.parametrize("order", [1, -1])
def test_a_row_that_is_only_a_follow_up_meets_its_review(load, stored, review_file, order, same_file):
    rows = [review(1, "苹果很甜，很好吃", 追评=""), review(1, "", 追评="放了两天全烂了，太差了")][::order]
    other = review(2, "物流很快，包装也好", 追评="")
    load(*([review_file([*rows, other])] if same_file else [review_file([row, other]) for row in rows]))
    item, _ = stored()
    assert (item.text, item.label, item.follow_up_label) == ("苹果很甜，很好吃", "positive", "negative")


def unnumbered(nickname, text, follow_up="", time="2025-03-01 10:00:07"):
    return {"昵称": nickname, "评论时间": time, "评论内容": text, "追评": follow_up}


@pytest.mark.parametrize("same_file", [True, False])
def test_a_follow_up_with_no_comment_id_meets_its_shoppers_review(load, stored, review_file, same_file):
    first = [unnumbered("小李", "物流很快，包装也好"), unnumbered("小王", "苹果很甜，很好吃")]
    later = [unnumbered("小王", "", "放了两天全烂了"), unnumbered("小赵", "不错", time="2025-03-02 09:00:01")]
    files = [review_file(later + first)] if same_file else [review_file(first), review_file(later)]
    for file in files * 2:
        load(file)
    assert {(item.text, item.follow_up) for item in stored()} == {
        ("物流很快，包装也好", None),
        ("苹果很甜，很好吃", "放了两天全烂了"),
        ("不错", None),
    }


@pytest.mark.parametrize(
    ("nickname", "time", "earlier"),
    [
        ("小李", "2025-03-01 10:00:07", ""),
        ("小王", "2025-03-01", ""),
        ("小王", "2025-03-01 10:00:07", "又买了"),
    ],
)
def test_a_follow_up_that_may_be_anothers_stays_apart(load, stored, review_file, nickname, time, earlier):
    rows = [unnumbered("小王", "苹果很甜，很好吃", earlier, time), unnumbered(nickname, "", "全烂了", time)]
    load(review_file(rows))
    assert [(item.text, item.follow_up) for item in stored()] == [
        ("苹果很甜，很好吃", earlier or None),
        ("", "全烂了"),
    ]


def test_rows_keep_their_order_across_batches(load, stored, review_file, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_SIZE", 3)
    written = [f"第{number}次买了，很好" for number in range(10)]
    load(review_file(written))
    assert [(item.text, item.label is not None) for item in stored()] == [(text, True) for text in written]


def test_rejected_rows_can_be_downloaded_with_their_reason(workspace, user, load, review_file):
    (report,) = load(review_file([review(1, "很好吃"), review(2, "长" * 30_000), review(3, "不错")]))
    header, row = importing.rejected_rows(workspace, user, report.id, "en").decode("utf-8-sig").splitlines()
    assert (report.rejected, header) == (1, "Row,Reason,Content")
    assert row.startswith("3,") and "长长长" in row


def test_who_wrote_a_review_is_never_stored_even_while_the_job_waits(workspace, user, review_file):
    rows = [review(number, "很好吃", 昵称="张三丰的小号", 收货地址="杭州市文三路") for number in (1, 2)]
    importing.start_import(workspace, user, "shop", [review_file(rows)])
    with workspace.read() as connection:
        cells = [
            cell
            for table in whole_schema().sorted_tables
            for row in connection.execute(select(table))
            for cell in row
        ]
    everything = "".join(cell.decode() if isinstance(cell, bytes) else str(cell) for cell in cells)
    assert "很好吃" in everything and "张三丰" not in everything and "文三路" not in everything


def test_every_real_export_is_accounted_for(shared, workspace, user, load):
    folder = shared / "exports"
    names = [name for name in json.loads((folder / "expected.json").read_text()) if "damaged" not in name]
    files = [read_reviews((folder / name).read_bytes(), name) for name in names if (folder / name).exists()]
    assert len(files) > 10 and all(report.imported for report in load(*files))
    assert not any(report.imported or report.placeholders or report.follow_ups for report in load(*files))


def test_reviews_cannot_go_into_a_dataset_of_stance(workspace, user, review_file):
    datasets.open_dataset(workspace, user, "draft", "stance")
    with pytest.raises(UserError, match="holds sentences"):
        importing.start_import(workspace, user, "draft", [review_file(["很好吃"])])
    assert jobs.list_jobs(workspace, user) == []


def test_bare_texts_find_their_stored_reviews_and_add_the_rest(workspace, user, import_rows, stored):
    dataset = import_rows([review(1, "很好"), review(2, "打13812345678没人接")])
    good, phone = (item.id for item in stored())
    given = ["打***********没人接", "很好", "很好", "太难吃了，全是烂的"]
    item_ids = texts.add_texts(workspace, user, dataset.id, given)
    assert item_ids[:2] == [phone, good] and len(set(item_ids)) == 4
    assert texts.add_texts(workspace, user, dataset.id, given) == item_ids
    assert [item.label for item in stored()[2:]] == ["positive", "negative"]


def test_bare_texts_and_a_file_of_them_are_the_same_reviews(workspace, user, load, stored, review_file):
    given = ["很好", PLACEHOLDER, "很好"]
    texts.add_texts(workspace, user, datasets.open_dataset(workspace, user, "shop").id, given)
    assert load(review_file(given))[0].duplicates == 3
    assert [item.label for item in stored()] == ["positive", None, "positive"]


def test_a_sentence_is_one_item_for_each_target(workspace, user):
    dataset = datasets.open_dataset(workspace, user, "draft", "stance")
    first, second, again = texts.add_texts(
        workspace, user, dataset.id, ["禁止破坏湿地"] * 3, ["湿地", "破坏", "湿地"]
    )
    assert first == again != second
    item = items.get_item(workspace, user, second)
    assert item.target == "破坏" and item.label in ("support", "neutral", "oppose")


def test_stars_with_no_words_count_once_and_take_a_later_follow_up(workspace, user, import_rows):
    worded = {
        "昵称": "j***1",
        "评论内容": "物流很快",
        "评分": 5,
        "评论时间": "2025-03-01 10:00:07",
        "追评": "",
    }
    silent = worded | {"昵称": "t***2", "评论内容": "", "评分": 1}
    for later in ("", "", "烂了一半", "烂了一半"):
        dataset = import_rows([worded, silent | {"追评": later}])
    stored = items.list_items(workspace, user, Filter((dataset.id,)), "imported").items
    assert [(item.rating, item.placeholder, item.follow_up) for item in stored] == [
        (5, False, None),
        (1, True, "烂了一半"),
    ]
    assert stored[1].label is None
