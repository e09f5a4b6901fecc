"""Which examples are learned from, and which are held out."""

import pandas as pd
import pytest

from engine.errors import UserError
from engine.splits import examples_to_measure, split_files, split_of
from tests.labelled_files import labelled, reviews, sentences

WITH_SPLIT = ("text", "label", "split")


def texts(examples):
    return {example.text for example in examples}


def test_repeats_of_a_text_share_a_side():
    rows = reviews()
    splits = split_files([labelled(rows + [(f" {text}！！", label) for text, label in rows])])
    assert sum(map(len, splits)) == 2 * len(rows)
    for side in splits:
        assert len(side) == 2 * len({text.strip(" ！") for text in texts(side)}) > 0


def test_a_split_column_is_followed_in_any_usual_spelling():
    rows = [("很好", 1, "Train"), ("很差", 0, "训练集"), ("不错", 1, "ｖａｌ."), ("烂了", 0, "测试")]
    assert list(map(texts, split_files([labelled(rows, WITH_SPLIT)]))) == [
        {"很好", "很差"},
        {"不错"},
        {"烂了"},
    ]


def test_dev_is_drawn_from_train_when_the_file_names_none():
    rows = [(*row, "train") for row in reviews()] + [("烂了", "negative", "test")]
    splits = split_files([labelled(rows, WITH_SPLIT)])
    assert texts(splits.test) == {"烂了"}
    assert 0 < len(splits.dev) < len(splits.train)


def test_one_files_test_text_is_not_learned_from_another():
    first = labelled([("很好吃", 1, "test"), ("很差", 0, "dev")], WITH_SPLIT)
    second = labelled([("很好吃！", 1, "train"), ("烂了", 0, "train"), ("不错", 1, "dev")], WITH_SPLIT)
    assert texts(split_files([first, second]).train) == {"烂了"}


def test_an_unknown_split_is_refused_with_its_row():
    with pytest.raises(UserError, match="row 3: fold2 is no split"):
        split_files([labelled([("很好", 1, "train"), ("很差", 0, "fold2")], WITH_SPLIT)])


def test_stance_is_tested_on_targets_that_were_not_taught():
    splits = split_files([labelled(sentences(), ("sentence", "target", "label"))])
    taught, tested = ({example.target for example in side} for side in (splits.train, splits.test))
    assert tested and not taught & tested


def test_a_two_class_files_negatives_may_be_neutral_only_beside_three_classes():
    two = labelled(reviews())
    three = labelled([(f"这次{text}", label) for text, label in reviews("negative", "neutral")])
    assert not any(example.may_be_neutral for example in split_files([two]).train)
    unsure = {
        (each.text[:2] == "这次", each.label)
        for each in split_files([two, three]).train
        if each.may_be_neutral
    }
    assert unsure == {(False, "negative")}


def test_stars_are_labels_and_placeholders_are_left_out():
    rows = [("全都烂了", 1), ("一般般吧", 3), ("非常满意", 5), ("此用户未填写评价内容", 5)]
    examples = examples_to_measure(labelled(rows, ("评论内容", "评分")))
    assert [example.label for example in examples] == ["negative", "neutral", "positive"]


def test_a_file_that_names_test_rows_is_measured_on_them():
    file = labelled([("很好", 1, "train"), ("烂了", 0, "test")], WITH_SPLIT)
    assert texts(examples_to_measure(file)) == {"烂了"}
    assert texts(examples_to_measure(file, "all")) == {"很好", "烂了"}


def test_the_drawn_split_is_that_of_the_public_data(shared):
    table = pd.read_csv(shared / "reviews" / "waimai_10k.csv.gz")
    assert table["review"].map(split_of).tolist() == table["split"].tolist()
