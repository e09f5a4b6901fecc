from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from db.queries.labels import decide
from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.labels import Opinion
from guandian.services import datasets, items, labels, people
from guandian.services.items import Filter

GOOD, BAD = "苹果很甜，物流很快", "太难吃了，全是烂的"


@pytest.fixture
def shop(import_rows):
    return Filter((import_rows([GOOD, BAD, "此用户未填写评价内容"]).id,))


@pytest.fixture
def item(workspace, user, shop):
    return items.list_items(workspace, user, shop, "imported").items[0]


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ("", (None, "model")),
        ("a+", ("+", "person")),
        ("a+ a-", ("-", "person")),
        ("a+ b+ c-", ("+", "majority")),
        ("a+ b-", ("-", "tied")),
        ("a+ b- a+", ("+", "tied")),
        ("a+ b+ c- d- e=", ("-", "tied")),
        ("a+ r-! b+ c+", ("-", "adjudicated")),
        ("r-! s=!", ("=", "adjudicated")),
    ],
)
def test_adjudication_beats_the_majority_which_beats_the_latest(votes, expected):
    standing = [
        SimpleNamespace(id=place, user_id=vote[0], value=vote[1], adjudicated="!" in vote)
        for place, vote in enumerate(votes.split())
    ]
    assert decide(standing) == expected


def test_a_correction_counts_and_the_prediction_stays(workspace, user, shop, item):
    revision = workspace.revision()
    corrected = labels.record_label(workspace, user, item.id, "neutral")
    assert (corrected.label, corrected.predicted, corrected.corrected) == ("neutral", "positive", True)
    assert items.count_items(workspace, user, Filter(shop.datasets, labels=("neutral",), corrected=True)) == 1
    assert workspace.revision() > revision


def test_a_double_click_is_one_label_and_an_undo_one_more_row(workspace, user, item):
    for label in ("neutral", "neutral", "negative"):
        labels.record_label(workspace, user, item.id, label)
    undone = [labels.undo_label(workspace, user, item.id) for _ in range(3)]
    assert [(each.label, each.corrected) for each in undone] == [("neutral", True)] + [
        ("positive", False)
    ] * 2
    history = labels.label_history(workspace, user, item.id)
    assert [record.value for record in history] == ["neutral", "negative", None, None]
    assert not any(record.stands for record in history)


@pytest.mark.parametrize(("place", "label"), [(0, "support"), (0, ""), (2, "positive")])
def test_a_label_that_cannot_be_right_changes_nothing(workspace, user, item, place, label):
    with pytest.raises(UserError):
        labels.record_label(workspace, user, item.id + place, label)
    assert labels.label_history(workspace, user, item.id + place) == []


def test_withdrawing_a_batch_brings_back_what_stood_before(workspace, user, shop, item):
    labels.record_label(workspace, user, item.id, "negative")
    batch = labels.label_filter(workspace, user, shop, "neutral")

    def shown():
        return [each.label for each in items.list_items(workspace, user, shop, "imported").items]

    assert (batch.count, shown()) == (2, ["neutral", "neutral", None])
    assert [labels.withdraw_batch(workspace, user, batch.id) for _ in range(2)] == [2, 0]
    assert shown() == ["negative", "negative", None]


def test_a_batch_of_labels_and_opinions_is_withdrawn_whole(workspace, user, item):
    batch = labels.label_items(workspace, user, {item.id: "neutral"})
    with workspace.write() as connection:
        labels.append_labels(connection, user, "opinions", {item.id: "[]"}, "blind", batch_id=batch.id)
    assert labels.withdraw_batch(workspace, user, batch.id) == 2
    assert items.get_item(workspace, user, item.id) == item


def test_only_a_reviewer_adjudicates_or_withdraws_anothers_batch(workspace, user, make_user, shop, item):
    first, second, reviewer = team = [make_user(role) for role in ("annotator", "annotator", "reviewer")]
    for person in team:
        datasets.share_dataset(workspace, user, shop.datasets[0], person.name)
    batch = labels.label_items(workspace, first, {item.id: "neutral"})
    with pytest.raises(ForbiddenError):
        labels.record_label(workspace, second, item.id, "negative", adjudicated=True)
    with pytest.raises(NotFoundError):
        labels.withdraw_batch(workspace, second, batch.id)
    assert labels.record_label(workspace, reviewer, item.id, "negative", adjudicated=True).label == "negative"
    assert labels.withdraw_batch(workspace, reviewer, batch.id) == 1


def test_labels_given_at_one_moment_all_count(workspace, user, item):
    team = [people.pick_name(workspace, user, f"标注员{number}") for number in range(9)]
    votes = ["negative"] * 5 + ["neutral"] * 4
    with ThreadPoolExecutor(9) as pool:
        list(
            pool.map(lambda person, vote: labels.record_label(workspace, person, item.id, vote), team, votes)
        )
    settled = items.get_item(workspace, user, item.id)
    assert (settled.label, settled.label_source) == ("negative", "majority")
    assert len(labels.label_history(workspace, user, item.id)) == 9


def test_corrected_opinions_replace_the_models_until_undone(workspace, user, shop, item):
    assert item.opinions
    given = Opinion("price", "negative", 0, 2)
    assert labels.record_opinions(workspace, user, item.id, [given]).opinions == (given,)
    assert items.count_items(workspace, user, Filter(shop.datasets, aspect="price", polarity="negative")) == 1
    assert labels.record_opinions(workspace, user, item.id, []).opinions == ()
    labels.undo_label(workspace, user, item.id, opinions=True)
    assert labels.undo_label(workspace, user, item.id, opinions=True) == item


@pytest.mark.parametrize(
    "wrong", [("price", "negative", 0, 99), ("price", "bad", 0, 1), ("x", "negative", 0, 1)]
)
def test_an_opinion_must_fit_its_review(workspace, user, item, wrong):
    with pytest.raises(UserError):
        labels.record_opinions(workspace, user, item.id, [Opinion(*wrong)])
    assert items.get_item(workspace, user, item.id) == item
