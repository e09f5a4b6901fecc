"""A download holds what the store holds at that moment."""

from pathlib import Path

import dashboard
from tests.browser.harness import reviews_csv


def test_no_page_uses_streamlits_download_button():
    """It would also serve its file to any user who has the address."""
    pages = Path(dashboard.__file__).parent.rglob("*.py")
    assert [page.name for page in pages if "download_button" in page.read_text("utf-8")] == []


def test_labels_downloaded_again_hold_a_correction_of_the_same_length(app, tmp_path):
    def downloaded_after(label):
        (file := tmp_path / "labels.csv").write_bytes(reviews_csv(["text", "label"], [["茶叶很香", label]]))
        app.server.cli("labels", "import", file, "--dataset", "corrected")
        if "team" not in app.page.url:
            app.open("team")
            app.click("Import and export", role="tab")
        with app.page.expect_download() as download:
            app.click("CSV, for spreadsheets", role="link")
        return download.value.path().read_text("utf-8-sig").split()[-1]

    assert downloaded_after("positive").endswith("茶叶很香,positive")
    assert downloaded_after("negative").endswith("茶叶很香,negative")
