"""The stance recipe, on an invented corpus."""

import gzip
import json
import random

import pytest

from engine.labels import STANCES
from recipes.stance.corpus import read_corpus
from recipes.stance.cues import cues, reverse
from recipes.stance.data import build, write
from recipes.stance.labelled import labelled_rows, split_of
from recipes.stance.weak import stands

TRAIN, MEASURED, CONFLICTED = [name for name in "abcdefgh" if split_of(name) == "train"][:3]
DEV = next(str(number) for number in range(1000) if split_of(str(number)) == "dev")
HEADER = "document\tstart\tend\ttarget\tlabel\tedit_start\tedit_end\treplacement\n"
DOCUMENTS = {
    TRAIN: "第一条　景区水域之内禁止网箱养殖。本市各类园区鼓励屋顶光伏。\n（二）城区道路两侧禁止露天烧烤。",
    DEV: "山区各个乡镇鼓励林下经济。城区主要河段禁止网箱养殖。",
    MEASURED: "各类公园之内禁止放飞风筝。",
    CONFLICTED: "各类学校周边禁止摆摊设点。",
}


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "policy"
    folder.mkdir()
    documents = [
        {"id": name, "title": "示例市景区管理条例", "kind": None, "text": text}
        for name, text in DOCUMENTS.items()
    ]
    (folder / "documents.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, documents)).encode()))
    stance = {"doc_id": MEASURED, "sentence": "城区道路两侧，禁止露天烧烤。"}
    (folder / "stance_dev.jsonl").write_text(json.dumps(stance))
    (folder / "conflicts_dev.jsonl").write_text(
        json.dumps({"doc_id": CONFLICTED, "draft": "", "ref_text": ""})
    )
    entries = [
        f"{TRAIN}\t4\t17\t网箱养殖\toppose\t\t\t",
        f"{TRAIN}\t4\t17\t网箱养殖\tsupport\t10\t12\t不再限制",
        f"{DEV}\t0\t13\t林下经济\tsupport\t\t\t",
        f"{DEV}\t13\t26\t网箱养殖\toppose\t\t\t",
        f"{MEASURED}\t0\t13\t放飞风筝\toppose\t\t\t",
    ]
    (tmp_path / "labels.tsv").write_text(HEADER + "\n".join(entries), encoding="utf-8")
    return tmp_path


def test_sentences_lose_their_numbers_and_leave_out_what_is_kept_for_measuring(data):
    assert [sentence.text for sentence in read_corpus(data).sentences()] == [
        "景区水域之内禁止网箱养殖。",
        "本市各类园区鼓励屋顶光伏。",
        "山区各个乡镇鼓励林下经济。",
        "城区主要河段禁止网箱养殖。",
    ]


def test_offsets_become_sentences_and_no_dev_target_is_trained_on(data):
    assert [row[:4] for row in labelled_rows(read_corpus(data), data / "labels.tsv")] == [
        ("景区水域之内禁止网箱养殖。", "网箱养殖", "oppose", "train"),
        ("景区水域之内不再限制网箱养殖。", "网箱养殖", "support", "train"),
        ("山区各个乡镇鼓励林下经济。", "林下经济", "support", "dev"),
    ]


def test_generated_rows_come_from_training_documents_only(data):
    assert {row.text[:4] for row in build(data, data / "labels.tsv")["weak"]} == {"景区水域", "本市各类"}


def test_the_same_data_gives_the_same_file(data):
    for name in ("first", "second"):
        write(build(data, data / "labels.tsv")["weak"], data / name)
    assert (data / "first").read_bytes() == (data / "second").read_bytes()
    row = json.loads(gzip.decompress((data / "first").read_bytes()).splitlines()[0])
    assert list(row) == ["text", "target", "label", "split", "source"]
    assert row["source"].startswith("weak")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("禁止破坏滨海湿地。", {"滨海湿地": "support", "破坏滨海湿地": "oppose"}),
        ("任何人不得阻挠监督检查。", {"监督检查": "support", "阻挠监督检查": "oppose"}),
        ("推广新能源汽车，淘汰燃煤锅炉。", {"新能源汽车": "support", "燃煤锅炉": "oppose"}),
        ("本条例所称扬尘污染，是指施工产生的粉尘。", {"扬尘污染": "neutral"}),
        ("保存期限不得少于三年。", {}),
        ("有关部门提供技术支持服务。", {}),
    ],
)
def test_grammar_labels_only_what_is_plain(text, expected):
    assert {row.target: row.label for row in stands(text, random.Random(0)) if row.text == text} == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_reversed_copy_turns_one_target_and_keeps_the_other(seed):
    text = "推广新能源汽车，淘汰燃煤锅炉。"
    rows = [row for row in stands(text, random.Random(seed)) if row.text != text]
    expected = "support" if rows[0].text.startswith("推广") else "oppose"
    assert [row.label for row in rows] == [expected, expected]


def test_a_reversal_changes_nothing_but_its_cue():
    text = "居民可以在河段垂钓，船舶应当慢行。"
    copy = reverse(text, next(cues(text)), random.Random(0))
    assert copy != text
    assert copy.startswith("居民")
    assert copy.endswith("在河段垂钓，船舶应当慢行。")


def test_every_committed_label_points_at_a_whole_sentence(shared):
    rows = labelled_rows(read_corpus(shared))
    assert len(rows) > 6000
    assert {row.label for row in rows} == set(STANCES)
    assert all(row.text.endswith("。") and "\n" not in row.text for row in rows)
