"""Writes the made-up texts that a model rehearses while it is retrained.

    python -m recipes.replay ../shared/data

Reviews are the invented ones, and babble: chains of characters drawn from trigram counts. Babble has the
words of the default model's training sets but none of their reviews, and the model's verdicts on it
cover the goods that the invented reviews do not.
"""

import gzip
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

from engine.retraining import REPLAY
from engine.text import normalise, split_key
from recipes import corpora

_INVENTED, _SHOPPING, _HERBS = 2000, 8000, 2000
_FEWEST_WRITERS = 3  # a rarer trigram could be one person's own
_SHORTEST, _LONGEST = 8, 160
_SENTENCES = 1500
_TOPICS = """
秸秆还田 露天焚烧秸秆 新能源汽车 高排放车辆 地下水开采 节水灌溉 一次性塑料制品 垃圾分类
围湖造田 植树造林 网络直播带货 虚假宣传 校外培训 职业教育 家庭农场 土地流转
河道采砂 生态养殖 燃放烟花爆竹 全民健身 散煤使用 光伏发电 违法建设 老旧小区改造
社区养老服务 灵活就业 拖欠工资 个人信息买卖 数据共享 乡村旅游 野生动物交易 湿地保护
过度包装 冷链物流 民间借贷 小微企业融资 占道经营 夜间经济 高毒农药 有机肥
超限运输 公共交通 文物修缮 商业贿赂 科技成果转化 排污权交易
""".split()
# {a} is the target, or else {b} is, or neither.
_FRAMES = """
国家鼓励和支持{a}。
县级以上人民政府应当采取措施，推进{a}。
对在{a}中作出突出贡献的单位和个人，给予表彰和奖励。
加大对{a}的财政投入，落实税收优惠政策。
任何单位和个人不得阻挠{a}。
取消对{a}的不合理限制。
经批准，可以开展{a}。
禁止{a}。
任何单位和个人不得从事{a}。
严格控制{a}，逐步压减规模。
违反本条例规定从事{a}的，责令改正，处一万元以上五万元以下罚款。
依法严厉打击{a}，坚决遏制其蔓延。
不再对{a}给予补贴。
不鼓励{a}。
本办法所称{a}，是指在本行政区域内开展的有关活动。
有关部门按照各自职责，负责{a}的统计工作。
去年全省{a}的情况已向社会公布。
鼓励{a}，限制{b}。
严禁{a}，大力发展{b}。
在推广{a}的同时，逐步淘汰{b}。
不得以{a}为名从事{b}。
以{a}替代{b}。
{a}的管理适用本条例，{b}的管理另行规定。
""".split()


def babble(texts: Sequence[str], draw: random.Random) -> Iterator[str]:
    """Each character follows the two before it as often as it does in `texts`."""
    padded = (f"^^{re.sub(r'[^一-鿿,。!?]+', ',', normalise(text))}$" for text in texts)
    counts = Counter(
        run for text in padded for run in sorted({text[at : at + 3] for at in range(len(text) - 2)})
    )
    following: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for run, count in counts.items():
        if count >= _FEWEST_WRITERS and run[2] != "$":
            following[run[:2]][run[2]] += count
            following[run[1]][run[2]] += count
    while True:
        text, size = "^^", min(max(len(draw.choice(texts)), _SHORTEST), _LONGEST)
        while len(text) < size + 2:
            choices = following[text[-2:]] or following[text[-1]] or following["^^"]
            text += draw.choices(list(choices), list(choices.values()))[0]
        yield text[2:]


def reviews(data: Path, draw: random.Random) -> list[str]:
    """A chain for each kind of goods and label, so that babble keeps to one subject and one mood."""
    examples = [*corpora.invented_sentiment("train"), *corpora.invented_opinions("train")]
    made = draw.sample(sorted({example.text for example in examples}), _INVENTED)
    shopping, herbs = (
        corpora.reviews(data, name, "train") for name in ("online_shopping_10_cats", "jd_rated")
    )
    real = {split_key(text) for table in (shopping, herbs) for text in table["text"]} | corpora.held_out_keys(
        data
    )
    for table, kinds, count in ((shopping, ["cat", "label"], _SHOPPING), (herbs, ["label"], _HERBS)):
        for _, group in table.groupby(kinds):
            new = (
                text for text in babble(group["text"].tolist()[:20_000], draw) if split_key(text) not in real
            )
            made += islice(new, count * len(group) // len(table))
    draw.shuffle(made)
    return made


def sentences(draw: random.Random) -> list[str]:
    rows = []
    for frame, one in product(_FRAMES, _TOPICS):
        other = draw.choice([topic for topic in _TOPICS if topic != one])
        rows += [f"{frame.format(a=one, b=other)}\t{target}" for target in (one, other)]
    return draw.sample(rows, _SENTENCES)


if __name__ == "__main__":
    lots = random.Random(0)
    for name, lines in {"sentences": sentences(lots), "reviews": reviews(Path(sys.argv[1]), lots)}.items():
        (REPLAY / f"invented_{name}.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
