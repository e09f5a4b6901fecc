"""An invented shop whose opinions and labels are set by the test, so that no count depends on a model."""

import orjson
import pytest

from engine.labels import Opinion
from guandian.services import items, labels
from guandian.services.items import Filter
from guandian.services.opinion_records import joined

READINGS = {
    "很好喝": ("positive", "taste"),
    "物流太慢": ("negative", "logistics"),
    "发霉了": ("negative", "quality"),
    "长毛了": ("negative", "quality"),
    "有点贵": ("neutral", "price"),
}


@pytest.fixture
def make_shop(workspace, user, import_rows):
    def make(lots, name="shop"):
        """A lot is (count, text, stars, month of 2025, product). Lots are dealt into each other."""
        rows = [
            {
                "评论内容": text,
                "评分": stars,
                "评论时间": f"2025-{month:02}-{1 + n % 28:02} {lot:02}:{n % 60:02}",
                "商品名称": product,
            }
            for lot, (count, text, stars, month, product) in enumerate(lots)
            for n in range(count)
        ]
        everything = Filter((import_rows(sorted(rows, key=lambda row: row["评论时间"]), name).id,))
        stored = items.list_items(workspace, user, everything, size=1000).items
        labels.label_items(workspace, user, {item.id: READINGS[item.text][0] for item in stored})
        with workspace.write() as connection:
            given = {item.id: stored_opinion(item.text) for item in stored}
            labels.append_labels(connection, user, "opinions", given, "import")
        return everything

    return make


def stored_opinion(text):
    label, aspect = READINGS[text]
    opinion = Opinion(aspect, "positive" if label == "positive" else "negative", 0, len(text))
    return orjson.dumps(joined([opinion], [])).decode()
