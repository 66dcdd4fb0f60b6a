"""General sentences for a fine-tuning run, so that the model keeps the English that the user's rows never use."""

import random
from dataclasses import replace
from importlib import resources

import numpy as np

from mightnot.corpus.labelled import written_rows
from mightnot.corpus.labelled.rewrites import COMPOSED, judged_rewrites
from mightnot.corpus.labelled.rewrites.lessons import move_of
from mightnot.corpus.written.templates import fill, write_rows
from mightnot.editing.steering import KNOTS
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.moves import Lesson, Move
from mightnot.schema.rows import Row
from mightnot.text.words import split_words

SOURCE = "rehearsal"
# The shipped model's own templates leave out most hedges of reviews and papers, which rehearsal.txt adds.
DRAWS_PER_TEMPLATE = 150
GRADED_SHARE, AIMED_SHARE = 0.3, 0.15


class Rehearsal:
    """Its rows have no labels: the anchor holds them to the starting model's reading."""

    def __init__(self, seed: int, has_word_labels: bool = False) -> None:
        rng = random.Random(seed)
        templates = resources.files(__package__).joinpath("rehearsal.txt").read_text("utf-8").splitlines()
        self.texts = [fill(template, {}, rng) for template in templates for _ in range(DRAWS_PER_TEMPLATE)]
        self.texts += [row.text for row in write_rows(seed)]
        if has_word_labels:
            # Templates seldom mix statuses in one sentence, or hold a list or a form.
            self.texts += [row.text for row in written_rows()]

    def rows(self, count: int, rng: np.random.Generator) -> list[Row]:
        return [Row(f"{SOURCE}-{at}", self.texts[at], {}, SOURCE, False) for at in rng.choice(len(self.texts), count)]


class MoveRehearsal:
    """Moves and outputs for the rewriter. They need no tags: the anchor holds it to the starting one's answers."""

    def __init__(self) -> None:
        self.rewrites = list(judged_rewrites(["written", COMPOSED]))

    def rows(self, count: int, rng: np.random.Generator) -> list[Row]:
        rows = []
        for at in rng.choice(len(self.rewrites), count):
            one = self.rewrites[at]
            outputs = tuple(filter(None, (one.output, one.target)))
            lesson = Lesson(_varied(move_of(one), one.text, rng), good=outputs)
            rows.append(Row(f"{SOURCE}-{at}", one.text, {}, SOURCE, False, lessons=(lesson,)))
        return rows


def _varied(move: Move, text: str, rng: np.random.Generator) -> Move:
    """Few judged moves have a certainty or an aim, and those must be kept too."""
    if move.factor == UNCERTAINTY.name and rng.random() < GRADED_SHARE:
        move = replace(move, target=rng.uniform(KNOTS[1] / 2, KNOTS[-1]) * move.adds, graded=move.adds)
    if move.at is None and rng.random() < AIMED_SHARE:
        move = replace(move, at=int(rng.integers(len(split_words(text)))))
    return move
