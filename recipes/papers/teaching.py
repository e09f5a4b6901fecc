"""More to learn from, out of the training split alone: its clauses joined anew, and labelled by a teacher.

A network with one vector a word overfits a few thousand reviews sooner than n-grams under an SVM do. The new
texts show it what those n-grams have learned.
"""

import random
import re
from collections.abc import Sequence

from engine.classifier import Example
from engine.networks.base import Schedule
from engine.text import is_chinese
from engine.training import train
from recipes.making import labelled_by

_CLAUSE = re.compile(r"[^，。！？；,!?;~ ]{1,40}[，。！？；,!?;~ ]*")
_MOST_CLAUSES = 3
_TEACHER = Schedule(epochs=1, batch_size=64, learning_rate=3e-3, weight_decay=0.05)


def spliced(taught: Sequence[Example], dev: Sequence[Example], count: int) -> list[Example]:
    """Each new text has a run of clauses from one review, or from each of two."""
    chance = random.Random(0)
    reviews = [clauses for each in taught if (clauses := _CLAUSE.findall(each.text))]

    def stretch() -> str:
        clauses = chance.choice(reviews)
        start = chance.randrange(len(clauses))
        return "".join(clauses[start : start + chance.randint(1, _MOST_CLAUSES)])

    drawn = ["".join(stretch() for _ in range(chance.randint(1, 2))) for _ in range(count)]
    texts = [text for text, readable in zip(drawn, is_chinese(drawn), strict=True) if readable]
    return labelled_by(train("default", taught, dev, schedule=_TEACHER), texts)
