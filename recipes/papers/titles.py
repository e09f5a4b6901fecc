"""Makes the target-fusion paper's kind of data: the target from the title, and one label a document."""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from recipes.stance.corpus import read_corpus

SENTENCES_A_CLASS = 1000
_SPLITS = ("train", "train", "train", "dev", "test")
_ISSUER = re.compile(r"^(?:.*关于|中华人民共和国|.{2,9}?(?:省|市|自治区|自治州|自治县|经济特区))")
_FORM = r"的?(?:管理|综合治理|工作)?(?:若干|暂行)?(?:条例|法|办法|规定|决定)"
_TARGET = r"([一-鿿]{2,12}?)"
_NO_ENTITY = re.compile("^与|的|(?:和|措施|管理|行政)$")  # what is left of a title in two parts
_TITLES = {
    "oppose": (
        f"(?:预防和制止|防范和处置|禁止|严禁|反|防治|惩治|制止|查处|控制|预防){_TARGET}",
        f"{_TARGET}(?:防治|查处|取缔)",
    ),
    "support": (f"(?:促进|鼓励|推进|保护|保障){_TARGET}", f"{_TARGET}(?:促进|保护|推广)"),
}


def title_stance(title: str) -> tuple[str, str] | None:
    """The target and the label: 山东省反家庭暴力条例 opposes 家庭暴力."""
    subject = _ISSUER.sub("", title)
    for label, patterns in _TITLES.items():
        for pattern in patterns:
            if (match := re.fullmatch(pattern + _FORM, subject)) and not _NO_ENTITY.search(match[1]):
                return match[1], label
    return None


def title_rows(data: Path) -> list[dict[str, str]]:
    """Balanced classes with equally many targets, split 3:1:1 by sentence and, again, by target."""
    corpus, chance = read_corpus(data), random.Random(0)
    stances = {key: found for key, each in corpus.documents.items() if (found := title_stance(each.title))}
    sentences = defaultdict(list)
    for sentence in corpus._replace(documents={key: corpus.documents[key] for key in stances}).sentences():
        sentences[stances[sentence.document.id]].append(sentence.text)
    targets = {label: [target for target, its in sentences if its == label] for label in _TITLES}
    count = min(map(len, targets.values()))
    rows = []
    for label, names in targets.items():
        sides = {target: _SPLITS[place % 5] for place, target in enumerate(chance.sample(names, count))}
        pool = [(text, target) for target in sides for text in sentences[target, label][:100]]
        rows += [
            {
                "text": text,
                "target": target,
                "label": label,
                "by_sentence": _SPLITS[place % 5],
                "by_target": sides[target],
            }
            for place, (text, target) in enumerate(chance.sample(pool, SENTENCES_A_CLASS))
        ]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--to", type=Path, required=True, help="the file to write")
    options = parser.parse_args()
    write_titles(options.data, options.to)


def write_titles(data: Path, file: Path) -> None:
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in title_rows(data)]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
