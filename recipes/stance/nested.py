"""Invented sentences in which one target holds another, and the two stances differ: 拐卖 and 拐卖受害者.

Real documents have few, and a model that has seen none gives both targets the inner one's stance.
"""

import random
from collections.abc import Iterator

from recipes.stance.labelled import Row

_HARMS = """电信诈骗 拐卖 校园欺凌 性骚扰 网络暴力 虐待 职业病 交通事故 非法集资 传销 就业歧视 欠薪 环境污染
医疗事故 食品安全事故 地质灾害 强迫劳动 暴力犯罪 艾滋病 侵权 洪涝灾害 工伤事故 遗弃 贩毒 消费欺诈""".split()
_GOODS = "湿地 文物 耕地 野生动物 古树名木 知识产权 饮用水源 电力设施 个人信息 烈士纪念设施 森林资源".split()
_AGAINST = "打击 严厉打击 依法惩治 禁止 预防和制止 遏制 反对 严禁 防范 整治 杜绝 坚决查处 预防 防止".split()
_FOR = "救助 保护 帮助 援助 关爱 帮扶 依法保护 及时救助 妥善安置 支持 保障 优先照顾".split()
_SUFFERERS = "受害人 受害者 被害人 受害群众 受害儿童 受害妇女 举报人 受害家庭 幸存者 证人".split()
_WRONGS = "破坏者 犯罪 违法行为 非法交易 黑市 走私 盗窃案件 侵占行为".split()
_SUBJECTS = ("", "", "", "国家", "各级人民政府应当", "有关部门应当", "要")
_JOINS = ("，", "，", "，", "；", "，同时", "，并")


def nested_rows(count: int, rng: random.Random) -> Iterator[Row]:
    """Both targets of `count` sentences."""
    for _ in range(count):
        if rng.random() < 0.7:
            harm = rng.choice(_HARMS)
            opposed, supported = harm, harm + rng.choice(("", "", "的")) + rng.choice(_SUFFERERS)
        else:
            supported = rng.choice(_GOODS)
            opposed = supported + rng.choice(_WRONGS)
        clauses = rng.sample([rng.choice(_AGAINST) + opposed, rng.choice(_FOR) + supported], 2)
        text = rng.choice(_SUBJECTS) + rng.choice(_JOINS).join(clauses) + rng.choice(("。", ""))
        yield Row(text, opposed, "oppose", "train", "nested")
        yield Row(text, supported, "support", "train", "nested")
