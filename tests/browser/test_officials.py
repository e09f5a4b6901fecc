"""An official's work in Chromium, on invented documents."""

import docx
from playwright.sync_api import expect

LAW = """示例水源保护法
（2020年1月1日公布）
第一条　禁止在饮用水水源保护区内从事网箱养殖。
第二条　管理机构收到污染水源的举报后，应当在十个工作日内答复举报人。"""
DRAFT = """杭州市水源保护条例（草案）
第一条　允许在饮用水水源保护区内从事网箱养殖。
第二条　管理机构收到污染水源的举报后，应当在三十个工作日内答复举报人。
第三条　本市设立<img src="/nothing.png">**水源日**。"""


def fill(app, label, text):
    app.page.get_by_role("textbox", name=label).first.fill(text)
    app.page.keyboard.press("Tab")
    app.settle()


def test_a_pasted_draft_is_checked_edited_and_downloaded_as_a_report(app):
    page = app.page
    app.open("library")
    page.get_by_text("Paste text").click()
    fill(app, "The document's full text", LAW)
    app.click("Add to the library")
    expect(page.locator(".gd-document")).to_contain_text("示例水源保护法")

    app.open("check")
    fill(app, "Draft text", DRAFT)
    app.click("Check the draft")
    expect(page.locator(".gd-header")).to_contain_text("Local regulation · 浙江省 杭州市")
    expect(page.locator(".gd-finding")).to_have_count(2)
    expect(page.locator(".gd-sides").first.locator("mark")).to_have_text(["允许", "禁止"])
    fill(app, "Note", "恢复为禁止")
    app.click("Accept")

    page.reload()
    app.settle()
    app.click("Edit and check again")
    fill(app, "Draft text", DRAFT.replace("三十个", "七个"))
    app.click("Check again")
    expect(page.locator(".gd-finding")).to_have_count(1)
    expect(page.locator(".gd-finding")).to_contain_text("Accepted")
    app.click("All clauses", "tab")
    expect(page.locator(".gd-clause-row").last).to_contain_text('<img src="/nothing.png">**水源日**')

    with page.expect_download() as download:
        app.click("Download the review report", role="link")
    report = docx.Document(download.value.path())
    assert "处理意见：采纳。恢复为禁止" in [paragraph.text for paragraph in report.paragraphs]
    assert report.tables[0].cell(0, 1).text == "《示例水源保护法》第一条"

    app.open("library")
    page.locator('[class*="st-key-open-document-"] button').first.click()
    app.click("Edit details", "tab")
    fill(app, "Document number", "示例令第1号")
    app.click("Save")
    expect(page.locator(".gd-meta").first).to_contain_text("示例令第1号")
    page.locator('[class*="st-key-open-document-"] button').first.click()
    app.click("Repeal, replace or remove", "tab")
    app.click("Mark as repealed")
    expect(page.locator(".gd-document")).to_contain_text("Repealed")


def test_a_suggested_target_is_analysed_and_a_correction_reaches_the_grid(app):
    page = app.page
    app.open("stance")
    fill(app, "Sentences or a whole document", "禁止燃放烟花爆竹。")
    app.click("Analyse")
    expect(page.locator(".gd-grid th").last).to_contain_text("烟花爆竹")
    choices = page.locator('[class*="st-key-stance-label-"]')
    other = choices.locator('button[aria-checked="false"]').first
    label = other.inner_text().strip()
    other.click()
    expect(page.locator(".gd-cell")).to_have_text(f"{label}Labelled")


def test_a_file_that_cannot_be_read_is_named_until_it_is_taken_away(app):
    app.open("check")
    for name, data in (("scan.png", b"\x89PNG"), ("draft.txt", DRAFT.encode("gbk"))):
        upload = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        app.page.locator("input[type=file]").set_input_files(upload)
        app.settle()
        app.choose("Type", "Ministry rule")
        expect(app.page.get_by_role("alert").filter(has_text="OCR")).to_have_count(int(name == "scan.png"))
    expect(app.page.get_by_role("textbox", name="Draft text")).to_have_value(DRAFT)


def test_an_earlier_check_opens_at_its_top(app):
    app.page.set_viewport_size({"width": 390, "height": 600})
    app.open("check")
    app.click("Try the invented sample")
    app.click("Another draft")
    app.page.locator('[class*="st-key-open-check-"] button').first.click()
    expect(app.page.get_by_role("link", name="Download the review report")).to_be_in_viewport()
