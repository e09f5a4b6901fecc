"""Agreement, progress, and files of labels."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from engine import readers
from engine.agreement import cohen_kappa, krippendorff_alpha
from engine.errors import ForbiddenError
from guandian.services import datasets, items, label_files, labels, people, team
from guandian.services.items import Filter
from guandian.users import Role

ROWS = [
    ("=很好吃，电话13812345678", "positive"),
    ('说是"新鲜"，\n其实烂了', "negative"),
    ("一般般", "neutral"),
]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_kappa_is_that_of_scikit_learn(pairs):
    one, other = zip(*pairs, strict=True)
    expected = pytest.approx(cohen_kappa_score(one, other)) if len({*one, *other}) > 1 else None
    assert cohen_kappa(one, other) == expected


def test_alpha_is_that_of_krippendorffs_worked_example():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=0.0005)
    assert krippendorff_alpha(["11", "11"]) is None


def test_agreement_counts_each_persons_latest_vote_and_no_ruling(workspace, user, shop):
    one, other = (people.pick_name(workspace, user, name) for name in "AB")
    labels.label_items(
        workspace, one, {1: "neutral", 2: "positive", 3: "negative", 4: "negative", 5: "neutral"}
    )
    labels.label_items(
        workspace, other, {1: "positive", 2: "positive", 3: "negative", 4: "positive"}, "blind"
    )
    labels.record_label(workspace, one, 1, "positive")
    assert team.progress(workspace, user, shop.id, "sentiment").disputed == 1
    labels.record_label(workspace, user, 4, "negative", adjudicated=True)
    found = team.agreement(workspace, user, shop.id, "sentiment")
    assert found == team.Agreement(4, pytest.approx(8 / 15), (team.Pair("A", "B", 4, 3, 0.5),))
    done = team.progress(workspace, user, shop.id, "sentiment")
    assert (done.items, done.labelled, done.disputed) == (120, 5, 0)
    assert done.annotators[1].methods == {"blind": 4}


def test_an_annotator_cannot_change_the_plan(workspace, user, shop, make_user):
    datasets.share_dataset(workspace, user, shop.id, (annotator := make_user(Role.ANNOTATOR)).name)
    with pytest.raises(ForbiddenError):
        team.set_plan(workspace, annotator, shop.id, team.Plan(50))
    assert team.get_plan(workspace, annotator, shop.id) == team.Plan()


def test_importing_labels_finds_stored_items_and_adds_the_rest(workspace, user, import_rows, import_labels):
    dataset = import_rows(["一般般", "包装破了"], "taught")
    rows = [*ROWS, ("此用户未填写评价内容", "positive"), ("还行", "maybe")]
    first, again = import_labels(rows), import_labels(rows)
    assert (first.rows, first.labelled, first.added, first.rejected) == (5, 3, 2, 1)
    assert (again.labelled, again.added) == (3, 0)
    assert [each.method for each in labels.label_history(workspace, user, 1)] == ["import"]
    assert items.count_items(workspace, user, Filter((dataset.id,), corrected=True)) == 3


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "json"])
@pytest.mark.parametrize("stance", [False, True])
def test_an_export_reads_back_onto_the_same_items(workspace, user, import_labels, format, stance):
    rows = (
        [("禁止焚烧秸秆，鼓励还田", "焚烧秸秆", "oppose"), ("禁止焚烧秸秆，鼓励还田", "还田", "support")]
        if stance
        else ROWS
    )
    made = import_labels(rows, header=("sentence", "target", "label") if stance else ("text", "label"))
    data = label_files.export_labels(workspace, user, made.dataset_id, format)
    file = readers.read_labelled(data, f"labels.{format}")
    assert b"13812345678" not in data
    assert file.examples["label"].tolist() == [row[-1] for row in rows]
    assert label_files.import_labels(workspace, user, made.dataset_id, file).added == 0


def test_the_command_writes_what_doccano_and_label_studio_expect(cli, tmp_path):
    (table := tmp_path / "labels.csv").write_text("text,label\n味道很好,1\n又冷又硬,0\n", encoding="gb18030")
    assert json.loads(cli("labels", "import", table, "--dataset", "外卖", "--json").stdout)["labelled"] == 2
    cli("labels", "export", "--dataset", "外卖", "-o", tmp_path / "tasks.json")
    first = json.loads((tmp_path / "tasks.json").read_bytes())[0]
    assert (first["text"], first["label"], first["data"]) == ("味道很好", ["positive"], {"text": "味道很好"})
    assert first["annotations"][0]["result"][0]["value"] == {"choices": ["positive"]}
