from dataclasses import replace

import pandas as pd
import pytest
import torch
from sqlalchemy import select

import guandian
from db.tables.items import predictions
from engine import model_files
from engine.cards import ModelCard
from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.labels import Opinion
from engine.opinions import OpinionTagger
from guandian.services import datasets, items, jobs, labels, models, rescoring, scoring
from guandian.services.items import Filter
from guandian.services.shipped_models import DEFAULTS
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

GOOD, BAD = "苹果很甜，很好吃", "太难吃了，全是烂的"


@pytest.fixture(scope="module")
def contrary():
    """A real model that says the opposite of the shipped one: its calibration has the wrong sign."""
    model = model_files.unpack(model_files.pack(model_files.shipped("default")))
    with torch.no_grad():
        model.network.temperature.neg_()
    return replace(model, card=replace(model.card, name="contrary"))


def shown(workspace, dataset):
    return items.list_items(workspace, LOCAL_USER, Filter((dataset.id,)), "imported").items


def test_promotion_reaches_another_process_and_rollback_undoes_it(workspace, settings, user, contrary):
    with Workspace.open(settings) as other:

        def is_liked():
            return scoring.score_texts(other, user, [GOOD])[0].score > 0.5

        version = models.store_model(workspace, user, contrary, {"after": 0.1})
        assert is_liked() and not version.active
        assert models.promote(workspace, user, version.key) is None
        assert not is_liked()
        with pytest.raises(ForbiddenError):
            models.delete_version(workspace, user, version.key)
        models.roll_back(workspace, user, "sentiment")
        assert is_liked()
    with pytest.raises(UserError, match="nothing to roll back"):
        models.roll_back(workspace, user, "sentiment")
    models.delete_version(workspace, user, version.key)
    assert models.list_versions(workspace, user) == []


def test_rescoring_never_changes_what_a_person_said(workspace, user, import_rows, contrary):
    dataset = import_rows([GOOD, BAD])
    good, _ = shown(workspace, dataset)
    opinion = Opinion("price", "negative", 0, 2)
    labels.record_label(workspace, user, good.id, "positive")
    labels.record_opinions(workspace, user, good.id, [opinion])

    job = models.promote(workspace, user, models.store_model(workspace, user, contrary).key)
    assert jobs.run_job(workspace, user, job.id).done == 2
    good, bad = shown(workspace, dataset)
    assert (good.label, good.opinions) == ("positive", (opinion,)) and good.predicted != "positive"
    assert bad.label == bad.predicted != "negative"
    with workspace.read() as connection:
        versions = connection.scalars(select(predictions.c.version).filter_by(item_id=bad.id)).all()
    assert len(versions) == 3  # both classifiers' and the tagger's


def test_another_classifier_keeps_the_opinions_without_tagging_again(
    workspace, user, import_rows, contrary, monkeypatch
):
    dataset = import_rows([GOOD, BAD])
    before, asked, find = shown(workspace, dataset), [], OpinionTagger.find
    monkeypatch.setattr(OpinionTagger, "find", lambda self, texts: asked.extend(texts) or find(self, texts))
    job = models.promote(workspace, user, models.store_model(workspace, user, contrary).key)
    jobs.run_job(workspace, user, job.id)
    for old, new in zip(before, shown(workspace, dataset), strict=True):
        assert new.predicted != old.predicted
        assert new.opinions == old.opinions != ()
    assert asked == []


def test_a_promotion_in_the_middle_of_a_step_is_not_overwritten(
    workspace, user, import_rows, contrary, monkeypatch
):
    version = models.store_model(workspace, user, contrary)
    tagger = models.tagger

    def promote_meanwhile(*arguments):
        models.promote(workspace, user, version.key)
        return tagger(*arguments)

    monkeypatch.setattr(models, "tagger", promote_meanwhile)
    assert shown(workspace, import_rows([GOOD]))[0].score < 0.5


def test_a_release_with_a_new_shipped_model_rescores(workspace, user, import_rows, monkeypatch):
    import_rows([GOOD])
    assert rescoring.catch_up(workspace, user) is None
    monkeypatch.setitem(DEFAULTS, "sentiment", "sac-bilstm")
    assert jobs.run_job(workspace, user, rescoring.catch_up(workspace, user).id).done == 1
    assert rescoring.catch_up(workspace, user) is None


