"""Finds the territory that a title, an issuer or a person names."""

import re
from functools import cache
from pathlib import Path

from engine.policy.documents import Territory

NATIONWIDE = "全国"

_PEOPLES = "(?:朝鲜|土家|布依|哈尼|傈僳|蒙古|[藏彝苗壮傣白回])族|蒙古自|柯尔克孜|哈萨克|维吾尔"
_SUFFIX = re.compile(rf"(?<=..)(?:(?:{_PEOPLES}).*|自治区|地区|[省市盟])$")
_NO_PLACE = "(?!关于|中华|全国|国家|国务院|各|乡镇|区县|县乡|[城市]区|城[市镇乡])"
_OFFICE = r"(?=人民|政府|人大|\w{2,10}?(?:局|委员会|办公室)(?:关于|$))"
# Names that the gazetteer lacks. 市 and 区 also end common words, such as 城市, 上市, 社区 and 保护区.
_CITY = "(?<![城上都超夜集的])市(?![场民容政])"
_AREA = "(?<![社景园城郊地小矿林库灌港护发胜验行务])区(?!域)"
_LETTER = r"[^\W关省市县]"
_BEFORE_OFFICE = re.compile(
    rf"{_NO_PLACE}({_LETTER}{{1,12}}?自治[县旗州]|{_LETTER}{{1,5}}?[省市县区旗镇乡]{_OFFICE})"
)
_IN_TITLE = re.compile(rf"{_NO_PLACE}({_LETTER}{{1,3}}?(?:[省县]|{_CITY}))")
# A county makes no 条例, so in 鹤壁市浚县古城保护条例 it is the subject and not the territory.
_DISTRICT = re.compile(rf"{_NO_PLACE}({_LETTER}{{1,2}}(?:县|{_CITY}|{_AREA}))(?!.*条例)")


@cache
def _gazetteer() -> dict[str, Territory]:
    places: dict[str, Territory] = {}
    for line in Path(__file__).with_name("places.txt").read_text(encoding="utf-8").splitlines()[1:]:
        province, *cities = line.split()
        places[province] = (province,)
        for city in cities:
            places[city] = (province, city)
            if city.endswith("自治州"):
                places[_SUFFIX.sub("", city) + "州"] = (province, city)
    return places


@cache
def _short_names() -> dict[str, Territory]:
    # The deeper place comes first, so that the province keeps 吉林 and 海南.
    deepest_first = sorted(_gazetteer().values(), key=len, reverse=True)
    return {_SUFFIX.sub("", place[-1]): place for place in deepest_first}


def known_territories() -> list[Territory]:
    return list(dict.fromkeys(_gazetteer().values()))


def is_placed(territory: Territory) -> bool:
    """Whether all the levels above it are known: a county's name alone does not tell its province."""
    return not territory or territory[0].endswith("省") or territory[0] in _gazetteer()


def territory_at_start(text: str) -> Territory:
    """The place that opens `text`, with the places above it: 杭州市西湖区人民政府 lies in 浙江省."""
    rest = re.sub(r"^中共|[\s《]", "", text)
    found: Territory = ()
    while name := next((rest[:size] for size in range(13, 2, -1) if rest[:size] in _gazetteer()), ""):
        found, rest = _gazetteer()[name], rest[len(name) :]
    while unlisted := _BEFORE_OFFICE.match(rest) or (_DISTRICT if found else _IN_TITLE).match(rest):
        found, rest = (*found, unlisted[1]), rest[unlisted.end() :]
    return found


def territory_by_short_name(title: str) -> Territory:
    """For 深圳经济特区… and 中国（上海）…. Alone it proves nothing, since 白银 and 日照 are cities too."""
    rest = re.sub(r"^中国[（(]", "", title)
    return next((place for name, place in _short_names().items() if rest.startswith(name)), ())


def parse_territory(text: str) -> Territory:
    """Reads what a person typed: 全国, 杭州, 浙江省杭州市西湖区, or levels set apart by spaces or slashes."""
    found: Territory = ()
    for name in re.findall(r"[^\s/／>·,，]+", text):
        if name in (NATIONWIDE, "中国", "国家", "中央"):
            continue
        named = _short_names().get(name) or territory_at_start(name + "人民政府") or (name,)
        found = named if named[: len(found)] == found else (*found, *named)
    return found


def territory_name(territory: Territory) -> str:
    return " ".join(territory) or NATIONWIDE
