"""From the rewriter's tag probabilities to the likeliest edited texts."""

from collections.abc import Container, Iterator, Sequence
from heapq import nlargest
from math import log
from operator import itemgetter

import numpy as np

from mightnot.arrays import Floats
from mightnot.editing.tags import apply_tags, tag_fits
from mightnot.text.words import Word

MIN_TAG_PROBABILITY = 0.01
BEAM = 8
# An edit this much less likely than the best one is not worth reading.
LARGEST_GAP = log(30)


def likeliest_edits(
    text: str,
    words: Sequence[Word],
    tags: Sequence[str],
    probabilities: Floats,
    spared: Container[int] = (),
    contractions: bool | None = None,
) -> Iterator[tuple[str, float]]:
    """Distinct texts with the log-probability of their tags, the likeliest first. `spared` words get no tag."""
    options: dict[int, list[tuple[float, str]]] = {}
    for index, column in np.argwhere(probabilities[:, 1:] > MIN_TAG_PROBABILITY).tolist():
        if index not in spared and tag_fits(tags[column + 1], words, index):
            options.setdefault(index, []).append((log(probabilities[index, column + 1]), tags[column + 1]))
    beam: list[tuple[float, dict[int, str]]] = [(0.0, {})]
    for index, own in options.items():
        keeping = log(probabilities[index, 0] + 1e-9)
        kept = [(score + keeping, chosen) for score, chosen in beam]
        tagged = [(score + gain, chosen | {index: tag}) for score, chosen in beam for gain, tag in own]
        beam = nlargest(BEAM, kept + tagged, key=itemgetter(0))
    seen, floor = {None, text}, -np.inf
    for score, chosen in beam:
        if score < floor:
            return
        edited = apply_tags(text, words, chosen, contractions=contractions)
        if edited is not None and edited not in seen:
            seen.add(edited)
            floor = max(floor, score - LARGEST_GAP)
            yield edited, score
