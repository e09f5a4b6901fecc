"""What every classifier promises, whatever its architecture."""

from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest

from engine.classifier import Example
from engine.explanation import explain
from engine.model_files import load, pack, save, unpack
from engine.networks import CLASSIFIERS, network_class
from engine.text import normalise
from engine.training import train

THINGS = ["苹果", "橙子", "包装", "物流", "客服", "茶叶"]
SAID = {"positive": ["很好", "非常满意", "真的不错"], "negative": ["太差", "让人失望", "实在糟糕"]}
REVIEWS = [
    Example(f"这个{thing}{words}了", label) for label in SAID for words in SAID[label] for thing in THINGS
]
SENTENCES = [
    Example(f"{verb}{thing}的销售", label, thing)
    for verb, label in [("鼓励", "support"), ("支持", "support"), ("禁止", "oppose"), ("说明", "neutral")]
    for thing in THINGS
]
SMALL = {
    **dict.fromkeys(["embedding", "hidden", "filters", "attention"], 16),
    **{"bucket_bits": 10, "min_count": 1, "stop_words": "all", "token_dropout": 0, "embedding_dropout": 0},
}
AWKWARD = "👍🏻 这个  苹果ＶＩＰ１００％\n的包裝 👨‍👩‍👧太差了！"
TEXTS = ["好", "的了", "这个苹果很好", AWKWARD, "物流实在糟糕，" * 12, "茶叶非常满意。" * 300]

every_architecture = pytest.mark.parametrize("architecture", CLASSIFIERS)


@cache
def tiny(architecture, **settings):
    kind = network_class(architecture)
    config = {field.name: SMALL[field.name] for field in fields(kind.Config) if field.name in SMALL}
    examples, task = (SENTENCES, "stance") if architecture == "target-fusion" else (REVIEWS, "sentiment")
    rate = 0 if architecture == "majority" else 0.02
    schedule = replace(kind.schedule, epochs=8, batch_size=12, learning_rate=rate)
    return train(architecture, examples, [], task=task, config=config | settings, schedule=schedule)


def verdicts(model, texts):
    targets = [text[:5] for text in texts] if model.card.task == "stance" else None
    return model.predict(texts, targets).probabilities


def explained(model, text):
    return explain(model, text, "苹果" if model.card.task == "stance" else None)


def words_of(text, attention_map):
    return [text[start:end] for start, end in attention_map.offsets]


@pytest.mark.parametrize("architecture", [name for name in CLASSIFIERS if name != "majority"])
def test_a_network_learns_its_examples(architecture):
    model = tiny(architecture)
    examples = SENTENCES if model.card.task == "stance" else REVIEWS
    targets = [each.target for each in examples] if model.card.task == "stance" else None
    assert model.predict([each.text for each in examples], targets).labels == [
        each.label for each in examples
    ]


@every_architecture
def test_a_text_scores_the_same_alone_and_in_any_batch(architecture):
    model = tiny(architecture)
    alone = np.concatenate([verdicts(model, [text]) for text in TEXTS])
    assert verdicts(model, TEXTS) == pytest.approx(alone, abs=1e-5)
    assert verdicts(model, TEXTS[4::-1]) == pytest.approx(alone[4::-1], abs=1e-5)


@every_architecture
def test_a_saved_model_gives_the_same_verdicts(architecture, tmp_path):
    model = tiny(architecture)
    save(model, tmp_path)
    loaded = load(tmp_path)
    assert loaded.version == unpack(pack(model)).version
    assert verdicts(loaded, TEXTS) == pytest.approx(verdicts(model, TEXTS), abs=0.03)


@every_architecture
def test_spans_and_attention_point_into_the_original_text(architecture):
    model = tiny(architecture)
    explanation = explained(model, AWKWARD)
    words = [AWKWARD[span.start : span.end] for span in explanation.spans]
    assert "".join(words) == "".join(AWKWARD.split())
    assert {"苹果", "包裝"} <= set(words)
    for each in explanation.maps:
        assert each.weights.shape[1] == len(each.offsets)
        assert each.weights.sum(axis=1) == pytest.approx(1)
        assert "包装" in normalise("".join(words_of(AWKWARD, each)))
    assert sum(span.attention for span in explanation.spans) == pytest.approx(1 if explanation.maps else 0)


@every_architecture
@pytest.mark.parametrize("text", ["", " ", "的了", "👍"])
def test_a_text_with_no_word_left_is_still_explained(architecture, text):
    explanation = explained(tiny(architecture), text)
    assert sum(explanation.probabilities.values()) == pytest.approx(1)
    assert np.isfinite(explanation.spans).all()


@pytest.mark.parametrize(
    ("architecture", "names"),
    [
        ("agrimfln", ["head 1", "head 2", "head 3", "head 4"]),
        ("sac-bilstm", ["characters", "words"]),
        ("target-fusion", ["self", "target"]),
    ],
)
def test_each_head_or_channel_has_its_own_attention(architecture, names):
    maps = explained(tiny(architecture), "鼓励苹果销售，物流太差").maps
    assert [each.name for each in maps] == names
    assert len({each.weights.tobytes() for each in maps}) == len(names)


def test_dropped_words_get_no_attention_and_move_no_offset():
    text = "我们 的👍苹果了太差"
    explanation = explained(tiny("agrimfln"), text)
    assert words_of(text, explanation.maps[0]) == ["👍", "苹果", "太差"]
    unread = [text[span.start : span.end] for span in explanation.spans if not span.attention]
    assert unread == ["我们", "的", "了"]


def test_sac_bilstm_drops_proper_nouns_from_its_words_but_not_its_characters():
    examples = [each._replace(text=f"新疆{each.text}") for each in REVIEWS]
    model = train("sac-bilstm", examples, [], config={"drop_proper_nouns": True, "embedding": 8})
    characters, words = explained(model, "新疆橙子").maps
    assert words_of("新疆橙子", characters) == list("新疆橙子")
    assert words_of("新疆橙子", words) == ["橙子"]


def test_target_attention_follows_the_target():
    one, other = (
        explain(tiny("target-fusion"), "鼓励苹果，禁止茶叶", target).maps for target in ["苹果", "茶叶"]
    )
    assert one[0].weights == pytest.approx(other[0].weights)
    assert one[1].weights != pytest.approx(other[1].weights)


@pytest.mark.parametrize(
    ("architecture", "setting"),
    [
        ("agrimfln", {"fusion": "concatenate"}),
        ("agrimfln", {"adversarial": 0.1}),
        ("sac-bilstm", {"stacked": True}),
        ("target-fusion", {"fusion": "add"}),
    ],
)
def test_a_setting_changes_the_model_and_is_saved_with_it(architecture, setting):
    model = unpack(pack(tiny(architecture, **setting)))
    assert setting.items() <= vars(model.network.config).items()
    assert verdicts(model, TEXTS[:5]) != pytest.approx(verdicts(unpack(pack(tiny(architecture))), TEXTS[:5]))


def test_majority_answers_with_the_shares_of_the_classes():
    model = train("majority", REVIEWS[:24], [])
    assert verdicts(model, ["太差"])[0] == pytest.approx([0.25, 0.75])
