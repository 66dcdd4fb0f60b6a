"""Rows' lessons as a batch for the rewriter."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch

from mightnot.arrays import Floats
from mightnot.editing.differences import Alignment
from mightnot.editing.steering import judge_steering, steering
from mightnot.editing.tags import KEEP
from mightnot.nn.batch import IGNORED, WHOLE, Batch, LessonTargets, Share, on_device, pack_pieces, pack_words
from mightnot.schema.assets import Assets
from mightnot.schema.moves import Lesson
from mightnot.schema.rows import Row
from mightnot.text.pieces import PieceTokenizer
from mightnot.text.words import Word, split_words

LESSONS_PER_ROW = 2
# An output costs two more passes, and the teacher's tell the judge little.
JUDGED_SHARE_OF_WEAK = 0.2


@dataclass
class _Passes:
    """The sentences that the encoder reads, and the passes of the rewriter over their words."""

    texts: list[str] = field(default_factory=list)
    sentences: list[list[Word]] = field(default_factory=list)
    word_count: int = 0
    words: list[np.ndarray] = field(default_factory=list)
    steering: list[Floats] = field(default_factory=list)
    tags: list[list[int]] = field(default_factory=list)
    answers: list[tuple[int, int]] = field(default_factory=list)

    def read(self, text: str) -> tuple[list[Word], np.ndarray]:
        self.texts.append(text)
        self.sentences.append(words := split_words(text))
        self.word_count += len(words)
        return words, np.arange(self.word_count - len(words), self.word_count)

    def add(self, words: np.ndarray, rows: Floats, tags: list[int] | None, outcome: int, verdict: int) -> None:
        self.words.append(words)
        self.steering.append(rows)
        self.tags.append(tags or [IGNORED] * len(words))
        self.answers.append((outcome, verdict))


class LessonFeaturizer:
    def __init__(self, factors: Sequence[str], assets: Assets, device: torch.device) -> None:
        self.factors, self.device, self.tokenizer = factors, device, PieceTokenizer(assets.tokenizer)
        self._tags = {tag: index for index, tag in enumerate(assets.rewriter_tags)}
        self._outcomes = {reason: index for index, reason in enumerate([None, *assets.rewriter_refusals])}

    def of_rows(self, rows: Sequence[Row], rng: np.random.Generator | None = None, share: Share = WHOLE) -> Batch:
        """With `rng`, a row gives a few of its lessons, and each of those one good and one bad output."""
        passes = _Passes()
        for row in rows[share.of(len(rows))]:
            words, places = passes.read(row.text)
            for lesson in _some(row.lessons, LESSONS_PER_ROW, rng):
                features = steering(lesson.move, self.factors, len(words))
                is_decided = lesson.refusal is not None or lesson.good
                outcome = self._outcomes.get(lesson.refusal, IGNORED) if is_decided else IGNORED
                passes.add(places, features, self._tag_targets(lesson, len(words)), outcome, IGNORED)
                if rng and not row.gold and rng.random() >= JUDGED_SHARE_OF_WEAK:
                    continue
                for verdict, outputs in enumerate((lesson.bad, lesson.good)):
                    for output in _some(outputs, 1, rng):
                        edited, own = passes.read(output)
                        alignment = Alignment(words, edited)
                        features = judge_steering(lesson.move, self.factors, alignment)
                        passes.add(np.concatenate([own, places[alignment.removed]]), features, None, IGNORED, verdict)
        by_word = (np.concatenate(passes.words), np.concatenate(passes.steering), np.concatenate(passes.tags))
        arrays = (*by_word, *np.array(passes.answers).T)
        lanes = pack_words([len(words) for words in passes.words], self.device)
        targets = LessonTargets(lanes, *(on_device(array, self.device) for array in arrays))
        pieces = pack_pieces([self.tokenizer.pieces(words) for words in passes.sentences], self.device)
        return Batch(len(rows), pieces=pieces, texts=passes.texts, share=share, lessons=targets)

    def _tag_targets(self, lesson: Lesson, length: int) -> list[int] | None:
        """A word whose tag is too rare to learn is left out, and the rest of its edit still teaches."""
        if lesson.tags is None:
            return None
        return [self._tags.get(lesson.tags.get(index, KEEP), IGNORED) for index in range(length)]


def _some(items: Sequence, count: int, rng: np.random.Generator | None) -> Sequence:
    return [items[at] for at in rng.permutation(len(items))[:count]] if rng and len(items) > count else items
