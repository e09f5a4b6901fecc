"""Every service and route, as every role: as a thing's owner, as their guest and as a stranger."""

import inspect
import io
import pkgutil
from collections.abc import Iterator
from importlib import import_module

import pytest

from engine import model_files, readers
from engine.errors import ForbiddenError, NotFoundError
from engine.labels import SENTIMENTS
from engine.policy.reading import File
from guandian import services
from guandian.api.app import build_api
from guandian.services import backups, checks, datasets, team
from guandian.services.items import Filter
from guandian.services.queues import Queue
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace
from tests import labelled_files
from tests.teams.clients import PASSWORD, api_client, bearer
from tests.teams.office import SECRET, Snapshot, furnish
from tests.teams.rules import NOBODYS, ROUTES, RULES, UNCHECKED, names_in

TEXT = "禁止破坏湿地。"
DOCUMENT = File("other.txt", "示例河道管理条例\n第一条 禁止在河道内采砂。\n".encode())


def all_services():
    found = {}
    for entry in pkgutil.walk_packages(services.__path__, f"{services.__name__}."):
        for name, function in inspect.getmembers(import_module(entry.name), inspect.isfunction):
            own = function.__module__ == entry.name and not name.startswith("_")
            if own and "workspace" in inspect.signature(function).parameters:
                found[f"{entry.name.removeprefix(services.__name__)[1:]}.{name}"] = function
    return found


def service_arguments(office, folder):
    """Values by a parameter's name, and what some services need instead. They name the owners' things."""
    dataset_id, item_id = office.job.dataset_id, office.item.id
    chosen, table = Filter((dataset_id,)), labelled_files.labelled(labelled_files.reviews())
    usual = {"dataset": dataset_id, "dataset_id": dataset_id, "dataset_ids": [dataset_id], "item_id": item_id}
    usual.update(chosen=chosen, ours=chosen, theirs=chosen, queue=Queue(dataset_id, "sentiment"))
    usual.update(job_id=office.job.id, import_id=office.import_id, batch_id=office.batch.id)
    usual.update(library_id=office.library.id, document_id=office.document.id, edited=office.document)
    usual.update(check_id=office.check.run.id, draft_id=office.check.run.draft_id, draft=checks.Draft(TEXT))
    usual.update(key=office.check.review.entries[0].key, outcome="accepted", file=DOCUMENT)
    usual.update(token_id=office.token.id, version=office.model.version, task="sentiment")
    usual.update(name="new", user_name="guest official", names=[], role="merchant", enabled=False)
    usual.update(password=PASSWORD, current=PASSWORD, new=PASSWORD, path=folder / "backup.db")
    usual.update(text=TEXT, texts=[TEXT], sentences=[TEXT], target="湿地", targets=["湿地"])
    usual.update(pairs=[(TEXT, "湿地")], query="湿地", keywords="苹果", issue="mould", allowed=False)
    usual.update(label="negative", suggested=None, given={item_id: "negative"}, opinions=[])
    usual.update(format="csv", out=io.BytesIO(), classes=SENTIMENTS, reviews=[{"text": TEXT}])
    usual.update(data=labelled_files.table(labelled_files.reviews()), plan=team.Plan())
    usual.update(totals=datasets.Totals(None, 3, 2, 1))
    special = {
        "accounts.set_role accounts.set_enabled accounts.reset_password": {"name": "guest official"},
        "datasets.restore_dataset datasets.purge_dataset": {"dataset_id": office.in_bin.id},
        "datasets.find_dataset libraries.find_library": {"name": SECRET},
        "models.classifier models.load_model": {"name": office.model.key},
        "models.promote": {"name": "agrimfln"},
        "importing.import_reports rescoring.catch_up": {"dataset_id": dataset_id},
        "evaluating.evaluate_file label_files.import_labels": {"file": table},
        "backups.restore": {"replace": True},
        "documents.add_documents": {"files": [DOCUMENT]},
        "importing.start_import": {"files": [readers.read_reviews(TEXT.encode(), "new.txt")]},
        "insights.report.write_report": {"format": "html"},
        "labelling.answer_opinions": {"queue": Queue(dataset_id, "opinions")},
        "models.roll_back": {"task": "stance"},
        "models.store_model": {"model": model_files.shipped("stance")},
        "scoring.score_texts": {"model": office.model.key},
        "stance.read_pairs": {"file": File("pairs.csv", f"sentence,target\n{TEXT},湿地".encode())},
        "stance.stance_grid": {"dataset_id": office.sentences.id},
        "training.start_training": {"files": [table], "architecture": None},
    }
    return usual, {name: own for names, own in special.items() for name in names.split()}


