"""Writes the sample reviews: a year of an invented shop. Run `python -m recipes.samples.shop_reviews`."""

import random
import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from engine.writers import write_table
from guandian.services.samples import REVIEWS

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
SHOP, RISING = PHRASES["shop"], PHRASES["rising"]
YEAR = 2026
REVIEWS_BY_MONTH = (74, 58, 56, 62, 64, 84, 60, 58, 68, 78, 128, 140)
HEADER = ("商品名称", "商品规格", "评分", "评论时间", "评论内容", "追评内容", "追评时间", "说明")
INVENTED = "虚构示例 invented sample"

chance = random.Random(7)


def _maybe(phrases: list[str], probability: float) -> list[str]:
    return [chance.choice(phrases)] if chance.random() < probability else []


def _sentence(parts: list[str]) -> str:
    text = "".join(part + chance.choice("，，，。") for part in parts[:-1]) + parts[-1]
    return text + chance.choice(("。", "。", "！", ""))


def _review(product: dict[str, Any], mouldy: bool) -> tuple[int, str]:
    """Stars and text."""
    mood = chance.choices(("glad", "mixed", "angry", "hidden", "silent"), (77, 9, 8, 1.5, 4.5))[0]
    opening = _maybe(SHOP["opening"], 0.25)
    if mouldy or mood in ("angry", "hidden"):
        first = RISING["complaint"] if mouldy else product["complaint"] * 2 + SHOP["complaint"]
        parts = [chance.choice(first), *_maybe(SHOP["complaint"], 0.25), *_maybe(SHOP["angry"], 0.7)]
        stars = 5 if mood == "hidden" else chance.choice((1, 1, 1, 2))
        return stars, _sentence(opening + list(dict.fromkeys(parts)))
    if mood == "silent":
        return 5, "此用户未填写评价内容"
    if mood == "mixed":
        but = chance.choice(("就是", "不过", "但是")) + chance.choice(
            product["quibble"] * 2 + SHOP["quibble"]
        )
        parts = [chance.choice(product["praise"] + SHOP["praise"]), but, *_maybe(SHOP["shrug"], 0.8)]
        return chance.choice((2, 3, 3, 3, 4)), _sentence(opening + parts)
    parts = chance.sample(product["praise"], chance.choice((1, 2, 2, 3)))
    parts += chance.sample(SHOP["praise"], chance.choice((0, 1, 1, 2))) + _maybe(SHOP["glad"], 0.6)
    return chance.choice((5, 5, 5, 5, 5, 4)), _sentence(opening + parts)


def _row(month: int) -> tuple[object, ...]:
    product = chance.choices(PHRASES["products"], [each["weight"] for each in PHRASES["products"]])[0]
    at_risk = product["name"] == RISING["product"] and month >= RISING["month"]
    mouldy = at_risk and chance.random() < (0.14 if month == RISING["month"] else 0.42)
    # The large cartons suffer most.
    sku = chance.choice(product["skus"][1:] if mouldy else product["skus"])
    time = datetime(YEAR, month, chance.randint(1, 28), 7) + timedelta(seconds=chance.randrange(16 * 3600))
    stars, text = _review(product, mouldy)
    later = _maybe(RISING["later"], 0.12) if at_risk and not mouldy else []
    later = later or _maybe(SHOP["later_glad"] * 3 + SHOP["later_sorry"], 0.06 if stars > 3 else 0)
    follow_up = (later[0], time + timedelta(days=chance.randint(2, 3))) if later else (None, None)
    return product["name"], sku, stars, time, text, *follow_up, INVENTED


def main() -> None:
    rows = [_row(month) for month, count in enumerate(REVIEWS_BY_MONTH, 1) for _ in range(count)]
    with REVIEWS.open("wb") as out:
        write_table(out, "csv", HEADER, sorted(rows, key=lambda row: str(row[3])))


if __name__ == "__main__":
    main()
