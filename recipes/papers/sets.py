"""The data sets that the papers' networks are run on, by name."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from engine.classifier import Example
from engine.labels import SENTIMENTS, STANCES
from recipes import corpora

_EMOTICON = re.compile(r"\[[^\[\]]{1,10}\]")
_AS_STANCE = dict(zip(SENTIMENTS, STANCES, strict=True))
_ASAP_ASPECTS = {
    "location_traffic": "交通便利",
    "location_distance_from_business_district": "商圈距离",
    "location_easy_to_find": "位置好找",
    "service_wait_time": "排队时间",
    "service_waiters_attitude": "服务态度",
    "service_parking_convenience": "停车方便",
    "service_serving_speed": "上菜速度",
    "price_level": "价格水平",
    "price_cost_effective": "性价比",
    "price_discount": "折扣力度",
    "environment_decoration": "装修",
    "environment_noise": "噪音",
    "environment_space": "空间",
    "environment_cleaness": "卫生",
    "dish_portion": "分量",
    "dish_taste": "口味",
    "dish_look": "菜品外观",
    "dish_recommendation": "推荐程度",
}


def examples(name: str, split: str, data: Path, titles: Path) -> list[Example]:
    match name:
        case "fruit":
            return corpora.shopping(data, split, "水果")
        case "shopping":
            return corpora.shopping(data, split)
        case "food-delivery":
            return _reviews(data, "waimai_10k", split)
        case "weibo":
            return _reviews(data, "weibo_senti_partial", split)
        case "weibo-without-codes":
            posts = _reviews(data, "weibo_senti_partial", split)
            return [post._replace(text=_EMOTICON.sub("", post.text)) for post in posts]
        case "by-sentence" | "by-target":
            rows = (row for row in corpora.json_lines(titles) if row[name.replace("-", "_")] == split)
            return [Example(row["text"], row["label"], row["target"]) for row in rows]
        case "jd-agri":
            return _jd_agri(data, split)
        case "asap":
            return _asap(data, split)
    raise KeyError(name)


def _reviews(data: Path, name: str, split: str) -> list[Example]:
    table = corpora.reviews(data, name, split)
    return list(map(Example, table["text"], table["label"]))


def _jd_agri(data: Path, split: str) -> list[Example]:
    """One example for each aspect of a review, unless the review says both good and bad of it."""
    polarities = defaultdict(set)
    for row in corpora.json_lines(data / "aspects" / "jd_agri.jsonl.gz"):
        for opinion in row["opinions"] if row["split"] == split else ():
            polarities[row["text"], opinion["aspect"]].add(opinion["polarity"])
    return [
        Example(text, _AS_STANCE[said.pop()], aspect)
        for (text, aspect), said in polarities.items()
        if len(said) == 1 and aspect != "其他"
    ]


def _asap(data: Path, split: str) -> list[Example]:
    """ASAP has a column for each aspect: 1, 0, -1, or -2 where the review does not mention it."""
    table = pd.read_csv(data / "aspects" / "asap_sample.csv.gz")
    cells = table[table["split"] == split].melt("reviewbody", list(_ASAP_ASPECTS)).query("value != -2")
    return [
        Example(text, STANCES[int(value) + 1], _ASAP_ASPECTS[aspect])
        for text, aspect, value in cells.itertuples(index=False)
    ]
