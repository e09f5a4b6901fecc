import pytest
from sqlalchemy import func, select

from db.queries import audit
from db.tables import whole_schema
from engine.errors import ForbiddenError, NotFoundError, UserError
from guandian.services import datasets, export, importing, items, jobs, labels, texts
from guandian.services.datasets import Totals
from guandian.services.items import Filter


def test_a_deleted_dataset_comes_back_with_its_labels(workspace, user, import_rows):
    dataset = import_rows(["苹果很甜"])
    labels.label_filter(workspace, user, Filter((dataset.id,)), "negative")
    datasets.delete_dataset(workspace, user, dataset.id)
    with pytest.raises(NotFoundError):
        items.list_items(workspace, user, Filter((dataset.id,)))
    assert [each.id for each in datasets.list_datasets(workspace, user, deleted=True)] == [dataset.id]

    assert import_rows(["梨很脆"]).id != dataset.id
    assert datasets.restore_dataset(workspace, user, dataset.id).name == "shop (2)"
    assert items.list_items(workspace, user, Filter((dataset.id,))).items[0].label == "negative"


def test_purging_leaves_no_trace_and_needs_a_delete_first(workspace, user, import_rows, monkeypatch):
    monkeypatch.setattr(datasets, "BATCH_SIZE", 2)
    dataset = import_rows([f"秘密的第{number}条评论，物流很快" for number in range(5)])
    labels.withdraw_batch(
        workspace, user, labels.label_filter(workspace, user, Filter((dataset.id,)), "neutral").id
    )
    with pytest.raises(UserError, match="first"):
        datasets.purge_dataset(workspace, user, dataset.id)
    datasets.delete_dataset(workspace, user, dataset.id)
    datasets.purge_dataset(workspace, user, dataset.id)

    with workspace.read() as connection:
        tables = whole_schema().sorted_tables
        filled = {
            table.name for table in tables if connection.scalar(select(func.count()).select_from(table))
        }
        assert [entry.action for entry in audit.latest(connection, 9, search="PURGE")] == ["dataset.purge"]
    assert filled == {"store", "users", "audit_log", "label_batches"}
    if file := workspace.database.file:
        assert not any("秘密".encode() in path.read_bytes() for path in file.parent.iterdir())
    assert import_rows(["梨很脆"]).id != dataset.id


@pytest.mark.parametrize("name", ["taken", " taken ", "", "长" * 101])
def test_a_name_that_cannot_be_used_is_refused(workspace, user, name):
    dataset = datasets.open_dataset(workspace, user, "mine")
    datasets.open_dataset(workspace, user, "taken")
    with pytest.raises(UserError):
        datasets.rename_dataset(workspace, user, dataset.id, name)
    assert datasets.rename_dataset(workspace, user, dataset.id, "<b>春茶</b> 100%").name == "<b>春茶</b> 100%"


def test_totals_are_set_replaced_and_cleared(workspace, user):
    dataset = datasets.open_dataset(workspace, user, "shop")
    for totals in (
        Totals(None, 1, 1, 1),
        Totals("茶", 5, 0, 0),
        Totals(None, 900, 60, 40),
        Totals("茶", 0, 0, 0),
    ):
        datasets.set_totals(workspace, user, dataset.id, totals)
    assert datasets.list_totals(workspace, user, dataset.id) == [Totals(None, 900, 60, 40)]


def test_only_its_owner_lets_the_model_learn_from_a_dataset(workspace, user, make_user):
    merchant = make_user("merchant")
    dataset = datasets.open_dataset(workspace, merchant, "shop")
    assert not dataset.allow_training and datasets.open_dataset(workspace, user, "shop").allow_training
    with pytest.raises(ForbiddenError):
        datasets.allow_training(workspace, user, dataset.id, True)
    assert datasets.allow_training(workspace, merchant, dataset.id, True).allow_training


def test_a_dataset_is_its_owners_until_shared_and_then_cannot_be_changed(
    workspace, make_user, import_rows, review_file
):
    owner, other = make_user("merchant"), make_user("merchant")
    key = import_rows(["苹果很甜"], user=owner).id
    chosen = Filter((key,))
    item = items.list_items(workspace, owner, chosen).items[0]
    (report,) = importing.import_reports(workspace, owner, dataset_id=key)
    reading = [
        (datasets.get_dataset, key),
        (datasets.find_dataset, "shop"),
        (datasets.list_totals, key),
        (items.list_items, chosen),
        (items.count_items, chosen),
        (items.facets, [key]),
        (items.get_item, item.id),
        (labels.record_label, item.id, "neutral"),
        (labels.record_opinions, item.id, []),
        (labels.undo_label, item.id),
        (labels.label_items, {item.id: "neutral"}),
        (labels.label_filter, chosen, "neutral"),
        (labels.label_history, item.id),
        (export.item_records, chosen),
        (importing.import_reports, None, key),
        (importing.rejected_rows, report.id),
    ]
    changing = [
        (datasets.rename_dataset, key, "mine"),
        (datasets.delete_dataset, key),
        (datasets.restore_dataset, key),
        (datasets.purge_dataset, key),
        (datasets.allow_training, key, True),
        (datasets.share_dataset, key, other.name),
        (datasets.set_totals, key, Totals(None, 1, 1, 1)),
        (importing.start_import, key, [review_file(["梨很脆"])]),
        (texts.add_texts, key, ["梨很脆"]),
    ]
    watching = [(jobs.get_job, report.job_id), (jobs.cancel_job, report.job_id)]

    def refused(calls, error):
        revision = workspace.revision()
        for service, *arguments in calls:
            with pytest.raises(error):
                service(workspace, other, *arguments)
        assert workspace.revision() == revision

    refused(reading + changing + watching, NotFoundError)
    assert datasets.list_datasets(workspace, other) == jobs.list_jobs(workspace, other) == []

    datasets.share_dataset(workspace, owner, key, other.name)
    for service, *arguments in reading:
        service(workspace, other, *arguments)
    refused(changing, ForbiddenError)

    datasets.unshare_dataset(workspace, owner, key, other.name)
    refused(reading, NotFoundError)
