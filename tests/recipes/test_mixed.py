"""Mixed reviews, and what the default model learns from them."""

import pytest

from engine.classifier import Example
from engine.labels import Opinion
from engine.networks.base import Schedule
from engine.opinions import OpinionExample
from engine.training import train
from recipes import mixed

PRAISE = OpinionExample("收到了，很甜，下次再说", [Opinion("taste", "positive", 4, 6)])
GRAVE = OpinionExample("全烂了", [Opinion("quality", "negative", 0, 3)])
MILD = OpinionExample("有点贵", [Opinion("price", "negative", 0, 3)])
BOTH = OpinionExample(
    "很甜，全烂了", [Opinion("taste", "positive", 0, 2), Opinion("quality", "negative", 3, 6)]
)


def test_a_joined_review_is_labelled_by_its_turn_and_by_how_grave_its_complaint_is():
    joined = mixed.joined([PRAISE, GRAVE, MILD, BOTH], 5000)
    labels = {each.text: each.label for each in joined}
    assert labels["很甜，但是全烂了"] == "negative"
    assert labels["很甜，但是有点贵"] == "neutral"
    assert labels["有点贵，但是很甜"] == labels["很甜，而且很甜"] == "positive"
    assert [sum(each.teacher) for each in joined] == pytest.approx([1] * len(joined))


def test_a_written_review_is_labelled_by_its_opinions():
    written = mixed.as_written([PRAISE, GRAVE, MILD, BOTH, OpinionExample("收到了", [])])
    assert [each.label for each in written] == ["positive", "negative", "neutral", "neutral"]


def test_a_text_with_chances_for_its_answer_leaves_the_ngram_table_alone():
    sides = (("很甜", "positive", None), ("全烂", "negative", None), ("还行", "negative", (0.6, 0.4)))
    examples = [
        Example(f"{words}{n}", label, teacher=said) for words, label, said in sides for n in range(10)
    ]
    network = train("default", examples, [], config={"bucket_bits": 16}, schedule=Schedule(epochs=1)).network
    ids = network.encode(["很甜", "全烂", "还行"], None).sequences("characters").values.view(3, 2)
    assert network.ngrams(ids)[..., 0].sum(dim=1).sign().tolist() == [1, -1, 0]
