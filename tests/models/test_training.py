import json

import numpy as np
import pytest

from engine import cards, model_files
from engine.classifier import Example
from engine.errors import UserError
from engine.metrics import calibration_error, scores
from engine.networks.base import Schedule
from engine.training import train, train_further

GOODS = ["苹果", "茶叶", "外套", "手机", "大米", "鞋子"]
VERDICTS = {"很好": "positive", "满意": "positive", "太差": "negative", "失望": "negative"}
EXAMPLES = [Example(goods + words, label) for goods in GOODS for words, label in VERDICTS.items()]
TEXTS = [example.text for example in EXAMPLES]
TINY = {"embedding": 8, "hidden": 8, "bucket_bits": 10}
SCHEDULE = Schedule(epochs=8, batch_size=6, learning_rate=0.03, patience=8, keep_best="loss")


def tiny(**options):
    return train("default", EXAMPLES, EXAMPLES, **{"config": TINY, "schedule": SCHEDULE} | options)


@pytest.fixture(scope="module")
def model():
    return tiny()


def test_a_model_learns_its_examples(model):
    assert model.card.labels == ("negative", "positive")
    assert model.predict(TEXTS).labels == [example.label for example in EXAMPLES]


def test_a_stopped_run_goes_on_to_the_same_model(model, tmp_path):
    def stop(progress):
        if progress.epoch == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tiny(on_progress=stop, checkpoint=tmp_path / "run")
    epochs = []
    resumed = tiny(on_progress=lambda progress: epochs.append(progress.epoch), checkpoint=tmp_path / "run")
    assert min(epochs) == 4
    np.testing.assert_allclose(resumed.predict(TEXTS).logits, model.predict(TEXTS).logits, atol=1e-4)


def test_training_stops_once_dev_gets_worse():
    contrary = [
        each._replace(label="positive" if each.label == "negative" else "negative") for each in EXAMPLES
    ]
    seen = []
    schedule = Schedule(
        epochs=40, batch_size=6, learning_rate=0.03, decay=False, patience=2, keep_best="loss"
    )
    train("default", EXAMPLES, contrary, config=TINY, schedule=schedule, on_progress=seen.append)
    assert seen[-1].epoch < 10


def test_training_further_leaves_the_first_model_alone(model):
    before = model.predict(TEXTS).logits
    taught = train_further(model, [Example("苹果很好", "negative")] * 12, [], SCHEDULE)
    assert taught.predict(["苹果很好"]).labels == ["negative"]
    np.testing.assert_array_equal(model.predict(TEXTS).logits, before)


def test_one_class_is_too_few():
    with pytest.raises(UserError, match="no example of negative"):
        train("default", [Example("很好", "positive")], [])


def test_a_saved_model_gives_the_same_verdicts(model, tmp_path):
    model_files.save(model, tmp_path)
    loaded = model_files.load(tmp_path)
    assert loaded.version
    np.testing.assert_allclose(loaded.predict(TEXTS).score, model.predict(TEXTS).score, atol=0.02)


@pytest.mark.parametrize("name", [cards.META_FILE, cards.WEIGHTS_FILE])
def test_a_damaged_model_is_named_as_such(model, tmp_path, name):
    model_files.save(model, tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-3] + b"\xff\x00\xff")
    with pytest.raises(UserError, match="damaged"):
        model_files.load(tmp_path)


def test_a_model_from_a_newer_release_is_refused(model):
    files = model_files.pack(model)
    newer = json.dumps(json.loads(files.meta) | {"format": cards.FORMAT_VERSION + 1})
    with pytest.raises(UserError, match="newer"):
        model_files.unpack(files._replace(meta=newer))


def test_a_fine_tuned_encoder_serves_like_any_model(tmp_path):
    transformers = pytest.importorskip("transformers", reason="needs the encoder extra")
    from engine.explanation import explain

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(TEXTS)))]
    transformers.BertTokenizer(vocab={token: row for row, token in enumerate(tokens)}).save_pretrained(
        tmp_path
    )
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(tmp_path)
    schedule = Schedule(epochs=25, batch_size=6, learning_rate=0.005, patience=25)
    tuned = train("reader", EXAMPLES, EXAMPLES, schedule=schedule, encoder=str(tmp_path))
    served = model_files.unpack(model_files.pack(tuned))
    assert served.predict(TEXTS).labels == [example.label for example in EXAMPLES]
    assert sum(span.attention for span in explain(served, "茶叶太差").spans) == pytest.approx(1)


def test_scores_match_a_worked_example():
    found = scores(list("ppnnn"), list("pnpnn"), ["n", "p"])
    assert found == pytest.approx((0.6, 0.5, 0.5, 0.5))
    assert calibration_error([0.9, 0.9, 0.6, 0.6], [1, 1, 1, 0]) == pytest.approx(0.1)