def test_a_model_is_its_makers_until_an_administrator_promotes_it(workspace, user, make_user, contrary):
    maker, other = make_user("merchant"), make_user("merchant")
    version = models.store_model(workspace, maker, contrary, {"stock": {"datasets": []}})
    assert isinstance(version.card, ModelCard) and models.list_versions(workspace, other) == []
    assert scoring.score_texts(workspace, maker, [GOOD], version.key)[0].score < 0.5
    with pytest.raises(NotFoundError):
        scoring.score_texts(workspace, other, [GOOD], version.key)
    with pytest.raises(ForbiddenError):
        models.promote(workspace, maker, version.key)
    models.promote(workspace, user, version.key)
    assert scoring.score_texts(workspace, other, [GOOD])[0].score < 0.5


def test_a_model_serves_others_only_with_leave_to_learn_from_its_data(workspace, user, make_user, contrary):
    maker, retrainer = make_user("merchant"), make_user("merchant")
    with pytest.raises(ForbiddenError, match="own files"):
        models.promote(workspace, user, models.store_model(workspace, maker, contrary).key)
    shop = datasets.open_dataset(workspace, retrainer, "shop")
    retrained = models.store_model(workspace, retrainer, contrary, {"stock": {"datasets": [shop.id]}})
    with pytest.raises(ForbiddenError, match="no longer allows"):
        models.promote(workspace, user, retrained.key)
    assert not any(each.active for each in models.list_versions(workspace, user))
    assert all(each.barred for each in models.list_versions(workspace, user))
    datasets.allow_training(workspace, retrainer, shop.id, True)
    assert [each.key for each in models.list_versions(workspace, user) if not each.barred] == [retrained.key]
    models.promote(workspace, user, retrained.key)
    assert models.classifier(workspace, maker).version == retrained.key


def test_two_people_who_train_the_same_weights_each_have_their_own(workspace, make_user, contrary):
    first, second = make_user("merchant"), make_user("merchant")
    theirs = models.store_model(workspace, first, contrary)
    own = models.store_model(workspace, second, replace(contrary, card=replace(contrary.card, name="mine")))
    models.delete_version(workspace, first, theirs.key)
    assert [(each.key, each.name) for each in models.list_versions(workspace, second)] == [(own.key, "mine")]
    assert scoring.score_texts(workspace, second, [GOOD], own.key)[0].score < 0.5


def test_python_programs_get_the_promoted_model(workspace, user, contrary, monkeypatch):
    for name, value in workspace.settings.environment().items():
        monkeypatch.setenv(name, value)
    models.promote(workspace, user, models.store_model(workspace, user, contrary).key)
    assert guandian.score(GOOD)[0].score < 0.5 < guandian.score(GOOD, model="default")[0].score


def test_python_programs_need_no_store_and_make_none(tmp_path, contrary):
    good, bad = guandian.score(iter([GOOD, BAD]))
    assert (good.label, bad.label) == ("positive", "negative") and good.opinions
    assert guandian.score([]) == [] and guandian.score(GOOD, aspects=False)[0].opinions is None
    assert guandian.explain(GOOD).spans[-1].end == len(GOOD)
    sentences = ["鼓励发展养老服务", "禁止发展养老服务"]
    assert guandian.stance(sentences, "养老服务") == guandian.stance(sentences, ["养老服务"] * 2)
    model_files.save(contrary, tmp_path / "folder")
    assert guandian.score(GOOD, model=str(tmp_path / "folder"))[0].score < 0.5
    assert not (tmp_path / "home").exists()


def test_python_programs_get_no_verdict_on_a_placeholder_or_an_empty_cell():
    column = pd.Series([GOOD, "此用户未填写评价内容", None, " ", f"{BAD}\ud83d"], [7, 5, 3, 2, 0], object)
    found = guandian.score(column)
    assert [each.label for each in found] == ["positive", None, None, None, "negative"]
    assert [each.placeholder for each in found] == [False, True, False, False, False]
    assert (found[1].score, found[1].opinions) == (None, ())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: guandian.score(GOOD, model="nonesuch"), "no model named nonesuch"),
        (lambda: guandian.score(GOOD, model="stance"), "for stance, not sentiment"),
        (lambda: guandian.score("好" * 100_000), "limit"),
        (lambda: guandian.stance([GOOD, BAD], ["苹果"]), "target for each"),
    ],
)
def test_a_wrong_request_names_its_cause(call, cause):
    with pytest.raises(UserError, match=cause):
        call()


def test_a_shipped_model_cannot_be_deleted(workspace, user):
    with pytest.raises(UserError, match="is a shipped model"):
        models.delete_version(workspace, user, "agrimfln")
