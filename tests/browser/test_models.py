"""Trying the models on a sentence, measuring one, and training one."""

from playwright.sync_api import expect

from tests.labelled_files import reviews, table


def upload(app, key, content):
    file = {"name": "果园.csv", "mimeType": "text/csv", "buffer": content}
    app.page.locator(f'[class*="st-key-{key}"] input').set_input_files(file)
    expect(app.page.get_by_text("果园.csv: ")).to_be_visible()
    app.settle()


def try_text(app, text, target=""):
    app.page.get_by_role("textbox", name="Text").fill(text)
    app.page.get_by_role("textbox", name="Target").fill(target)
    app.click("Analyse")


def test_try_it_shows_the_verdict_its_reasons_and_each_head(app):
    app.open("try_it")
    text = "<b>苹果</b>太难吃了，全都烂了 ![](x)"
    try_text(app, text)
    expect(app.page.locator(".gd-verdict b")).to_have_text("Negative")
    expect(app.page.locator(".gd-tried")).to_have_text(text)
    expect(app.page.locator(".gd-tried .gd-mark.gd-negative").first).to_be_visible()
    expect(app.page.locator(".gd-readings h3")).to_have_text(["Default model", "AgriMFLN", "Sac-BiLSTM"])
    expect(app.page.locator(".heatmaplayer image")).to_have_count(4)

    try_text(app, "禁止焚烧秸秆。", "焚烧秸秆")
    expect(app.page.locator(".gd-verdict b")).to_have_text("Oppose")

    try_text(app, "lovely apples")
    expect(app.page.get_by_role("heading", name="Not judged")).to_be_visible()
    expect(app.page.locator(".gd-verdict")).to_have_count(0)


def test_a_cell_of_the_confusion_matrix_opens_its_reviews(app):
    app.open("models")
    app.click("Evaluate", "tab")
    upload(app, "evaluate-file", table([("非常满意", 1), ("很好吃，很新鲜", 0), ("太差了，全都烂了", 0)]))
    app.click("Measure")
    expect(app.page.locator(".gd-stat dd").first).to_have_text("66.7%")
    app.page.locator('[class*="-negative-positive"] button').click()
    expect(app.page.get_by_role("dialog").locator(".gd-text")).to_have_text(["很好吃，很新鲜"])


def test_a_model_trained_on_an_upload_survives_a_reload_and_can_be_put_in_use(own_app):
    app = own_app
    app.open("models")
    app.click("Train", "tab")
    upload(app, "train-files", table(reviews()))
    app.page.get_by_role("button", name="Start training").click()
    expect(app.page.get_by_text("果园.csv: ")).to_have_count(0)
    app.page.reload()
    card = app.page.locator('[class*="st-key-gd-card-model-"]').filter(has_text="果园 · ")
    expect(card).to_contain_text("100.0%")
    expect(card).to_contain_text("Trained by This computer")

    card.get_by_role("button", name="Use this model").click()
    app.click("Put it in use")
    expect(card).to_contain_text("In use")
    [in_use] = [each for each in app.server.json("models") if each["active"] and each["task"] == "sentiment"]
    assert in_use["name"] == "果园"
