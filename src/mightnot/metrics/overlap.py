"""How much of one token list another keeps."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats

Tokens = Sequence[str]


def bleu(outputs: Sequence[Tokens], references: Sequence[Tokens]) -> float:
    """Unsmoothed corpus BLEU-4 in [0, 1], of token lists with one reference each."""
    return bleu_of_tallies(ngram_tallies(outputs, references).sum(axis=0))


def ngram_tallies(outputs: Sequence[Tokens], references: Sequence[Tokens]) -> Floats:
    """`[n, 10]`: each pair's matched 1- to 4-grams, its output's 1- to 4-grams, and both lengths."""
    if len(outputs) != len(references):
        raise InputError(f"{len(outputs)} outputs have {len(references)} references; pass one for each")
    scorer = BLEU(tokenize="none", effective_order=True)
    tallies = np.zeros((len(outputs), 10))
    for row, (output, reference) in enumerate(zip(outputs, references, strict=True)):
        if isinstance(output, str) or isinstance(reference, str):
            raise InputError("BLEU was given a string; pass each text as a list of tokens")
        score = scorer.sentence_score(" ".join(output), [" ".join(reference)])
        tallies[row] = [*score.counts, *score.totals, score.sys_len, score.ref_len]
    return tallies


def bleu_of_tallies(totals: Floats) -> float:
    counts = totals.astype(int).tolist()
    return BLEU.compute_bleu(counts[:4], counts[4:8], counts[8], counts[9], smooth_method="none").score / 100


def share_kept(output: Tokens, reference: Tokens) -> float:
    """The share of the reference's tokens that are in the output, in any order."""
    return (Counter(output) & Counter(reference)).total() / len(reference) if reference else 1.0
