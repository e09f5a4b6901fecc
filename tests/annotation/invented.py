"""Invented reviews in numbers."""

import csv
import io
import random

from engine import readers

GOODS = "苹果 橙子 茶叶 大米 毛巾 水壶 耳机 台灯 书包 雨伞 袜子 蜂蜜".split()
OPENINGS = "今天收到的 给家里买的 第二次买的 朋友推荐的 活动时买的 这家店的 上周下单的 送给同事的".split()
# A trade's own slang, which no shipped model can know: its words sound like their opposites.
SLANG = {"positive": ["岂有此理", "要命"], "negative": ["可圈可点", "别具一格"]}


def slang_rows(count, seed=0):
    draw = random.Random(seed)
    rows = {
        f"{opening}{goods}{draw.choice(words)}，{number}号到的": label
        for number in range(1, 1 + -(-count // 150))
        for opening in OPENINGS
        for goods in GOODS
        for label, words in SLANG.items()
    }
    return draw.sample(sorted(rows.items()), count)


def labelled_file(rows, header=("text", "label")):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return readers.read_labelled(out.getvalue().encode(), "labels.csv")
