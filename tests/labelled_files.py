"""Invented labelled files, small and regular enough to be learned in a moment."""

import csv
import io

from engine import readers

THINGS = [kind + fruit for kind in "红青大小新" for fruit in ["苹果", "橙子", "葡萄", "芒果", "荔枝", "樱桃"]]
SAID = {"positive": ["非常满意", "真的很好吃"], "negative": ["太差了", "全都烂了"], "neutral": ["一般般吧"]}


def reviews(*labels):
    labels = labels or ("negative", "positive")
    return [(f"{thing}{words}", label) for label in labels for words in SAID[label] for thing in THINGS]


def sentences():
    stances = {"鼓励": "support", "禁止": "oppose"}
    return [(f"{verb}种植{thing}", thing, label) for verb, label in stances.items() for thing in THINGS]


def table(rows, header=("text", "label")):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return out.getvalue().encode()


def labelled(rows, header=("text", "label"), name="labels.csv"):
    return readers.read_labelled(table(rows, header), name)
