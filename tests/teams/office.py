"""A store in which a merchant and an official own one of everything, with people of each role around them."""

from dataclasses import replace
from types import SimpleNamespace

from sqlalchemy import event, select

from db.copying import copy_tables
from db.queries import store
from db.tables import whole_schema
from engine import model_files, readers
from engine.policy.reading import File
from guandian.services import (
    checks,
    datasets,
    documents,
    importing,
    items,
    jobs,
    labels,
    libraries,
    models,
    stance,
    tokens,
)
from guandian.services.insights import topics
from guandian.services.items import Filter
from guandian.users import LOCAL_USER, Role

SECRET = "绝密"  # in the name and the text of all that is owned
LAW = (
    f"{SECRET}湿地保护条例\n第一条 禁止在{SECRET}湿地内倾倒生活垃圾。\n第二条 本条例自2020年1月1日起施行。\n"
)


def furnish(workspace, add_account):
    merchant, official = add_account("merchant", "merchant"), add_account("official", "official")
    roles = [role for role in Role if role != Role.ADMIN]
    guests = [add_account(f"guest {role}", role) for role in roles]
    strangers = [add_account(f"stranger {role}", role) for role in roles]
    names = [guest.name for guest in guests]

    rows = "".join(f"{SECRET}苹果第{day}箱烂了,2026-03-0{day},{SECRET}苹果\n" for day in range(1, 5))
    file = readers.read_reviews(f"评论内容,评论时间,商品名称\n{rows}".encode(), f"{SECRET}.csv")
    job = jobs.run_job(workspace, merchant, importing.start_import(workspace, merchant, SECRET, [file]).id)
    item = items.list_items(workspace, merchant, Filter((job.dataset_id,))).items[0]
    in_bin = datasets.open_dataset(workspace, merchant, f"{SECRET} deleted")
    datasets.delete_dataset(workspace, merchant, in_bin.id)
    datasets.allow_training(workspace, merchant, job.dataset_id, True)
    topics.save_topic(workspace, merchant, SECRET, "苹果")
    shipped = model_files.shipped("default")
    model = models.store_model(workspace, merchant, replace(shipped, card=replace(shipped.card, name=SECRET)))
    models.promote(workspace, LOCAL_USER, "target-fusion")  # so that there is something to roll back

    library = libraries.open_library(workspace, official, SECRET)
    added = documents.add_documents(workspace, official, library.id, [File("law.txt", LAW.encode())])
    check = checks.run_check(
        workspace, official, checks.Draft(f"可以在{SECRET}湿地内倾倒生活垃圾。"), library.id
    )
    sentences = stance.analyse_pairs(workspace, official, f"{SECRET}立场", [(f"保护{SECRET}湿地", "湿地")])

    libraries.share_library(workspace, official, library.id, names)
    checks.share_draft(workspace, official, check.run.draft_id, names)
    for name in names:
        datasets.share_dataset(workspace, merchant, job.dataset_id, name)
        datasets.share_dataset(workspace, official, sentences.id, name)
    return SimpleNamespace(
        admin=add_account("second admin", "admin"),
        merchant=merchant,
        official=official,
        guests=guests,
        strangers=strangers,
        job=job,
        import_id=importing.import_reports(workspace, merchant, job.id)[0].id,
        item=item,
        batch=labels.label_items(workspace, merchant, {item.id: "neutral"}),
        in_bin=in_bin,
        model=model,
        token=tokens.create_token(workspace, merchant, SECRET),
        library=library,
        document=documents.get_document(workspace, official, added.documents[0].document.id),
        check=check,
        sentences=sentences,
    )


class Snapshot:
    """The store as it is now, to compare with and to go back to."""

    def __init__(self, workspace, spare):
        self.workspace, self.spare, self.written = workspace, spare, False
        with workspace.read() as source, spare.write(quiet=True) as target:
            copy_tables(source, target)
        self.rows = self._rows()
        event.listen(workspace.database.engine, "commit", lambda _: setattr(self, "written", True))

    def _rows(self):
        tables = [table for table in whole_schema().sorted_tables if table.name != "store"]
        with self.workspace.read() as connection:
            return [connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables]

    def go_back(self):
        """Returns whether anything had changed."""
        changed = self.written and self._rows() != self.rows
        if changed:
            with self.spare.read() as source, self.workspace.write() as target:
                revision = store.revision(target)
                copy_tables(source, target)
                store.advance_revision(target, by=revision)
        self.written = False
        return changed
