"""Words about food safety. They are looked for in every review, whatever a model makes of it."""

import re
from typing import NamedTuple

from engine.errors import Message
from engine.negation import asserted, denied_after
from engine.text import normalise


class Hazard(NamedTuple):
    name: Message
    words: re.Pattern[str]


HAZARDS = {
    key: Hazard(Message(en, zh), re.compile(words))
    for key, en, zh, words in (
        (
            "illness",
            "Illness",
            "食用后不适",
            "拉肚子?|闹肚子|拉稀|腹泻|腹痛|呕吐|上吐下泻|中毒|肠胃炎|(?:肚子|胃)(?:就|很|有点|一直)?[疼痛]"
            "|[吃喝][了完后].{0,4}(?:过敏|头晕|[进去上]了?医院|急诊)",
        ),
        (
            "mould",
            "Mould",
            "发霉",
            "发霉|霉[变味斑点菌烂了]|[长生]霉|长[了满]?[白绿黑]?毛(?![衣绒巾])|黄曲霉",
        ),
        ("spoiled", "Spoiled", "腐烂变质", "变质|腐烂|馊[了味的]|发臭|臭了|哈喇|[胀涨]袋"),
        ("insects", "Insects", "有虫", "虫[子卵蛀眼屎洞]|[有生长活死小肉飞条只]虫(?!草)|蛆|蟑螂|苍蝇|老鼠"),
        (
            "foreign_matter",
            "Foreign objects",
            "异物",
            "异物|(?:有|根|[吃喝泡]出|发现)了?头发(?![屑很都也变])|头发丝|玻璃[渣碴片]|铁[丝钉屑]|钢丝|塑料[片丝绳]|烟头|石子|(?:有|出|个)指甲(?![盖大])",
        ),
        (
            "expired",
            "Expired or unlabelled",
            "过期或三无",
            "(?<![不超])过期|过了?保质期|三无|(?:没有?|无)生产日期|改日期",
        ),
        (
            "chemicals",
            "Chemicals",
            "化学残留",
            "硫[磺黄]|二氧化硫|农药|农残|重金属|超标|(?<![黑])色素(?!沉)|化学味|药水味",
        ),
    )
}
_ANY = re.compile("|".join(hazard.words.pattern for hazard in HAZARDS.values()))


def find_hazards(text: str) -> dict[str, tuple[int, int]]:
    """The hazards that the text asserts, each with the offsets of its first words."""
    text = normalise(text)
    if not _ANY.search(text):
        return {}
    matches = {key: asserted(hazard.words, text) for key, hazard in HAZARDS.items()}
    return {
        key: match.span() for key, match in matches.items() if match and not denied_after(text, match.end())
    }
