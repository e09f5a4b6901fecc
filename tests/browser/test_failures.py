"""A damaged model, a lost database and a stopped server each give one message."""

from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from db.tables.models import model_versions
from engine import model_files
from guandian import jobs
from guandian.services import models
from guandian.services.jobs import run_job
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace
from tests.browser.harness import Server
from tests.browser.test_merchant import upload
from tests.browser.test_models import try_text
from tests.conftest import POSTGRES, postgres_database


def says_only(app, words):
    expect(app.page.get_by_role("alert")).to_have_count(1)
    expect(app.page.get_by_role("alert")).to_contain_text(words)
    assert "Traceback" not in app.server.log.read_text(encoding="utf-8")


def test_a_damaged_model_is_one_message_and_what_it_stopped_does_not_pass_for_done(visit, tmp_path):
    with Workspace.open(Settings(home=tmp_path)) as workspace:
        shipped = model_files.shipped("agrimfln")
        own = models.store_model(
            workspace, LOCAL_USER, replace(shipped, card=replace(shipped.card, name="own"))
        )
        models.promote(workspace, LOCAL_USER, own.key)
        with workspace.write() as connection:
            connection.execute(update(model_versions).values(weights=b"cut short"))
    with Server(tmp_path) as server:
        app = visit(server)
        app.open("try_it")
        try_text(app, "很好吃")
        says_only(app, "is damaged")
        expect(app.page.locator(".gd-readings h3")).to_have_count(3)

        app.open("datasets")
        upload(app, ("tea.txt", "茶叶发霉了\n很好喝\n".encode()))
        app.click("Import 2 reviews")
        says_only(app, "The import broke off")
        with Workspace.open(Settings(home=tmp_path)) as workspace:  # as a table of labels starts one
            later = jobs.start(workspace, LOCAL_USER, "screen", [None], dataset_id=1)
            run_job(workspace, LOCAL_USER, later)
        for page in ("Fix first", "Needs attention"):
            app.click(page, role="link")
            says_only(app, "The import broke off")
            expect(app.page.locator(".gd-empty, .gd-takeaway")).to_have_count(0)

        server.stop()
        words = app.page.get_by_role("dialog").evaluate("box => getComputedStyle(box, '::after').content")
        assert "Guandian is not answering" in words
        expect(app.page.get_by_text("Connection error")).to_be_hidden()


@pytest.mark.skipif(not POSTGRES, reason="needs GUANDIAN_TEST_POSTGRES")
def test_a_database_that_goes_away_is_one_message(visit, tmp_path):
    with ExitStack() as database:
        url = database.enter_context(postgres_database())
        with Server(tmp_path, DATABASE_URL=url) as server:
            app = visit(server)
            app.open()
            database.close()
            app.click("Overview", role="link")
            says_only(app, "cannot be reached")
            assert app.page.reload().status == 503
            says_only(app, "The database cannot be reached")
            for path in ("", "login", "download/any", "api/datasets"):
                refusal = app.context.request.get(f"{server.url}/{path}")
                assert refusal.status == 503
                assert url.rpartition("/")[2] not in refusal.text()


def test_a_refused_address_is_a_page_in_a_browser_and_plain_text_elsewhere(visit, tmp_path):
    with Server(tmp_path) as server:
        app = visit(server)
        assert app.page.goto(f"{server.url}/download/expired").status == 404
        says_only(app, "has expired")
        expect(app.page.get_by_role("alert")).to_have_css("border-radius", "8px")
        assert app.context.request.get(f"{server.url}/download/expired").text().startswith("这个链接")
