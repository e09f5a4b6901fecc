"""Training a model on one's own files, measuring it, and trying it."""

import pytest
from sqlalchemy import update

from db.tables.models import model_versions
from engine.errors import ForbiddenError, NotFoundError, UserError
from guandian.services import evaluating, items, jobs, labels, models, scoring, training, trying
from guandian.services.items import Filter
from guandian.services.new_models import Options, plan_course, teach
from guandian.users import Role
from tests.labelled_files import labelled, reviews, sentences

STANCE = ("sentence", "target", "label")


def trained(workspace, user, file, architecture="default"):
    job = training.start_training(workspace, user, [file], architecture, "我的模型")
    return jobs.run_job(workspace, user, job.id).detail["version"]


def test_a_trained_model_is_stored_with_its_card_and_is_not_put_in_use(workspace, user):
    version = trained(workspace, user, labelled(reviews()))
    [stored] = models.list_versions(workspace, user)
    assert (stored.version, stored.name, stored.active) == (version, "我的模型", False)
    assert stored.card.data == ("labels.csv",)
    assert stored.card.metrics["held_out"]["accuracy"] == 1
    verdicts = scoring.score_texts(workspace, user, ["西瓜非常满意", "西瓜全都烂了"], version, aspects=False)
    assert [verdict.label for verdict in verdicts] == ["positive", "negative"]
    assert not list(workspace.settings.home.glob("*.checkpoint"))


def test_a_stance_model_is_trained_from_sentences_and_targets(workspace, user):
    version = trained(workspace, user, labelled(sentences(), STANCE), "reader")
    judged = scoring.stance_of(workspace, user, ["鼓励种植西瓜", "禁止种植西瓜"], ["西瓜"] * 2, version)
    assert judged.labels == ["support", "oppose"]


@pytest.mark.parametrize(
    ("files", "architecture", "message"),
    [
        ([(reviews()[::10],)], "default", "Training needs 20"),
        ([(reviews(),)], "target-fusion", "cannot be trained for sentiment"),
        ([(reviews(),)], "tagger", "Choose one of"),
        ([(sentences(), STANCE)], "agrimfln", "cannot be trained for stance"),
        ([(reviews(),), (sentences(), STANCE)], "reader", "all for sentiment or all for stance"),
        ([], "default", "one or more"),
    ],
)
def test_a_training_that_cannot_work_starts_no_job(workspace, user, files, architecture, message):
    with pytest.raises(UserError, match=message):
        training.start_training(workspace, user, [labelled(*each) for each in files], architecture, "x")
    assert jobs.list_jobs(workspace, user) == []


def test_an_annotator_may_not_train(workspace, make_user):
    with pytest.raises(ForbiddenError):
        training.start_training(workspace, make_user(Role.ANNOTATOR), [labelled(reviews())], "default", "x")


def test_a_cancelled_training_leaves_no_model_and_no_checkpoint(workspace, user, monkeypatch):
    job = training.start_training(workspace, user, [labelled(reviews())], "default", "x")

    def teach_until_cancelled(course, checkpoint, report):
        def cancel_once_saved(progress):
            if checkpoint.exists():
                jobs.cancel_job(workspace, user, job.id)
            report(progress)

        return teach(course, checkpoint, cancel_once_saved)

    monkeypatch.setattr(training, "teach", teach_until_cancelled)
    assert jobs.run_job(workspace, user, job.id).state == "cancelled"
    assert models.list_versions(workspace, user) == []
    assert not list(workspace.settings.home.glob("*.checkpoint"))


def test_an_interrupted_course_goes_on_to_the_same_model(tmp_path):
    course, checkpoint = plan_course([labelled(reviews())], Options(epochs=3)), tmp_path / "checkpoint"

    def interrupt(progress):
        if progress.epoch == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        teach(course, checkpoint, interrupt)
    reports = []
    assert teach(course, checkpoint, reports.append).version == teach(course, checkpoint).version
    assert reports[0].epoch == 2


