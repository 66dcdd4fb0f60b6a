"""Rewriting as the paper does: set a latent to its target class's mean, and decode."""

from collections.abc import Sequence

import numpy as np

from mightnot.model.reader import Reader, Statement
from mightnot.model.rewriting import Outcome, Targets, reaches
from mightnot.model.writer import Writer
from mightnot.text.reading import as_read
from mightnot.text.tokens import paper_tokens

BEAM_SIZE = 8


class Regenerator:
    def __init__(self, reader: Reader, writer: Writer) -> None:
        self.reader, self.writer = reader, writer

    def rewrite(self, statements: Sequence[Statement], targets: Targets, wanted: int) -> list[Outcome]:
        if not statements:
            return []
        z = np.stack([statement.mean for statement in statements])
        for name, index in targets.items():
            differs = np.array([statement.classes[name] != index for statement in statements])
            z[differs, self.reader.columns[name]] = self.reader.class_means[name][index]
        beams = self.writer.write(z, "beam", 0, max(BEAM_SIZE, 2 * wanted))
        read = iter(self.reader.read([text for beam in beams for text in beam]))
        return [
            self._choose(statement, [next(read) for _ in beam], targets, wanted)
            for statement, beam in zip(statements, beams, strict=True)
        ]

    def _choose(self, statement: Statement, candidates: list[Statement], targets: Targets, wanted: int) -> Outcome:
        text, limit = as_read(statement.words), self.writer.max_length
        if not any(token[0] not in ".!?" for token in paper_tokens(text)):
            return Outcome(reason="the text has no words")
        if self.writer.is_too_long(text):
            return Outcome(reason=f"the sentence is longer than the {limit} tokens that this model writes")
        if self.writer.cannot_spell(text):
            return Outcome(reason="the sentence has characters that this model cannot read or write")
        goal = {**statement.classes, **targets}
        wordings = [candidate.text for candidate in candidates if candidate.text and reaches(candidate, goal)]
        if not wordings:
            return Outcome(reason="none of the sentences decoded is in the state asked for")
        return Outcome(wordings[:wanted])
