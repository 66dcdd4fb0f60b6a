"""Rows' counterparts as a batch for the comparer."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from mightnot.nn.batch import IGNORED, WHOLE, Batch, PairTargets, Share, on_device, pack_pieces
from mightnot.schema.assets import Assets
from mightnot.schema.relations import RELATIONS, UNRELATED, Counterpart
from mightnot.schema.rows import Offsets, Row
from mightnot.text.pieces import Pieces, PieceTokenizer, pair_order
from mightnot.text.words import Word, split_words

PAIRS_PER_ROW = 4
STRANGER_SHARE = 0.2
# Pairs are padded in groups of about one length, and to few shapes, since each new shape compiles a kernel.
PAIRS_PER_GROUP, LENGTH_STEP = 32, 4


class CounterpartFeaturizer:
    def __init__(self, assets: Assets, device: torch.device) -> None:
        self.device, self.tokenizer = device, PieceTokenizer(assets.tokenizer)

    def of_rows(self, rows: Sequence[Row], rng: np.random.Generator | None = None, share: Share = WHOLE) -> Batch:
        """With `rng`, a row gives a few of its counterparts, and at times a text of another group as unrelated."""
        drawn = list(_drawn(rows[share.of(len(rows))], rng))
        texts = list(dict.fromkeys(text for own, other in drawn for text in (own, other.text)))
        number = {text: at for at, text in enumerate(texts)}
        words = [split_words(text) for text in texts]
        pieces = [self.tokenizer.pieces(sentence) for sentence in words]
        pairs = []
        for own, other in drawn:
            both = zip((number[own], number[other.text]), other.claims, strict=True)
            first, second = sorted(both, key=lambda side: pair_order(pieces[side[0]]))
            pairs.append((first, second, other.relations))
        pairs.sort(key=lambda pair: len(pieces[pair[1][0]].ids))
        groups = []
        for at in range(0, len(pairs), PAIRS_PER_GROUP):
            *sides, relations = zip(*pairs[at : at + PAIRS_PER_GROUP], strict=True)
            allowed = np.array([[relation in given for relation in RELATIONS] for given in relations])
            is_related = ~allowed[:, RELATIONS.index(UNRELATED)]
            claims = [_claims(side, words, pieces, is_related) for side in sides]
            arrays = (np.array([[text for text, _ in side] for side in sides]), *claims, allowed)
            groups.append(PairTargets(*(on_device(array, self.device) for array in arrays)))
        return Batch(len(rows), pieces=pack_pieces(pieces, self.device), texts=texts, share=share, counterparts=groups)


def _drawn(rows: Sequence[Row], rng: np.random.Generator | None) -> Iterator[tuple[str, Counterpart]]:
    for row in rows:
        chosen = rng.permutation(len(row.counterparts))[:PAIRS_PER_ROW] if rng else range(len(row.counterparts))
        yield from ((row.text, row.counterparts[at]) for at in chosen)
        if rng and rng.random() < STRANGER_SHARE:
            stranger = rows[int(rng.integers(len(rows)))]
            if row.group and stranger.group not in (None, row.group):
                yield row.text, Counterpart(stranger.text, (UNRELATED,))


def _claims(
    side: Sequence[tuple[int, Offsets | None]], words: list[list[Word]], pieces: list[Pieces], is_related: np.ndarray
) -> np.ndarray:
    """For each piece: 1 in the claim, 0 outside it, and IGNORED where there is none."""
    longest = max(len(pieces[text].ids) for text, _ in side)
    targets = np.full((len(side), -(-longest // LENGTH_STEP) * LENGTH_STEP), IGNORED)
    for row in is_related.nonzero()[0].tolist():
        text, claim = side[row]
        inside = [not claim or (claim[0] < word.end and word.start < claim[1]) for word in words[text]]
        end = len(pieces[text].ids) - 1
        targets[row, 1:end] = np.repeat(inside, np.diff([*pieces[text].word_starts, end]))
    return targets
