"""General sentences for a fine-tuning run, so that the model keeps the English that the user's rows never use."""

import random
from importlib import resources

import numpy as np

from mightnot.corpus.labelled import written_rows
from mightnot.corpus.written.templates import fill, write_rows
from mightnot.schema.rows import Row

SOURCE = "rehearsal"
# The shipped model's own templates leave out most hedges of reviews and papers, which rehearsal.txt adds.
DRAWS_PER_TEMPLATE = 150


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
