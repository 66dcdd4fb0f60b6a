"""From the edit decoder's logits to the likeliest edited texts."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from mightnot.arrays import Floats, softmax
from mightnot.editing.mends.neighbours import suits_its_neighbours
from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.mends.polarity import is_follower
from mightnot.editing.tags import KEEP, adds_cue, tag_fits
from mightnot.schema.assets import Assets
from mightnot.text.words import Word, model_form

MIN_TAG_PROBABILITY = 0.03
DOUBTFUL_WORDS = 5
TAGS_PER_WORD = 3
PROPOSALS = 2


class Proposal(NamedTuple):
    text: str
    confidence: float


def _family(tag: str) -> str:
    """One family does one job in several forms, so the forms that grammar rules out pass on their probability."""
    operation = tag.partition(":")[0]
    if operation in ("SWAP", "DELETE", "REPLACE"):
        return "REPLACE"
    if tag in ("ADVERB:probably", "AFTER:probably"):
        return "probably"
    if operation in ("NOT", "DO_NOT"):
        return "NOT"
    return tag.removesuffix(" a") if operation == "BEFORE" else operation


def _without_harmless_doubt(options: list[tuple[float, str]], form: str) -> list[tuple[float, str]]:
    """Doubt between two good wordings is no reason to refuse."""
    if all(tag == KEEP or is_follower(tag, form) for _, tag in options):
        return [(p / max(options)[0], tag) for p, tag in options]
    # "has windows" and "has some windows"
    if form == "no" and (alike := [option for option in options if option[1] in ("DELETE", "SWAP")]):
        return [option for option in options if option not in alike] + [(sum(p for p, _ in alike), max(alike)[1])]
    return options


class TagSearch:
    def __init__(self, assets: Assets, min_confidence: float) -> None:
        self.tags, self.refusals = assets.tags, assets.refusals
        self.min_confidence = min_confidence
        families: dict[str, list[tuple[int, str]]] = {}
        for place, tag in enumerate(self.tags[1:], start=1):
            families.setdefault(_family(tag), []).append((place, tag))
        self._families = list(families.values())
        self._membership = np.array([[_family(tag) == name for name in families] for tag in self.tags], np.float32)
        self._erasing = [index for index, tag in enumerate(self.tags) if tag in ("SWAP", "DELETE")]

    def propose(
        self, text: str, words: Sequence[Word], logits: Floats, spared: Sequence[int] = ()
    ) -> tuple[list[Proposal], str | None]:
        """The texts worth checking, best first, or the key of a reason to refuse. `spared` words must survive."""
        probabilities = softmax(logits[:, : len(self.tags)])
        for index in spared:
            probabilities[index, 0] += probabilities[index, self._erasing].sum()
            probabilities[index, self._erasing] = 0
        outcome = softmax(logits[:, len(self.tags) :].max(axis=0))
        refusal = self.refusals[int(outcome[1:].argmax())] if outcome[0] < 0.5 else None
        proposals: list[Proposal] = []
        for probability, tags in self._tag_sets(words, probabilities):
            confidence = probability * float(outcome[0])
            if confidence < self.min_confidence or len(proposals) == PROPOSALS:
                break
            edited = apply_mended(text, words, tags) or text
            if edited not in (text, *(earlier.text for earlier in proposals)):
                proposals.append(Proposal(edited, confidence))
        return ([] if refusal else proposals), refusal

    def _tag_sets(self, words: Sequence[Word], probabilities: Floats) -> list[tuple[float, dict[int, str]]]:
        """Every way to tag the words that may change, with its probability, the likeliest first."""
        options: dict[int, list[tuple[float, str]]] = {}
        forms = [model_form(word.text) for word in words]
        masses = probabilities @ self._membership
        for index, family in np.argwhere(masses > MIN_TAG_PROBABILITY).tolist():
            allowed = [
                (float(probabilities[index, place]) + 1e-9, tag)
                for place, tag in self._families[family]
                if tag_fits(tag, words, index) and suits_its_neighbours(tag, forms, index)
            ]
            scale = float(masses[index, family]) / (sum(p for p, _ in allowed) or 1)
            if allowed:
                options.setdefault(index, [(float(probabilities[index, 0]), KEEP)])
                options[index] += [(p * scale, tag) for p, tag in allowed]
        options = {index: _without_harmless_doubt(weighed, forms[index]) for index, weighed in options.items()}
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
        # One added cue is enough, so two words that both ask for one are rivals.
        single = [(p, tags) for p, tags in tag_sets if sum(map(adds_cue, tags.values())) < 2]
        scale = sum(p for p, _ in tag_sets) / (sum(p for p, _ in single) or 1)
        return sorted(((p * scale, tags) for p, tags in single), key=lambda tag_set: -tag_set[0])
