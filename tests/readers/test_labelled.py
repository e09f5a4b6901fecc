import gzip
import json

import pytest

from engine.errors import UserError
from engine.readers import read_labelled


def read(text, task=None, **options):
    return read_labelled(text.encode(), "labels.csv", task, **options)


def studio_task(text, *choices):
    annotations = [{"result": [{"value": {"choices": [choice]}}]} for choice in choices]
    return {"id": 1, "data": {"text": text}, "annotations": annotations}


@pytest.mark.parametrize(
    "text",
    [
        "text,label\n很好喝,positive\n太差了,Negative",
        "cat,label,review\n水果,1,很好喝\n水果,0,太差了",
        "评论内容\t情感倾向\n很好喝\t正面\n太差了\t消极",
        "文本,标签,评分\n很好喝,好评,1\n太差了,差评,5",
        "text,target\n很好喝,1.0\n太差了,-1",
        "text,label\n很好喝,1E+00\n太差了,0.000000000000000000e+00",
        "text;label\n很好喝;1,00\n太差了;-1,00",
        "stars,text\n4,很好喝\n1,太差了",
        "评论,人工判断,评分\n很好喝,正面评价,1\n太差了,0-负面,5",
        "text,label,true_label\n很好喝,neutral,__label__positive\n太差了,neutral,消極",
        "评论内容,标签,好坏\n很好喝,口感 物流,好\n太差了,包装,坏",
        "text,aspect,label\n很好喝,口感,1\n太差了,口感,−1",
        "1\t很好喝\n0\t太差了",
        '{"text": "很好喝", "label": ["positive"]}\n{"text": "太差了", "label": ["negative"]}',
        json.dumps([studio_task("很好喝", "negative", "positive"), studio_task("太差了", "negative")]),
    ],
)
def test_labels_are_read_in_any_spelling(text):
    file = read(text)
    assert file.task == "sentiment"
    assert [(row["text"], row["label"]) for row in file.records()] == [
        ("很好喝", "positive"),
        ("太差了", "negative"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "sentence,target,label\n禁止焚烧秸秆。,焚烧秸秆,oppose",
        "对象,句子,立场\n焚烧秸秆,禁止焚烧秸秆。,反对",
        "政策条款,分析目标,立场\n禁止焚烧秸秆。,焚烧秸秆,反对（oppose）",
        "sentence,topic,label\n禁止焚烧秸秆。,焚烧秸秆,oppose",
        "TARGET\tTEXT\tSTANCE\n焚烧秸秆\t禁止焚烧秸秆。\tAGAINST",
    ],
)
def test_a_table_with_targets_is_for_stance(text):
    file = read(text)
    (row,) = file.records()
    assert (file.task, row["text"], row["target"], row["label"]) == (
        "stance",
        "禁止焚烧秸秆。",
        "焚烧秸秆",
        "oppose",
    )


def test_sentences_to_be_judged_need_a_target_but_no_label():
    file = read("sentence,target\n禁止焚烧秸秆。,焚烧秸秆\n鼓励还田。,", "stance", require_labels=False)
    assert ([row["label"] for row in file.records()], [row.row for row in file.rejected]) == ([None], [3])


def test_a_header_in_unknown_words_is_not_taken_for_a_sentence():
    sentence = "禁止在人口集中地区和机场周围露天焚烧秸秆。"
    file = read("claim,target" + f"\n{sentence},焚烧秸秆" * 3, "stance", require_labels=False)
    assert list(file.examples["text"]) == [sentence] * 3


def test_the_split_of_a_packed_file_is_kept():
    data = gzip.compress("label,review,split\n1,很好喝,train\n0,太差了,test".encode())
    assert list(read_labelled(data, "a.csv.gz").examples["split"]) == ["train", "test"]


def test_a_row_with_an_unknown_label_is_rejected():
    (row,) = read("text,label\n很好喝,positive\n太差了,postive").rejected
    assert (row.row, row.content) == (3, "postive | 太差了")


@pytest.mark.parametrize(
    ("text", "task", "cause"),
    [
        ("text,label\n很好喝,2\n还行吧,1\n太差了,0", None, "ambiguous"),
        ("text,来源\n很好喝,京东", None, "no column holds labels"),
        ("text,label\n很好喝,positive", "stance", "no column holds targets"),
        ("text,label,模型判断,评分\n很好喝,,正面,5", None, "not one of"),
        ("text,label\n很好喝,甲", None, "not one of negative, neutral, positive"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(text, task, cause):
    with pytest.raises(UserError, match=cause):
        read(text, task)
