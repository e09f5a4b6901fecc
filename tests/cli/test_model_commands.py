"""guandian explain, train and evaluate."""

import json

import pytest

from tests.labelled_files import reviews, table


def record(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_explain_gives_signed_spans_into_the_text_and_each_heads_attention(cli):
    text = "👍 苹果ＯＫ，可是 太难吃了"
    explained = record(cli("explain", text, "--model", "agrimfln", "--json"))
    assert explained["label"] == "negative"
    assert "".join(text[span["start"] : span["end"]] for span in explained["spans"]) == text.replace(" ", "")
    assert "难吃" in min(explained["spans"], key=lambda span: span["contribution"])["text"]
    assert sum(span["attention"] for span in explained["spans"]) == pytest.approx(1)
    assert [each["name"] for each in explained["maps"]] == ["head 1", "head 2", "head 3", "head 4"]


def test_a_stance_model_asks_for_its_target(cli):
    done = cli("explain", "禁止焚烧秸秆", "--model", "target-fusion")
    assert (done.returncode, done.stdout) == (1, "")
    assert "--target" in done.stderr
    assert cli("explain", "禁止焚烧秸秆", "--target", "焚烧秸秆").stdout.startswith("oppose")


def test_a_model_trained_into_a_folder_is_evaluated_on_the_same_held_out_rows(cli, tmp_path):
    file, folder = tmp_path / "果园.csv", tmp_path / "model"
    file.write_bytes(table(reviews()))
    card = record(cli("train", file, "--architecture", "lstm", "--epochs", 2, "--out", folder, "--json"))
    assert (card["name"], card["architecture"]) == ("果园", "lstm")
    assert sorted(each.name for each in folder.iterdir()) == ["model.json", "model.safetensors"]
    measured = record(cli("evaluate", file, "--model", folder, "--split", "test", "--json"))
    assert card["metrics"]["held_out"].items() <= measured.items()
    assert measured["accuracy"] == 1


def test_a_model_trained_on_stars_and_labels_is_stored_as_a_version(cli, tmp_path):
    stars = {"negative": 1, "neutral": 3, "positive": 5}
    rated = [(f"这次{text}", stars[label]) for text, label in reviews(*stars)]
    (tmp_path / "stars.csv").write_bytes(table(rated, ("评论内容", "评分")))
    (tmp_path / "labels.csv").write_bytes(table(reviews()))
    card = record(cli("train", tmp_path / "stars.csv", tmp_path / "labels.csv", "--json"))
    assert card["data"] == ["stars.csv", "labels.csv"]
    assert record(cli("explain", "西瓜一般般吧", "--model", card["version"], "--json"))["label"] == "neutral"


def test_a_file_with_one_class_gets_one_message(cli, tmp_path):
    (tmp_path / "praise.csv").write_bytes(table(reviews("positive")))
    done = cli("train", tmp_path / "praise.csv", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines()[-1].startswith("There is no example of negative")
