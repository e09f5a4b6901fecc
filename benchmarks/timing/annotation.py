"""Labelling and retraining."""

from benchmarks.timing.desk import LONGEST_MS, Desk
from benchmarks.timing.steps import Note, Step, command
from guandian.services.items import MAX_PAGE_SIZE
from tests.browser.deck import saved, showing, type_keys


def _open_queue(desk: Desk) -> None:
    desk.app.open(f"label?name=benchmark&dataset={desk.shop}")
    showing(desk.app)


def _type(desk: Desk) -> Note:
    keys = desk.inputs.size.keys
    pressed = type_keys(desk.app, ("123" * keys)[:keys])
    saved(desk.app, keys)
    return Note.of_latencies([each["ms"] for each in pressed if "ms" in each])


def _post_labels(desk: Desk) -> None:
    for page in range(1 + (desk.inputs.size.labels - 1) // MAX_PAGE_SIZE):
        size = min(desk.inputs.size.labels, MAX_PAGE_SIZE)
        found = desk.get("/items", dataset_id=desk.shop, page=page + 1, size=size).json()["items"]
        desk.post("/labels", json={"labels": [{"item_id": each["id"], "label": "neutral"} for each in found]})


def _choose_labels(desk: Desk) -> None:
    desk.app.open("team")
    desk.app.upload(desk.inputs.label_file)
    desk.app.settle()


def _import_labels(desk: Desk) -> None:
    desk.app.page.get_by_role("button", name="Import labels").click()
    desk.app.page.get_by_text(" items").filter(has_text="Labelled").wait_for(timeout=LONGEST_MS)


def _retrain(desk: Desk) -> None:
    desk.app.page.get_by_role("button", name="Retrain now").click()
    desk.app.page.get_by_text("Old model").first.wait_for(timeout=LONGEST_MS)


LABELLING = [
    Step("Open the labelling queue", "browser", _open_queue, lambda desk: desk.shop),
    Step("Label at five keys a second, key to next item", "browser", _type),
    Step("Fetch items and label them", "API", _post_labels),
    command("Export labels", lambda desk: ("labels", "export", "--dataset", "shop")),
]

# In stores of their own: the labels above are random, and a new model would score every dataset again.
RETRAINING = [
    command(
        "Import labels",
        lambda desk: ("labels", "import", desk.inputs.label_file, "--dataset", "taught"),
        annex="taught",
    ),
    command("Retrain, and score again", lambda desk: ("retrain", "--task", "sentiment"), annex="taught"),
    Step("Import labels", "browser", _import_labels, _choose_labels, annex="shown"),
    Step(
        "Retrain, to the verdict", "browser", _retrain, lambda desk: desk.app.open("retrain"), annex="shown"
    ),
]
