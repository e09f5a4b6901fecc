"""What each queue hands out, and to whom."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from db.queries import queues
from db.tables.items import items as item_table
from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.labels import Opinion
from engine.selection import informative
from guandian.services import accounts, items, labelling, labels, models, people, team
from guandian.services.items import Filter
from guandian.services.queues import Queue
from guandian.users import Role


@pytest.fixture
def named(workspace, user):
    return lambda name: people.pick_name(workspace, user, name)


def hand(workspace, person, queue):
    return [turn.item.id for turn in labelling.take_hand(workspace, person, queue).turns]


def held_out_ids(workspace):
    with workspace.read() as connection:
        return set(connection.scalars(select(item_table.c.id).where(queues.held_out())))


def test_annotators_at_work_together_never_share_an_item(shop, named, work):
    queue = Queue(shop.id, "sentiment")
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda person: work(person, queue), map(named, "甲乙丙")))
    assert Counter(Counter(turn.item.id for turns in done for turn in turns).values()) == {1: 120}


@pytest.mark.parametrize(("overlap", "readers", "least", "most"), [(100, 2, 120, 120), (30, 3, 20, 55)])
def test_the_overlap_goes_to_as_many_people_as_were_chosen(
    workspace, user, shop, named, work, overlap, readers, least, most
):
    team.set_plan(workspace, user, shop.id, team.Plan(overlap, readers))
    done = [turn.item.id for name in "甲乙丙丁" for turn in work(named(name), Queue(shop.id, "sentiment"))]
    times = Counter(Counter(done).values())
    assert set(times) <= {1, readers} and times.total() == 120
    assert least <= times[readers] <= most


def test_every_fifth_item_is_a_blind_draw_from_the_held_out_part(workspace, user, shop, work):
    turns = work(user, Queue(shop.id, "sentiment"), 40)
    held_out = held_out_ids(workspace)
    assert [turn.drawn for turn in turns] == [False, False, False, False, True] * 8
    assert [turn.item.id in held_out for turn in turns] == [turn.drawn for turn in turns]
    assert [labels.label_history(workspace, user, turn.item.id)[0].method for turn in turns[3:5]] == [
        "blind",
        "audit",
    ]


def test_the_least_sure_come_first_but_not_their_near_copies():
    texts = ["物流很快，苹果个头有点小", "物流很快，苹果个头有点小啊", "茶叶的香味很淡", "毛巾掉色严重"]
    assert informative(texts, [0.4, 0.41, 0.7, 0.6], [], 4) == [0, 3, 2, 1]
    assert informative(texts, [0.4, 0.41, 0.7, 0.6], ["物流很快，苹果个头有点小。"], 2) == [3, 2]


def test_a_label_records_whether_the_suggestion_was_taken(workspace, user, shop):
    queue = Queue(shop.id, "sentiment", "filter")
    first = hand(workspace, user, queue)[:3]
    for item_id, suggested in zip(first, ["positive", "negative", None], strict=True):
        labelling.answer(workspace, user, queue, item_id, "positive", suggested)
        labelling.answer(workspace, user, queue, item_id, "positive", suggested)
    made = [[each.method for each in labels.label_history(workspace, user, item_id)] for item_id in first]
    assert made == [["accepted"], ["changed"], ["blind"]]
    assert labelling.take_hand(workspace, user, queue).saved == 3


def test_undo_brings_back_the_item_and_keeps_an_older_label(workspace, user, shop):
    queue = Queue(shop.id, "sentiment")
    before = hand(workspace, user, queue)
    labels.record_label(workspace, user, before[0], "neutral")
    labelling.answer(workspace, user, queue, before[0], "negative", None)
    labelling.skip(workspace, user, queue, before[1])
    for item_id in (before[1], before[0], before[0]):
        labelling.take_back(workspace, user, queue, item_id)
    assert hand(workspace, user, queue) == before
    assert items.get_item(workspace, user, before[0]).label == "neutral"


def test_a_skipped_item_waits_for_the_one_who_skipped_it(workspace, user, shop, named, work):
    queue, skipped = Queue(shop.id, "sentiment"), Queue(shop.id, "sentiment", "skipped")
    labelling.skip(workspace, user, queue, item_id := hand(workspace, user, queue)[0])
    assert hand(workspace, user, skipped) == [item_id]
    assert hand(workspace, named("乙"), skipped) == []
    assert {turn.item.id for turn in work(named("乙"), queue)} == set(range(1, 121)) - {item_id}
    assert hand(workspace, user, queue) == []
    assert [turn.item.id for turn in work(user, skipped)] == [item_id]


def test_the_items_of_someone_who_has_left_go_to_others(workspace, user, shop, named, work, monkeypatch):
    queue = Queue(shop.id, "sentiment")
    left = hand(workspace, user, queue)
    assert len(work(named("乙"), queue)) == 120 - len(left)
    later = labelling.now() + labelling.IDLE + timedelta(seconds=1)
    monkeypatch.setattr(labelling, "now", lambda: later)
    assert {turn.item.id for turn in work(named("乙"), queue)} == set(left)


def test_a_withdrawn_sitting_is_handed_out_again(workspace, user, shop, named, work):
    queue = Queue(shop.id, "sentiment")
    work(named("甲"), queue)
    (batch,) = team.list_batches(workspace, user, shop.id)
    assert (batch.user, batch.method, batch.standing) == ("甲", "queue", 120)
    assert labels.withdraw_batch(workspace, user, batch.id) == 120
    assert accounts.audit_log(workspace, user)[0].subject == f"{shop.name}: 120"
    assert len(work(named("乙"), queue)) == 120


def test_stars_suspects_and_filters_find_their_own(workspace, user, import_rows, work):
    praise, complaint = "质量非常好，很满意，还会再买", "质量太差了，垃圾，再也不买了"
    rows = [(praise, 5), (complaint, 5), (praise + "！", 1), (complaint + "！", 1)]
    dataset = import_rows([{"评论内容": text, "评分": stars} for text, stars in rows])
    against = work(user, Queue(dataset.id, "sentiment", "stars"))
    assert {turn.item.id for turn in against if not turn.drawn} == {2, 3}
    assert [turn.item.id for turn in work(user, Queue(dataset.id, "sentiment", "suspect"))] == [2]
    found = Queue(dataset.id, "sentiment", "filter", Filter((dataset.id,), search="垃圾"))
    assert [turn.item.id for turn in work(user, found)] == [4]


def test_models_disagree_on_all_that_their_queue_offers(workspace, user, shop, work):
    offered = [turn.item for turn in work(user, Queue(shop.id, "sentiment", "models"), 12) if not turn.drawn]
    second = models.classifier(workspace, user, name="sac-bilstm").predict([item.text for item in offered])
    assert offered and all(
        item.predicted != label for item, label in zip(offered, second.labels, strict=True)
    )


def test_a_reviewer_settles_a_disagreement(workspace, user, shop, named, work):
    for name, label in (("甲", "positive"), ("乙", "negative")):
        labels.record_label(workspace, named(name), 7, label)
    settled = work(user, Queue(shop.id, "sentiment", "disputed"), label=lambda item: "neutral")
    item = items.get_item(workspace, user, 7)
    assert (len(settled), item.label, item.label_source) == (1, "neutral", "adjudicated")


def test_opinions_are_answered_and_undone_like_labels(workspace, user, shop):
    queue, given = Queue(shop.id, "opinions"), (Opinion("price", "negative", 0, 3),)
    item = labelling.take_hand(workspace, user, queue).turns[0].item
    labelling.answer_opinions(workspace, user, queue, item.id, given)
    assert items.get_item(workspace, user, item.id).opinions == given
    assert item.id not in hand(workspace, user, queue)
    labelling.take_back(workspace, user, queue, item.id)
    assert labelling.take_hand(workspace, user, queue).turns[0].item == item


def test_a_refused_answer_changes_nothing(workspace, user, shop, import_rows, make_user):
    queue, other = Queue(shop.id, "sentiment"), import_rows(["还不错"], "other")
    refusals = [
        (NotFoundError, make_user(Role.ANNOTATOR), queue, "positive"),
        (ForbiddenError, make_user(Role.ANNOTATOR), Queue(shop.id, "sentiment", "disputed"), "positive"),
        (NotFoundError, user, Queue(other.id, "sentiment"), "positive"),
        (UserError, user, queue, "support"),
        (UserError, user, Queue(shop.id, "stance"), "support"),
        (UserError, user, Queue(shop.id, "opinions"), "positive"),
    ]
    for error, person, asked, label in refusals:
        with pytest.raises(error):
            labelling.answer(workspace, person, asked, 1, label, None)
    assert labels.label_history(workspace, user, 1) == []
