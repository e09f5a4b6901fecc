"""Labelling, settling and retraining in the browser."""

import random

from playwright.sync_api import expect

from tests.annotation.invented import slang_rows
from tests.browser.deck import saved, showing, type_keys
from tests.browser.harness import reviews_csv

KEYS = {"1": "positive", "2": "neutral", "3": "negative"}


def open_dataset(app, tmp_path, name, texts, person="Wang"):
    (file := tmp_path / "reviews.csv").write_bytes(reviews_csv(["评论内容"], [[text] for text in texts]))
    app.server.cli("import", file, "--dataset", name)
    app.open("label")
    app.page.get_by_label("Your name").fill(person)
    app.click("Start")


def labelled(app, name):
    return {row["id"]: row for row in app.server.json("export", "--dataset", name) if row["corrected"]}


def test_200_keys_store_200_labels_each_on_the_item_that_was_showing(app, tmp_path):
    open_dataset(app, tmp_path, "fast typist", [text for text, _ in slang_rows(400)])
    pressed = type_keys(app, "".join(random.Random(0).choices(list(KEYS), k=200)))
    saved(app, 200)
    stored = {key: (row["text"], row["label"]) for key, row in labelled(app, "fast typist").items()}
    assert len(stored) == 200
    assert stored == {each["item"]: (each["text"], KEYS[each["key"]]) for each in pressed}


def test_the_answers_fit_their_card_on_a_phone(visit, server, tmp_path):
    app = visit(server, width=390)
    open_dataset(app, tmp_path, "pocket", ["很好吃"])
    assert app.page.locator(".gd-deck").evaluate("card => card.scrollWidth <= card.clientWidth")


def test_keys_accept_skip_and_undo_and_text_stays_text(app, tmp_path):
    texts = [f"<img src=//example.com/{number}>![](//example.com/a)很好~推荐~" for number in range(12)]
    open_dataset(app, tmp_path, "other keys", texts)
    app.choose("Queue", "By filter")
    first = showing(app)
    expect(app.page.locator(".gd-deck-face .gd-text")).to_have_text(texts[0])
    app.page.keyboard.type("3zas")
    saved(app, 1)
    app.page.get_by_text("Hide the suggestion").click()
    expect(app.page.locator(".gd-deck-face")).not_to_contain_text("The model says")
    app.page.keyboard.type("a2")
    saved(app, 2)
    app.page.get_by_placeholder("Search").press_sequentially("123")
    app.page.reload()
    app.choose("Queue", "Skipped")
    assert showing(app) == first + 1
    stored = labelled(app, "other keys")
    assert {key: row["label"] for key, row in stored.items()} == {
        first: stored[first]["predicted"],
        first + 2: "neutral",
    }


def test_an_opinion_is_added_on_the_card(app, tmp_path):
    open_dataset(app, tmp_path, "opinions on the card", ["今天下午到的，还没有打开看"])
    app.click("Opinions", "radio")
    app.page.get_by_text("Hide the suggestion").click()
    app.settle()
    app.click("Add")
    app.click("Save opinions")
    saved(app, 1)
    (row,) = app.server.json("export", "--dataset", "opinions on the card")
    assert row["aspects"] == [{"aspect": "quality", "polarity": "negative", "start": 0, "end": 13}]


def test_a_lead_settles_a_disagreement_and_withdraws_a_batch(app, tmp_path):
    open_dataset(app, tmp_path, "two minds", ["味道一般，包装不错", "个头很小"], person="Li")
    app.click("Many at once", "tab")
    app.click("Negative", "radio")
    app.click("Label all that the filter finds")
    (table := tmp_path / "labels.csv").write_bytes(
        reviews_csv(["text", "label"], [["味道一般，包装不错", "positive"]])
    )
    app.server.cli("labels", "import", table, "--dataset", "two minds")
    app.click("Team", "link")
    expect(app.page.locator(".gd-stat", has_text="Disagreements").locator("dd")).to_have_text("1")
    app.click("Settle disagreements", "tab")
    expect(app.page.locator(".gd-vote")).to_have_text(["Li Negative", "This computer Positive"])
    app.page.keyboard.press("2")
    saved(app, 1)
    app.click("Batches", "tab")
    app.page.locator('[class*="st-key-gd-card-batch"]', has_text="Bulk").get_by_role("button").click()
    app.click("Withdraw 2 labels")
    assert [row["label"] for row in labelled(app, "two minds").values()] == ["neutral"]
    app.click("History", "tab")
    expect(app.page.get_by_text("Undid the label of Li")).to_have_count(2)


def test_a_retraining_survives_a_reload_and_is_rolled_back_in_one_click(own_app):
    app = own_app
    app.open("team")
    table = {
        "name": "slang.csv",
        "mimeType": "text/csv",
        "buffer": reviews_csv(["text", "label"], slang_rows(240)),
    }
    app.page.locator("input[type=file]").set_input_files(table)
    app.page.get_by_role("button", name="Import labels").click()
    expect(app.page.get_by_text("Labelled 240 items")).to_be_visible()
    app.open("retrain")
    app.page.get_by_role("button", name="Retrain now").click()
    expect(app.page.get_by_text("Training loss")).to_be_visible()
    app.page.reload()
    expect(app.page.get_by_text("is now in use")).to_be_visible()
    expect(app.page.get_by_text("Now right", exact=True).first).to_be_visible()
    expect(app.page.locator(".gd-name", has_text="In use")).to_contain_text("Default model, retrained")
    app.page.get_by_role("button", name="Roll back").click()
    expect(app.page.get_by_text("has since been rolled back")).to_be_visible()
    assert not any(each["active"] and each["owner"] for each in app.server.json("models"))
