"""Reading each word's latents and labels, and from them each cue's kind and scope."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from mightnot.arrays import Floats, best_reach, softmax
from mightnot.model.reader import Reader, Statement, cue_of, in_passes
from mightnot.runtime.base import WordReading
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.recipe import WordsConfig
from mightnot.schema.rows import Cue, Offsets
from mightnot.schema.word_labels import CERTAINTY, CUE, HEDGE_KINDS, KIND, OUTSIDE, PLAIN, SCOPE
from mightnot.text.units import Units
from mightnot.text.words import Word

# Chosen on dev: hedges are missed more often than invented, and scopes end too early more often than too late.
HEDGE_FROM, OUTSIDE_FROM = 0.3, 0.6


@dataclass(frozen=True, slots=True)
class Passage:
    """A run of words as it was read. `anchors` holds the word that each row of `reading.anchored` is about."""

    statement: Statement
    units: Units
    anchors: list[int]
    reading: WordReading


class WordReader:
    def __init__(self, reader: Reader, config: WordsConfig) -> None:
        self.reader, self.labels = reader, config.labels
        self.columns, self.anchored_columns = config.columns(anchored=False), config.columns(anchored=True)
        scope, certainty = self.labels.get(SCOPE), self.labels.get(CERTAINTY)
        self.has_scopes = bool(scope and scope.anchored and OUTSIDE in scope.classes)
        self.has_kinds = KIND in self.columns
        is_graded = certainty and CERTAINTY in self.columns and all(type(one) is int for one in certainty.classes)
        self._grades = np.array(certainty.classes, np.float32) / PLAIN if certainty and is_graded else None
        self.has_certainty = self._grades is not None

    def read(self, windows: Sequence[tuple[str, list[Word]]]) -> Iterator[Passage]:
        """Each window is a text, and the words of it to read."""
        for chunk in in_passes(windows):
            yield from self.label(self.reader.read_windows(chunk))

    def label(self, statements: Sequence[Statement]) -> list[Passage]:
        """Each statement has kept its units' states."""
        anchors = [self._cue_words(statement) if self.anchored_columns else [] for statement in statements]
        units = [Units(statement.words) for statement in statements]
        places = [[one.of_words[word] for word in words] for one, words in zip(units, anchors, strict=True)]
        states = [one.unit_states for one in statements if one.unit_states is not None]
        readings = self.reader.runtime.label_words(states, places) if states else []
        return list(map(Passage, statements, units, anchors, readings))

    def _cue_words(self, statement: Statement) -> list[int]:
        return sorted({word for name in statement.classes for word in self.reader.cue_words(statement, name)})

    def logits(self, passage: Passage, label: str, units: Sequence[int]) -> Floats:
        return passage.reading.logits[units, self.columns[label]]

    def certainty(self, passage: Passage) -> float | None:
        if self._grades is None:
            return None
        return float(softmax(self.logits(passage, CERTAINTY, passage.units.of_words).mean(0)) @ self._grades)

    def cues(self, passage: Passage) -> list[Cue]:
        factors = [name for name, index in passage.statement.classes.items() if index]
        found = [cue for name in factors for cue in self._cues_of(passage, name)]
        return sorted(found, key=lambda cue: cue.start)

    def _cues_of(self, passage: Passage, factor: str) -> Iterator[Cue]:
        statement = passage.statement
        words = self.reader.cue_words(statement, factor)
        kinds = {word: self._kind(passage, factor, [word]) for word in words}
        # "would probably" is two cues, and "might possibly" one.
        neighbours = groupby(enumerate(words), lambda at: (at[1] - at[0], kinds[at[1]] in HEDGE_KINDS))
        runs = [[word for _, word in run] for _, run in neighbours]
        while runs:
            first = runs.pop(0)
            kind = self._kind(passage, factor, first) if len(first) > 1 else kinds[first[0]]
            parts, scope = [first], []
            if self.has_scopes:
                classes, logits = self.labels[SCOPE].classes, self._anchored(passage, SCOPE, first[-1])
                parts += [run for run in runs if classes[logits[run[0]].argmax()] == CUE]
                runs = [run for run in runs if run not in parts]
                scope = [_extent(softmax(logits)[:, classes.index(OUTSIDE)].tolist(), first[0], parts[-1][-1])]
            cues = [cue_of(statement, factor, run[0], run[-1]) for run in parts]
            places = [(cue.start, cue.end) for cue in cues]
            governed = [span for a, b in scope for span in _around(statement.words[a:b], places)]
            yield Cue(factor, *places[0], cues[0].text, kind, governed, places)

    def _anchored(self, passage: Passage, label: str, anchor: int) -> Floats:
        return passage.reading.anchored[
            passage.anchors.index(anchor), passage.units.of_words, self.anchored_columns[label]
        ]

    def _kind(self, passage: Passage, factor: str, words: list[int]) -> str | None:
        if not self.has_kinds or factor != UNCERTAINTY.name:
            return factor if factor == NEGATION.name else None
        logits = self.logits(passage, KIND, [passage.units.of_words[word] for word in words])
        shares = dict(zip(map(str, self.labels[KIND].classes), softmax(logits.mean(0)).tolist(), strict=True))
        # Doubt between two kinds of hedge is no doubt that it is one.
        is_hedge = sum(shares.get(kind, 0) for kind in HEDGE_KINDS) > HEDGE_FROM
        return max(shares, key=lambda kind: ((kind in HEDGE_KINDS) == is_hedge, shares[kind]))


def _extent(outside: list[float], first: int, last: int) -> tuple[int, int]:
    """The unbroken run of words around a cue that has the most words right, given each one's chance to be outside."""

    def reach(side: list[float], limit: float) -> int:
        return best_reach(limit - chance for chance in side)

    return first - reach(outside[:first][::-1], 0.5), last + 1 + reach(outside[last + 1 :], OUTSIDE_FROM)


def _around(words: Sequence[Word], parts: list[Offsets]) -> Iterator[Offsets]:
    """The stretches of words before, between and after a cue's parts, with no punctuation at their ends."""
    edges = [(0, 0), *parts, (words[-1].end, 0)]
    for (_, start), (end, _) in pairwise(edges):
        inside = [
            word for word in words if start <= word.start and word.end <= end and any(map(str.isalnum, word.text))
        ]
        if inside:
            yield inside[0].start, inside[-1].end
