"""How far people agree beyond what chance would give. A figure is None where it is undefined."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


def cohen_kappa(one: Sequence[Hashable], other: Sequence[Hashable]) -> float | None:
    """Two people's answers to the same items (Cohen, 1960)."""
    size, counts, other_counts = len(one), Counter(one), Counter(other)
    by_chance = sum(count * other_counts[answer] for answer, count in counts.items())
    if by_chance == size**2:
        return None
    agreed = sum(mine == theirs for mine, theirs in zip(one, other, strict=True))
    return (agreed * size - by_chance) / (size**2 - by_chance)


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """Nominal alpha (Krippendorff, 2011). A unit is all the answers given to one item."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for answers in units:
        if len(answers) > 1:
            totals.update(answers)
            observed += _unlike_pairs(Counter(answers)) / (len(answers) - 1)
    expected = _unlike_pairs(totals)
    return 1 - observed * (totals.total() - 1) / expected if expected else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
