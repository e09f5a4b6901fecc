"""What users may expect of the weights in the package."""

import numpy as np
import pytest
import torch

from engine import cards, model_files
from engine.explanation import explain
from engine.labels import Opinion
from engine.model_files import shipped, shipped_tagger

REVIEWS = ["橙子很甜，水分足，还会再买", "收到就烂了一半，客服也不管", "好", "包装严实，物流也快。" * 80]


def test_the_models_fit_their_budget_and_credit_their_data():
    assert sum(file.stat().st_size for file in cards.SHIPPED_FOLDER.glob("*/*")) < 55_000_000
    for name, task in cards.SHIPPED.items():
        card = cards.shipped_card(name)
        assert (card.name, card.task) == (name, task)
        assert card.data
        assert card.metrics["speed"]


@pytest.mark.parametrize("name", ["default", "agrimfln", "sac-bilstm"])
def test_praise_and_complaint_are_told_apart(name):
    assert shipped(name).predict(REVIEWS[:2]).labels == ["positive", "negative"]


def contributions_and_falls(name, text, target=None):
    explanation = explain(shipped(name), text, target)
    shorter = [text[: span.start] + text[span.end :] for span in explanation.spans]
    scores = shipped(name).predict(shorter, target and [target] * len(shorter)).score
    return np.array([span.contribution for span in explanation.spans]), explanation.score - scores


def test_a_contribution_is_how_far_the_score_falls_without_the_word():
    np.testing.assert_allclose(*contributions_and_falls("sac-bilstm", "包装很好，可惜太酸"), atol=1e-4)


def test_a_word_is_not_blamed_for_the_closer_reading_that_the_review_gets_without_it():
    contributions, falls = contributions_and_falls("default", "橙子很甜，水分足，还会再买")
    assert falls[1] < 0 < contributions[1] == contributions.max()


def test_a_stance_that_is_said_twice_credits_both_sayings():
    contributions, falls = contributions_and_falls("stance", "鼓励种树，并对种树给予补贴。", "种树")
    np.testing.assert_allclose(contributions[:2], falls[:2], atol=1e-4)
    assert (contributions >= falls - 1e-4).all()
    assert falls[5:].sum() < 0.02 < 0.1 < contributions[5:].sum()


def test_a_stance_is_highlighted_by_the_words_that_back_it_and_a_review_by_both_sides():
    def signs(spans):
        return {np.sign(span.contribution) for span in spans} - {0}

    stance = explain(shipped("stance"), "依法打击制售假种子的行为，鼓励农民选用优良品种。", "优良品种")
    assert (stance.label, signs(stance.spans), signs(stance.highlights)) == ("support", {-1, 1}, {1})
    assert signs(explain(shipped("default"), "物流很快，就是果子太小").highlights) == {-1, 1}


def test_a_stronger_feeling_scores_further_out():
    angry, very_angry, furious = shipped("default").predict(["生气", "很生气", "非常生气"]).score
    assert 0.5 > angry > very_angry > furious


@pytest.mark.parametrize(
    "text",
    [
        "物流很快，包装也好，就是果子太小，还有两个是烂的。",
        "包装很好，但是苹果不甜，还有两个烂的",
        "快递很给力，客服态度也很好，可惜耳机用了三天就没声音了",
        "外观很漂亮，做工精致，手感也不错，但是电池完全不行，半天就没电",
    ],
)
def test_praise_does_not_outweigh_the_grave_complaint_that_follows_it(text):
    verdict = shipped("default").predict([text])
    assert verdict.labels != ["positive"]
    assert verdict.score < 0.5


def test_traditional_script_scores_as_simplified_does():
    one, other = shipped("default").predict(["質量太差，退貨還要運費", "质量太差，退货还要运费"]).score
    assert one == pytest.approx(other)
    assert one < 0.5


def test_text_that_is_not_chinese_gets_no_confident_verdict():
    verdicts = shipped("default").predict(["", "  ", "!!!", "12345", "This is wonderful", "とても良いです"])
    assert set(verdicts.labels) == {"neutral"}
    assert verdicts.confidence.max() < 0.4


def test_the_end_of_a_long_review_is_read():
    start = "今天收到了快递，拆开看了一下。" * 40
    praised, damned = shipped("default").predict([start + REVIEWS[0] * 40, start + REVIEWS[1] * 40]).score
    assert damned < 0.2 < 0.8 < praised


def test_stance_depends_on_the_target_and_on_the_cue():
    cases = [
        ("打击家庭暴力，救助家庭暴力受害人", "家庭暴力", "oppose"),
        ("打击家庭暴力，救助家庭暴力受害人", "家庭暴力受害人", "support"),
        ("禁止破坏湿地", "湿地", "support"),
        ("不得阻挠职工参加工会", "职工参加工会", "support"),
        ("本条例所称湿地，是指常年或者季节性积水的地带。", "湿地", "neutral"),
        ("鼓励发展乡村旅游。", "燃放烟花爆竹", "neutral"),
    ]
    sentences, targets, labels = zip(*cases, strict=True)
    assert shipped("stance").predict(sentences, targets).labels == list(labels)


def test_each_opinion_has_its_aspect_polarity_and_words():
    found = shipped_tagger().find(["😀物流很快，就是果子太小", "袖口脱线", "", "hello"])
    assert found[0] == [Opinion("logistics", "positive", 1, 5), Opinion("quantity", "negative", 8, 12)]
    assert [opinion[:2] for opinion in found[1]] == [("quality", "negative")]
    assert found[2:] == [[], []]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("收到货已变质", "negative"),
        ("吃完拉肚子", "negative"),
        ("开不了机", "negative"),
        ("用完脸上起疹子", "negative"),
        ("没有变质", "positive"),
        ("一点都不掉色", "positive"),
    ],
)
def test_a_fault_is_a_complaint_and_its_absence_is_praise(text, polarity):
    assert {opinion.polarity for opinion in shipped_tagger().find([text])[0]} == {polarity}


def test_opinions_past_the_first_passage_keep_their_offsets():
    text = "今天下午收到了。" * 100 + "物流很快。"
    last = shipped_tagger().find([text])[0][-1]
    assert (last.aspect, text[last.start : last.end]) == ("logistics", "物流很快")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", cards.SHIPPED)
def test_a_gpu_agrees_with_the_cpu(name):
    on_gpu, on_cpu = (model_files.load(cards.shipped_folder(name)) for _ in range(2))
    on_cpu.network.cpu()
    if name == "opinions":
        assert on_gpu.find(REVIEWS) == on_cpu.find(REVIEWS)
    else:
        targets = ["包装"] * len(REVIEWS) if on_cpu.card.task == "stance" else None
        verdicts = (model.predict(REVIEWS, targets).probabilities for model in (on_gpu, on_cpu))
        np.testing.assert_allclose(*verdicts, atol=0.005)
