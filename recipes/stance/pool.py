"""Unlabelled pairs of sentence and target for a teacher model to label."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from recipes.stance.corpus import Sentence
from recipes.stance.cues import Cue, cues, reverse
from recipes.stance.labelled import Row
from recipes.stance.targets import pick_target, title_topic

_CLAUSES = re.compile("[，。；：,;]")
_AGAINST = re.compile(
    "禁|不得|不予|不再|限制|严控|压减|淘汰|取消|打击|整治|防止|遏制|减少|降低|暂停|放宽|罚款"
)
_REVERSED_SHARE = 0.5


def _interest(sentence: Sentence) -> float:
    """A sentence's weight in the draw. Most of the corpus is procedure, which teaches little."""
    weight = 4.0 if _AGAINST.search(sentence.text) else 2.0 if any(cues(sentence.text)) else 1.0
    return weight / 5 if sentence.document.kind == "司法解释" else weight


def draw(sentences: Sequence[Sentence], count: int, rng: random.Random) -> list[Sentence]:
    """A weighted sample without repeats, in the corpus's order, in which neighbours share a subject."""
    keys = [rng.expovariate(_interest(sentence)) for sentence in sentences]
    kept = sorted(range(len(sentences)), key=keys.__getitem__)[:count]
    return [sentences[index] for index in sorted(kept)]


def _own_targets(text: str, found: list[Cue], rng: random.Random) -> list[str]:
    """The first is from the scope of the first cue, if that has any."""
    clauses = [clause for clause in _CLAUSES.split(text) if len(clause) > 2] or [text]
    places = [text[cue.end : cue.scope_end] for cue in found[:2]]
    places += rng.choices(clauses, weights=[len(clause) for clause in clauses], k=5 - len(places))
    return list(dict.fromkeys(target for place in places if (target := pick_target(place, rng))))[:3]


def _related(text: str, by_opening: dict[str, list[str]], rng: random.Random) -> str | None:
    """A real target made of the sentence's characters: a quotation, a condensation or a near miss."""
    characters = set(text)
    related = [
        target
        for start in range(len(text) - 1)
        for target in by_opening.get(text[start : start + 2], ())
        if len(target) > 2 and characters.issuperset(target)
    ]
    return rng.choice(related) if related else None


def pool_rows(sentences: Sequence[Sentence], known: Sequence[str], rng: random.Random) -> Iterator[Row]:
    """Each sentence with its targets, then perhaps a reversed copy. `known` are labelled targets."""
    by_opening = defaultdict(list)
    for target in known:
        by_opening[target[:2]].append(target)
    nearby: list[str] = []
    for sentence in sentences:
        found = list(cues(sentence.text))
        rng.shuffle(found)
        own = _own_targets(sentence.text, found, rng)
        sources = dict.fromkeys(own, "pool-own")
        if rng.random() < 0.6 and (related := _related(sentence.text, by_opening, rng)):
            sources.setdefault(related, "pool-related")
        topic, chance = title_topic(sentence.document.title), rng.random()
        if topic and (topic in sentence.text or chance < 0.08):
            sources.setdefault(topic, "pool-title")
        if chance > 0.8:
            sources.setdefault(rng.choice(known), "pool-unrelated")
        elif chance > 0.65 and nearby:
            sources.setdefault(rng.choice(nearby), "pool-nearby")
        nearby = (nearby + own)[-30:]
        texts = {sentence.text: ""}
        if found and rng.random() < _REVERSED_SHARE / (4 if found[0].kind.name in ("must", "fight") else 1):
            texts[reverse(sentence.text, found[0], rng)] = "-reversed"
        for text, suffix in texts.items():
            for target, source in sources.items():
                yield Row(text, target, None, "train", source + suffix)
