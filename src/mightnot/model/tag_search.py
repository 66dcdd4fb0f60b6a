"""From the edit decoder's logits to the likeliest edited texts."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from mightnot.model.reader import softmax
from mightnot.runtime.base import Floats
from mightnot.schema.assets import Assets
from mightnot.text.edits import KEEP, apply_tags, tag_fits
from mightnot.text.words import Word

MIN_TAG_PROBABILITY = 0.03
DOUBTFUL_WORDS = 5
TAGS_PER_WORD = 3
PROPOSALS = 2


class Proposal(NamedTuple):
    text: str
    confidence: float


class TagSearch:
    def __init__(self, assets: Assets, min_confidence: float) -> None:
        self.tags, self.refusals = assets.tags, assets.refusals
        self.min_confidence = min_confidence

    def propose(self, text: str, words: Sequence[Word], logits: Floats) -> tuple[list[Proposal], str | None]:
        """The texts worth checking, best first, or the key of a reason to refuse."""
        outcome = softmax(logits[:, len(self.tags) :].max(axis=0))
        refusal = self.refusals[int(outcome[1:].argmax())] if outcome[0] < 0.5 else None
        proposals: list[Proposal] = []
        for probability, tags in self._tag_sets(words, softmax(logits[:, : len(self.tags)])):
            confidence = probability * float(outcome[0])
            if confidence < self.min_confidence or len(proposals) == PROPOSALS:
                break
            edited = apply_tags(text, words, tags)
            if edited and edited != text and all(edited != earlier.text for earlier in proposals):
                proposals.append(Proposal(edited, confidence))
        return ([] if refusal else proposals), refusal

    def _tag_sets(self, words: Sequence[Word], probabilities: Floats) -> list[tuple[float, dict[int, str]]]:
        """Every way to tag the words that may change, with its probability, the likeliest first."""
        options: dict[int, list[tuple[float, str]]] = {}
        for index, tag in np.argwhere(probabilities[:, 1:] > MIN_TAG_PROBABILITY).tolist():
            if tag_fits(self.tags[tag + 1], words, index):
                keep = options.setdefault(index, [(float(probabilities[index, 0]), KEEP)])
                keep.append((float(probabilities[index, tag + 1]), self.tags[tag + 1]))
        # Beyond a few words in doubt, the surest take their best tag, which bounds the search.
        by_doubt = sorted(options, key=lambda index: max(options[index]))
        choices = [
            sorted(options[index], reverse=True)[: TAGS_PER_WORD if rank < DOUBTFUL_WORDS else 1]
            for rank, index in enumerate(by_doubt)
        ]
        tag_sets = [
            (prod(p for p, _ in chosen), {at: tag for at, (_, tag) in zip(by_doubt, chosen, strict=True)})
            for chosen in product(*choices)
        ]
        return sorted(tag_sets, key=lambda tag_set: -tag_set[0])
