"""Why a model gave its verdict: where it looked, and what each word did."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from engine.classifier import Classifier, Floats, as_score
from engine.text import Token, is_chinese, passages, words

# A word is weighed within a passage of this many characters, so the work grows with the text's length
# and not with its square. A stance needs more, since its target may stand far from the word that decides it.
_CONTEXT = {"sentiment": 64, "stance": 128}
_SIDES = {"support": 1, "oppose": -1}
_WORDS_FOR_A_CUE, _WEIGHED_AGAIN = 15, 12


class Span(NamedTuple):
    """A word. Attention sums to 1 over a text. A contribution is how far the score falls without it."""

    start: int
    end: int
    attention: float
    contribution: float


@dataclass(frozen=True)
class AttentionMap:
    """One head or channel over one passage. weights: (1, tokens) when pooling, else (tokens, tokens)."""

    name: str
    offsets: tuple[tuple[int, int], ...]
    weights: Floats


@dataclass(frozen=True)
class Explanation:
    label: str
    confidence: float
    score: float
    probabilities: dict[str, float]
    spans: tuple[Span, ...]
    maps: tuple[AttentionMap, ...]

    @property
    def highlights(self) -> tuple[Span, ...]:
        """The spans as people see them. For support or oppose, only words that back the verdict have weight.

        The cues against it mostly belong to the sentence's other targets, and would hide the reason.
        """
        side = _SIDES.get(self.label, 0)
        return tuple(
            span._replace(contribution=0.0) if side * span.contribution < 0 else span for span in self.spans
        )


def explain(model: Classifier, text: str, target: str | None = None) -> Explanation:
    verdict = model.predict([text], _repeat(target, 1))
    tokens = words(text)
    maps = attention_maps(model, text, target)
    attention = _attention_by_word(maps, tokens, len(text))
    falls = _falls(model, text, target, tokens) if is_chinese([text])[0] else np.zeros(len(tokens))
    if side := _SIDES.get(verdict.labels[0]):
        falls = _with_spare_cues(model, text, target, tokens, falls, attention, side)
    # In the score, and not in log-odds: there a word that only adds to a certainty would weigh as much as
    # one without which the verdict turns.
    contributions = verdict.score - as_score(verdict.log_odds - falls)
    return Explanation(
        label=verdict.labels[0],
        confidence=float(verdict.confidence[0]),
        score=float(verdict.score[0]),
        probabilities=dict(zip(verdict.classes, verdict.probabilities[0].tolist(), strict=True)),
        spans=tuple(
            Span(token.start, token.end, float(looked), float(pushed))
            for token, looked, pushed in zip(tokens, attention, contributions, strict=True)
        ),
        maps=maps,
    )


def attention_maps(model: Classifier, text: str, target: str | None) -> tuple[AttentionMap, ...]:
    network, maps = model.network, []
    for start, end in passages(text, network.window):
        inputs = network.encode([text[start:end]], _repeat(target, 1))
        _, _, output = next(network.run(inputs, explain=True))
        for name, channel, weights in output.attention:
            tokens = network.vocabularies[channel].tokens(text[start:end])
            if tokens:
                kept = np.atleast_2d(weights[0].double().cpu().numpy())[: len(tokens), : len(tokens)]
                offsets = tuple((start + token.start, start + token.end) for token in tokens)
                maps.append(AttentionMap(name, offsets, kept / kept.sum(axis=1, keepdims=True).clip(1e-30)))
    return tuple(maps)


def _repeat(target: str | None, times: int) -> list[str] | None:
    return None if target is None else [target] * times


def _attention_by_word(maps: Sequence[AttentionMap], tokens: Sequence[Token], length: int) -> Floats:
    by_character = np.zeros(length)
    for each in maps:
        covered = each.offsets[-1][1] - each.offsets[0][0]
        for (start, end), weight in zip(each.offsets, each.weights.mean(axis=0), strict=True):
            by_character[start:end] += covered * weight / (end - start)
    by_word = np.array([by_character[token.start : token.end].sum() for token in tokens])
    return by_word / (by_word.sum() or 1)


def _falls(model: Classifier, text: str, target: str | None, tokens: Sequence[Token]) -> Floats:
    """How far the log-odds fall when each word is deleted. A passage counts by its share of the text."""
    pieces = passages(text, _CONTEXT[model.card.task])
    owners = np.searchsorted([end for _, end in pieces], [token.start for token in tokens], side="right")
    variants = [text[start:end] for start, end in pieces] + [
        text[pieces[owner][0] : token.start] + text[token.end : pieces[owner][1]]
        for token, owner in zip(tokens, owners, strict=True)
    ]
    # Else a word would be credited with the change of way that its absence brings about.
    steady = Classifier(model.card, model.network.as_it_reads(text))
    log_odds = steady.read(variants, _repeat(target, len(variants))).log_odds
    shares = np.diff(pieces).ravel() / len(text)
    return shares[owners] * (log_odds[owners] - log_odds[len(pieces) :])


def _with_spare_cues(
    model: Classifier,
    text: str,
    target: str | None,
    tokens: Sequence[Token],
    falls: Floats,
    attention: Floats,
    side: int,
) -> Floats:
    """Weighs likely words again without the strongest cues, and keeps the fall that backs `side` more.

    A rule often says its stance twice (禁止 … 处以罚款), and then the second cue seems to do nothing.
    """
    cues = np.argsort(-side * falls)[: max(1, round(len(tokens) / _WORDS_FOR_A_CUE))]
    likeliest = np.argsort(-attention - np.abs(falls) / (np.abs(falls).sum() or 1))
    again = likeliest[~np.isin(likeliest, cues)][:_WEIGHED_AGAIN]
    if not len(again):
        return falls
    kept = np.ones(len(text), dtype=bool)
    for cue in cues:
        kept[tokens[cue].start : tokens[cue].end] = False
    places = np.append(0, kept.cumsum())
    moved = [
        tokens[each]._replace(start=places[tokens[each].start], end=places[tokens[each].end])
        for each in again
    ]
    falls = falls.copy()
    later = _falls(model, "".join(compress(text, kept)), target, moved)
    falls[again] = side * np.maximum(side * falls[again], side * later)
    return falls
