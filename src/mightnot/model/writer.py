"""Writing sentences from latents, on either runtime."""

from typing import Literal

import numpy as np

from mightnot.arrays import Floats, Ids
from mightnot.model.search import beam_search, drawn, likeliest, sureness, unroll
from mightnot.runtime.base import NextLogits, Runtime
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import DecoderConfig
from mightnot.text.vocabulary import Vocabulary

Method = Literal["greedy", "sample", "beam"]
HYPOTHESES_PER_BATCH = 256


class Writer:
    def __init__(self, runtime: Runtime, config: DecoderConfig, assets: Assets) -> None:
        self._runtime, self._vocabulary, self.max_length = runtime, Vocabulary(assets.vocabulary), config.max_length

    def is_too_long(self, text: str) -> bool:
        return len(self._vocabulary.ids(text)[:-1]) > self.max_length

    def cannot_spell(self, text: str) -> bool:
        return self._vocabulary.cannot_spell(text)

    def write(self, z: Floats, method: Method = "greedy", seed: int = 0, beam_size: int = 1) -> list[list[str]]:
        """The sentences for each row of latents, the likeliest first. Only a beam finds more than one."""
        choose = drawn(seed) if method == "sample" else likeliest
        size = max(1, HYPOTHESES_PER_BATCH // beam_size) if method == "beam" else HYPOTHESES_PER_BATCH
        found: list[list[list[int]]] = []
        for chunk in (z[at : at + size] for at in range(0, len(z), size)):
            search = (self._next_logits(chunk), len(chunk), self.max_length)
            found += beam_search(*search, beam_size) if method == "beam" else [[ids] for ids in unroll(*search, choose)]
        return [[self._vocabulary.text(ids) for ids in hypotheses] for hypotheses in found]

    def surest(self, z: Floats, candidates: int) -> Floats:
        """Of each run of so many rows, the one that the decoder is surest of."""
        chunks = (z[at : at + HYPOTHESES_PER_BATCH] for at in range(0, len(z), HYPOTHESES_PER_BATCH))
        scores = [score for one in chunks for score in sureness(self._next_logits(one), len(one), self.max_length)]
        return z[np.reshape(scores, (-1, candidates)).argmax(1) + np.arange(0, len(z), candidates)]

    def _next_logits(self, z: Floats) -> NextLogits:
        advance = self._runtime.next_logits(z)

        def allowed(tokens: Ids, parents: Ids) -> Floats:
            logits = advance(tokens, parents)
            logits[:, self._vocabulary.never_written] = -np.inf
            return logits

        return allowed