def test_each_cell_of_the_confusion_matrix_holds_its_texts(workspace, user):
    rows = [("非常满意", "positive"), ("很好吃，很新鲜", "negative"), ("太差了，全都烂了", "negative")]
    evaluation = evaluating.evaluate_file(workspace, user, labelled(rows)).evaluation
    assert evaluation.labels == ("negative", "positive")
    assert evaluation.confusion == [[1, 1], [0, 1]]
    assert evaluation.scores == pytest.approx((2 / 3, 1 / 2, 1, 2 / 3))
    assert [answer.text for answer in evaluation.cell("negative", "positive")] == ["很好吃，很新鲜"]


def test_neutral_is_no_answer_for_a_file_of_two_classes(workspace, user):
    rows = [("一般般吧，还行", "positive"), ("一般，不好不坏", "negative")]
    evaluation = evaluating.evaluate_file(workspace, user, labelled(rows)).evaluation
    verdicts = scoring.score_texts(workspace, user, [text for text, _ in rows], aspects=False)
    assert [each.predicted == "positive" for each in evaluation.answers] == [
        each.score > 0.5 for each in verdicts
    ]


def test_a_model_of_two_classes_is_not_measured_on_neutral_examples(workspace, user):
    file = labelled(reviews("neutral", "positive"))
    evaluation = evaluating.evaluate_file(workspace, user, file, "agrimfln").evaluation
    assert (evaluation.left_out, len(evaluation.answers)) == (30, 60)


def test_a_large_file_is_sampled_from_end_to_end(workspace, user, monkeypatch):
    monkeypatch.setattr(evaluating, "MOST_EXAMPLES", 10)
    measurement = evaluating.evaluate_file(workspace, user, labelled(reviews()))
    assert measurement.available == 120
    assert list(map(sum, measurement.evaluation.confusion)) == [5, 5]


def test_a_dataset_is_measured_on_peoples_labels_alone(workspace, user, import_rows, make_user):
    dataset = import_rows(["非常满意，很好吃", "太差了，全都烂了"])
    with pytest.raises(UserError, match="Nobody has labelled"):
        evaluating.evaluate_dataset(workspace, user, dataset.id)
    praise = items.list_items(workspace, user, Filter((dataset.id,), search="满意")).items[0]
    labels.record_label(workspace, user, praise.id, "negative")
    measurement = evaluating.evaluate_dataset(workspace, user, dataset.id)
    assert measurement.evaluation.confusion == [[0, 1], [0, 0]]
    assert measurement.item_ids == (praise.id,)
    with pytest.raises(NotFoundError):
        evaluating.evaluate_dataset(workspace, make_user(Role.MERCHANT), dataset.id)


def test_the_model_in_use_reads_first_and_nobody_elses_reads_at_all(workspace, user, make_user):
    merchant, rival = make_user(Role.MERCHANT), make_user(Role.MERCHANT)
    version = trained(workspace, merchant, labelled(reviews()))
    models.promote(workspace, user, "agrimfln")

    def readers(asker, *target):
        return [each.model.key for each in trying.try_text(workspace, asker, "很好吃", *target).readings]

    assert readers(merchant) == ["agrimfln", version, "default", "sac-bilstm"]
    assert readers(rival) == ["agrimfln", "default", "sac-bilstm"]
    assert readers(rival, "苹果") == ["stance", "target-fusion"]


def test_a_damaged_model_keeps_no_other_from_reading_and_is_not_put_in_use(workspace, user):
    version = trained(workspace, user, labelled(reviews()))
    with workspace.write() as connection:
        connection.execute(update(model_versions).values(weights=b"cut short"))
    trial = trying.try_text(workspace, user, "很好吃")
    assert [each.model.key for each in trial.readings] == ["default", "agrimfln", "sac-bilstm"]
    assert ["damaged" in each.en for each in trial.failures] == [True]
    with pytest.raises(UserError, match="damaged"):
        models.promote(workspace, user, version)
    assert not models.list_versions(workspace, user)[0].active


@pytest.mark.parametrize("text", ["great apples", "12345", "👍👍"])
def test_text_with_no_chinese_is_not_judged(workspace, user, text):
    assert trying.try_text(workspace, user, text).readings == ()