def route_requests(office):
    dataset, upload = (
        {"params": {"dataset_id": office.job.dataset_id}},
        {"files": [("files", tuple(DOCUMENT))]},
    )
    into_own = {"params": {"dataset": "new"}}
    return {
        **dict.fromkeys(("GET /items", "GET /export", "GET /alerts"), dataset),
        "POST /score": {"json": {"texts": [TEXT], "model": office.model.key}},
        "POST /stance": {"json": {"pairs": [{"sentence": TEXT, "target": "湿地"}]}},
        "POST /explain": {"json": {"text": TEXT}},
        "POST /import": into_own | {"json": {"reviews": [{"text": TEXT}]}},
        "POST /import/files": into_own | upload,
        "POST /labels": {"json": {"labels": [{"item_id": office.item.id, "label": "negative"}]}},
        "POST /check": {"json": {"text": TEXT, "library": SECRET}},
        "POST /library/documents": upload,
        "POST /models/promote": {"json": {"model": "agrimfln"}},
        "POST /models/roll-back": {"json": {"task": "stance"}},
    }


def may(office, user, rule):
    if user.is_admin or (user.role in rule.roles.split() and rule.owner in (None, user.name)):
        return True
    return user in office.guests and user.role in rule.guests.split()


def faults_of(office, snapshot, name, rule, attempt):
    """`attempt(user)` gives whether it was allowed, and what was said. Owners go first, to fill caches."""
    for user in (office.merchant, office.official, office.admin, *office.guests, *office.strangers):
        allowed, told = attempt(user)
        if snapshot.go_back() and not allowed:
            yield f"{name} refused {user.name}, but changed the store"
        if allowed != may(office, user, rule):
            yield f"{name} {'allowed' if allowed else 'refused'} {user.name}: {told[:200]}"
        # Some refusals repeat the name that was asked for.
        if user in office.strangers and SECRET in told.replace(f"named {SECRET}.", "").replace(
            f"名为“{SECRET}”", ""
        ):
            yield f"{name} told {user.name} a secret: {told[:200]}"


def test_every_service_and_route_has_a_rule(workspace):
    ruled = {*RULES, *names_in(NOBODYS), *names_in(UNCHECKED)}
    assert all_services().keys() ^ ruled == set(), "Say in tests/teams/rules.py who may use these."
    paths = build_api(workspace, 1).openapi()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == {
        *ROUTES,
        "GET /health",
    }


@pytest.mark.timeout(1800)
def test_each_role_reaches_what_is_its_own_or_shared_with_it_and_nothing_else(
    workspace, add_account, tmp_path
):
    office = furnish(workspace, add_account)
    api, functions = api_client(workspace), all_services()
    everyone = (office.merchant, office.official, office.admin, *office.guests, *office.strangers)
    headers = {user: bearer(workspace, user) for user in everyone}
    assert all(api.get("/me", headers=each).is_success for each in headers.values())  # which notes their use
    usual, special = service_arguments(office, tmp_path)
    backups.back_up(workspace, LOCAL_USER, usual["path"])
    requests = route_requests(office)

    def service(name):
        parameters = list(inspect.signature(functions[name]).parameters.values())[2:]
        needed = [each.name for each in parameters if each.default is each.empty]
        arguments = {each: usual.get(each) for each in needed} | special.get(name, {})

        def attempt(user):
            try:
                answer = functions[name](workspace, user, **arguments)
                return True, repr(list(answer) if isinstance(answer, Iterator) else answer)
            except (ForbiddenError, NotFoundError) as error:
                return False, repr(error.message)

        return attempt

    def route(name):
        method, path = name.format(**usual).split()
        assert api.request(method, path, **requests.get(name, {})).status_code == 401

        def attempt(user):
            response = api.request(method, path, headers=headers[user], **requests.get(name, {}))
            assert response.is_success or response.status_code in (403, 404), (name, response.text)
            return response.is_success, response.text

        return attempt

    cases = [(name, rule, service(name)) for name, rule in RULES.items()]
    cases += [(name, RULES[like], route(name)) for name, like in ROUTES.items()]
    with Workspace.open(Settings(home=tmp_path / "spare", database_url=None)) as spare:
        snapshot = Snapshot(workspace, spare)
        faults = [fault for case in cases for fault in faults_of(office, snapshot, *case)]
    faults += [
        f"{name} allowed {user.name}"
        for name in names_in(NOBODYS)
        for user in everyone
        if service(name)(user)[0]
    ]
    assert not faults, "\n".join(faults)
