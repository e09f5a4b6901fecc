"""Stance over a text. These hold for any model: the labels that they rely on are a person's."""

import pytest

from engine.errors import UserError
from guandian.services import datasets, labels, stance
from guandian.services.policy_samples import add_sample_library

SENTENCES = ["禁止网箱养殖。", "限制网箱养殖。", "鼓励网箱养殖。"]


def test_every_sentence_meets_every_target_and_the_lone_dissenter_stands_out(workspace, user):
    dataset = stance.analyse_text(workspace, user, "".join(SENTENCES), ["湿地", "网箱养殖", " 湿地 "])
    grid = stance.stance_grid(workspace, user, dataset.id)
    assert (grid.sentences, dataset.size) == (SENTENCES, 6)

    cells = next(column.items for column in grid.columns if column.target == "网箱养殖")
    for sentence, label in zip(SENTENCES, ("oppose", "oppose", "support"), strict=True):
        labels.record_label(workspace, user, cells[sentence].id, label)
    disputed, other = stance.stance_grid(workspace, user, dataset.id).columns
    assert [text for text, item in disputed.items.items() if disputed.dissents(item)] == ["鼓励网箱养殖。"]
    assert (other.target, other.disputed) == ("湿地", False)


@pytest.mark.parametrize(("confidence", "disputed"), [(0.55, False), (0.95, True)])
def test_a_verdict_of_which_the_model_is_unsure_makes_no_dispute(confidence, disputed):
    verdicts = {SENTENCES[0]: ("oppose", 0.99), SENTENCES[2]: ("support", confidence)}
    cells = {
        text: stance.Cell(0, text, "网箱养殖", label, "model", label, sureness)
        for text, (label, sureness) in verdicts.items()
    }
    assert stance.Column("网箱养殖", cells).disputed == disputed


def test_a_second_analysis_of_one_text_is_kept_apart(workspace, user):
    first, second = (
        stance.analyse_text(workspace, user, SENTENCES[0], [target]) for target in ("网箱", "养殖")
    )
    assert (first.size, second.size, second.name) == (1, 1, f"{first.name}（2）")


def test_with_no_target_nothing_is_kept(workspace, user):
    with pytest.raises(UserError, match="one target"):
        stance.analyse_text(workspace, user, SENTENCES[0], [" "])
    assert datasets.list_datasets(workspace, user) == []


def test_the_library_speaks_only_through_documents_in_force(workspace, user):
    library = add_sample_library(workspace, user)
    sayings = stance.library_stances(workspace, user, library.id, "网箱养殖")
    cited = {(each.document.title, each.sentence.place) for each in sayings}
    assert cited == {("示例河湖保护法", "第四条"), ("示例省河湖保护条例", "第三条")}
    assert stance.library_stances(workspace, user, library.id, "河道清淤") == []
