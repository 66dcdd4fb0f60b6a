"""Reading statements of any length into latents, class probabilities and cues."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from mightnot.arrays import Floats, softmax
from mightnot.runtime.base import PieceStates, Runtime
from mightnot.schema.recipe import side_by_side
from mightnot.schema.rows import Cue
from mightnot.storage.folder import Manifest
from mightnot.text.pieces import MAX_WORDS
from mightnot.text.reading import as_read, read_words
from mightnot.text.sentences import Segment, split_sentences
from mightnot.text.shorthand import Shorthand
from mightnot.text.words import Word

# Each word has states while it is read, so a pass of long windows must be shorter.
STATEMENTS_PER_PASS, WORDS_PER_PASS = 1024, 10_000


def in_passes(windows: Sequence[tuple[str, list[Word]]]) -> Iterator[Sequence[tuple[str, list[Word]]]]:
    first = size = 0
    for end, (_, words) in enumerate(windows, 1):
        size += len(words)
        if size >= WORDS_PER_PASS or end - first == STATEMENTS_PER_PASS or end == len(windows):
            yield windows[first:end]
            first, size = end, 0


@dataclass(frozen=True, slots=True)
class Statement:
    """A text as the encoder read it. `mean` and `std` join all latents; `classes` holds each factor's likeliest.

    `text` is the input's. A word's offsets point into it, and its own text is what the encoder read.
    """

    text: str
    words: list[Word]
    mean: Floats
    std: Floats
    probabilities: dict[str, Floats]
    classes: dict[str, int]
    cue_logits: Floats | None = None
    word_states: Floats | None = None
    unit_states: Floats | None = None
    piece_states: PieceStates | None = None


class Reader:
    def __init__(self, manifest: Manifest, runtime: Runtime, shorthand: Shorthand | None = None) -> None:
        self.runtime, self.shorthand = runtime, shorthand
        self.factors = manifest.recipe.factors
        self.width = sum(manifest.recipe.latent_sizes.values())
        self.columns = side_by_side(manifest.recipe.latent_sizes)
        self._screen_threshold = manifest.recipe.screen.threshold
        self._heads = {
            name: tuple(np.array(part, np.float32) / head.temperature for part in (head.weight, head.bias))
            for name, head in manifest.heads.items()
        }
        self.class_means = {name: np.array(head.class_means, np.float32) for name, head in manifest.heads.items()}

    def split(self, joined: Sequence[Floats] | Floats) -> dict[str, Floats]:
        matrix = np.array(joined, dtype=np.float32).reshape(-1, self.width)
        return {name: matrix[:, columns].copy() for name, columns in self.columns.items()}

    def classify(self, latents: Mapping[str, Floats]) -> dict[str, Floats]:
        probabilities = {}
        for name, (weight, bias) in self._heads.items():
            scores = latents[name] @ weight.T + bias
            probabilities[name] = softmax(np.pad(scores, ((0, 0), (1, 0))) if len(bias) == 1 else scores)
        return probabilities

    def sentence_spans(self, text: str, segment: Segment) -> list[tuple[int, int]]:
        return split_sentences(text, segment, self.shorthand.abbreviations if self.shorthand else frozenset())

    def read(self, texts: Sequence[str], keep_states: bool = False, keep_units: bool = False) -> list[Statement]:
        """Each text as one statement. A long one is read in windows, and then has no word states."""
        words = [read_words(text, self.shorthand) for text in texts]
        windows = [_windows(text, found) for text, found in zip(texts, words, strict=True)]
        flat = [window for parts in windows for window in parts]
        read = (one for chunk in in_passes(flat) for one in self._read(chunk, keep_states, keep_units))
        return [
            next(read) if len(parts) == 1 else self.merge(text, [next(read) for _ in parts], found)
            for text, found, parts in zip(texts, words, windows, strict=True)
        ]

    def screen(self, windows: Sequence[Sequence[Word]]) -> list[dict[str, list[float]] | None]:
        """Each factor's class probabilities where a glance finds nothing, and None where the encoder must read."""
        if not self._screen_threshold:
            return [None] * len(windows)
        chances = (0.5 + 0.5 * np.tanh(self.runtime.screen(windows) / 2)).tolist()
        others = [(factor.name, len(factor.classes) - 1) for factor in self.factors]
        return [
            {name: [1 - chance, *[chance / count] * count] for (name, count), chance in zip(others, row, strict=False)}
            if max(row) < self._screen_threshold
            else None
            for row in chances
        ]

    def read_windows(self, windows: Sequence[tuple[str, list[Word]]], keep_pieces: bool = False) -> list[Statement]:
        """Each window is a text and at most MAX_WORDS words of it. It keeps its units' states, or its pieces'."""
        return self._read(windows, keep_units=not keep_pieces, keep_pieces=keep_pieces) if windows else []

    def _read(
        self,
        windows: Sequence[tuple[str, list[Word]]],
        keep_states: bool = False,
        keep_units: bool = False,
        keep_pieces: bool = False,
    ) -> list[Statement]:
        reading = self.runtime.read([as_read(words) for _, words in windows], [words for _, words in windows])
        probabilities = self.classify(self.split(reading.mean))
        classes = {name: table.argmax(1).tolist() for name, table in probabilities.items()}
        return [
            Statement(
                text,
                words,
                reading.mean[row],
                reading.std[row],
                {name: table[row] for name, table in probabilities.items()},
                {name: column[row] for name, column in classes.items()},
                reading.cue_logits[row] if reading.cue_logits else None,
                reading.word_states[row] if reading.word_states and keep_states else None,
                reading.unit_states[row] if reading.unit_states and keep_units else None,
                reading.piece_states[row] if reading.piece_states and keep_pieces else None,
            )
            for row, (text, words) in enumerate(windows)
        ]

    def merge(self, text: str, parts: Sequence[Statement], words: list[Word] | None = None) -> Statement:
        """Content is the parts' mean by length; a factor comes from the part least likely to be of its first class."""
        if len(parts) == 1:
            return parts[0]
        lengths = [len(part.words) for part in parts]
        mean = np.average([part.mean for part in parts], axis=0, weights=lengths).astype(np.float32)
        std = np.average([part.std for part in parts], axis=0, weights=lengths).astype(np.float32)
        probabilities, classes = {}, {}
        for name in self._heads:
            strongest, columns = min(parts, key=lambda part: part.probabilities[name][0]), self.columns[name]
            mean[columns], std[columns] = strongest.mean[columns], strongest.std[columns]
            probabilities[name], classes[name] = strongest.probabilities[name], strongest.classes[name]
        logits = [part.cue_logits for part in parts if part.cue_logits is not None and words]
        return Statement(
            text, words or [], mean, std, probabilities, classes, np.concatenate(logits) if logits else None
        )

    def cue_words(self, statement: Statement, factor: str) -> list[int]:
        """The words that show a factor. A statement that has the factor has at least its likeliest one."""
        if statement.cue_logits is None or not statement.classes[factor] or not statement.words:
            return []
        logits = statement.cue_logits[:, list(self.columns).index(factor)].tolist()
        return [word for word, logit in enumerate(logits) if logit > 0] or [logits.index(max(logits))]

    def cues(self, statement: Statement) -> list[Cue]:
        found = []
        for factor in self._heads:
            for _, neighbours in groupby(enumerate(self.cue_words(statement, factor)), lambda at: at[1] - at[0]):
                indices = [index for _, index in neighbours]
                found.append(cue_of(statement, factor, indices[0], indices[-1]))
        return sorted(found, key=lambda cue: cue.start)


def cue_of(statement: Statement, factor: str, first: int, last: int) -> Cue:
    """A reader sees "doesn't" and "cannot" as one word, so a cue that starts inside one takes all of it."""
    words = statement.words
    if first and words[first - 1].end == words[first].start and words[first].text[0].isalpha():
        first -= words[first - 1].text.isalpha()
    start, end = words[first].start, words[last].end
    return Cue(factor, start, end, statement.text[start:end], parts=[(start, end)])


def _windows(text: str, words: list[Word]) -> list[tuple[str, list[Word]]]:
    if len(words) <= MAX_WORDS:
        return [(text, words)]
    runs = (words[at : at + MAX_WORDS] for at in range(0, len(words), MAX_WORDS))
    return [(text[run[0].start : run[-1].end], run) for run in runs]
