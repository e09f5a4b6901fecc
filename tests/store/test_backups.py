import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import select

from db import migrations
from db.tables import whole_schema
from engine import model_files
from engine.errors import ForbiddenError, UserError
from guandian.services import backups, datasets, importing, items, jobs, labels, models
from guandian.services.insights import selection
from guandian.services.items import Filter
from guandian.settings import Settings
from guandian.workspace import Workspace


def contents(workspace):
    tables = [table for table in whole_schema().sorted_tables if table.name not in ("store", "audit_log")]
    with workspace.read() as connection:
        return {t.name: connection.execute(select(t).order_by(*t.primary_key)).all() for t in tables}


def test_a_backup_moves_everything_between_any_two_databases(
    workspace, blank_settings, user, import_rows, review_file, tmp_path
):
    rows = [
        {"评论内容": "物流很快😀", "评论时间": "2025-03-01 10:00:07", "追评": "烂了"},
        "此用户未填写评价内容",
    ]
    chosen = Filter((import_rows(rows).id,))
    labels.withdraw_batch(workspace, user, labels.label_filter(workspace, user, chosen, "neutral").id)
    models.store_model(workspace, user, model_files.shipped("stance"), {"note": "保留"})
    waiting = importing.start_import(workspace, user, "shop", [review_file([*rows, "太难吃了"])])
    backups.back_up(workspace, user, tmp_path / "backup.db")

    with Workspace.open(blank_settings) as moved:
        assert backups.restore(moved, user, tmp_path / "backup.db") is None
        assert contents(moved) == contents(workspace)
        jobs.run_job(moved, user, waiting.id)
        assert items.count_items(moved, user, chosen) == 3  # it knows the old reviews, and numbers the new


def test_a_backup_taken_during_writes_is_of_one_moment(workspace, user, import_rows, tmp_path):
    item = items.list_items(workspace, user, Filter((import_rows(["苹果很甜"]).id,))).items[0]
    labels.record_label(workspace, user, item.id, "positive")
    stop = threading.Event()

    def relabel():
        while not stop.is_set():
            for label in ("negative", "neutral", "positive"):
                labels.record_label(workspace, user, item.id, label)

    writer = threading.Thread(target=relabel)
    writer.start()
    try:
        backups.back_up(workspace, user, tmp_path / "backup.db")
    finally:
        stop.set()
        writer.join()
    with closing(sqlite3.connect(tmp_path / "backup.db")) as copy:
        query = "SELECT label = (SELECT value FROM labels ORDER BY id DESC) FROM items"
        assert copy.execute(query).fetchall() == [(1,)]
    assert [path.name for path in tmp_path.iterdir() if path.name != "home"] == ["backup.db"]


def test_a_store_in_use_is_replaced_only_when_asked_and_is_kept(workspace, user, tmp_path):
    datasets.open_dataset(workspace, user, "old")
    backups.back_up(workspace, user, tmp_path / "backup.db")
    datasets.open_dataset(workspace, user, "new")
    revision = workspace.revision()

    def names():
        return {dataset.name for dataset in datasets.list_datasets(workspace, user)}

    with pytest.raises(UserError, match="--replace"):
        backups.restore(workspace, user, tmp_path / "backup.db")
    replaced = backups.restore(workspace, user, tmp_path / "backup.db", replace=True)
    assert names() == {"old"} and workspace.revision() > revision
    backups.restore(workspace, user, replaced.path, replace=True)
    assert names() == {"old", "new"}


@pytest.mark.parametrize("fault", ["cut short", "empty", "text", "newer"])
def test_a_backup_that_cannot_be_read_changes_nothing(workspace, user, tmp_path, fault):
    datasets.open_dataset(workspace, user, "kept")
    path = backups.back_up(workspace, user, tmp_path / "backup.db").path
    if fault == "newer":
        with closing(sqlite3.connect(path)) as copy, copy:
            copy.execute("UPDATE alembic_version SET version_num = '9999'")
    else:
        path.write_bytes(
            {"cut short": path.read_bytes()[:50_000], "empty": b"", "text": b"a,b\n" * 500}[fault]
        )
    before = contents(workspace)
    with pytest.raises(UserError, match="newer release" if fault == "newer" else "not a Guandian backup"):
        backups.restore(workspace, user, path, replace=True)
    assert contents(workspace) == before


def test_a_backup_from_an_older_release_is_upgraded_on_the_way_in(workspace, user, tmp_path):
    with Workspace(Settings(home=tmp_path)) as old:
        with old.database.change_schema() as connection:
            migrations.upgrade(connection, migrations.revisions()[0])
        datasets.open_dataset(old, user, "kept")
    saved = old.database.file.read_bytes()
    backups.restore(workspace, user, old.database.file)
    assert datasets.find_dataset(workspace, user, "kept") and old.database.file.read_bytes() == saved


def test_a_backup_never_overwrites_the_store(user):
    with Workspace.open() as workspace, pytest.raises(UserError, match="the store itself"):
        backups.back_up(workspace, user, workspace.database.file)


def test_only_an_administrator_backs_up_or_restores(workspace, make_user, tmp_path):
    for service in (backups.back_up, backups.restore):
        with pytest.raises(ForbiddenError):
            service(workspace, make_user("merchant"), tmp_path / "backup.db")


def test_a_running_server_shows_nothing_of_what_a_restore_replaced(workspace, user, import_rows, tmp_path):
    def shown(product):
        dataset = import_rows([{"评论内容": f"{product}很好吃", "商品名称": product}])
        found = selection.basis(workspace, user, Filter((dataset.id,)))
        return dataset.id, found.products, items.facets(workspace, user, [dataset.id]).products

    datasets.open_dataset(workspace, user, "shop")
    backup = backups.back_up(workspace, user, tmp_path / "backup.db").path
    dataset_id, *_ = shown("苹果")
    with Workspace.open(workspace.settings) as command:
        backups.restore(command, user, backup, replace=True)
    assert shown("橙子") == (dataset_id, ("橙子",), ("橙子",))
