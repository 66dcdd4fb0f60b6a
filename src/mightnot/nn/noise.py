"""Noise on the words of a training batch.

It is drawn on the host for the whole batch, so a row gets the same noise however many processes share the batch.
"""

from itertools import accumulate, pairwise

import numpy as np

from mightnot.schema.recipe import BiLstmConfig
from mightnot.text.vocabulary import END, UNKNOWN

Sentences = list[list[int]]


def _by_sentence(values: np.ndarray, sentences: Sentences) -> list[list]:
    flat = values.tolist()
    return [flat[start:stop] for start, stop in pairwise([0, *accumulate(map(len, sentences))])]


def corrupt(sentences: Sentences, config: BiLstmConfig, rng: np.random.Generator) -> Sentences:
    """Hide, delete and insert words. An inserted word comes from the batch, and END stays last."""
    if not (config.word_dropout or config.deletion or config.insertion):
        return sentences
    ids = np.concatenate(sentences)
    words = ids != END
    hidden, deleted, inserted = rng.random((3, len(ids))) < [
        [config.word_dropout],
        [config.deletion],
        [config.insertion],
    ]
    strays = rng.choice(ids[words] if words.any() else [UNKNOWN], len(ids))
    kept = np.where(deleted & words, -1, np.where(hidden & words, UNKNOWN, ids))
    slots = np.stack([np.where(inserted, strays, -1), kept], axis=1)
    return [[word for slot in row for word in slot if word >= 0] for row in _by_sentence(slots, sentences)]


def hidden_words(sentences: Sentences, share: float, rng: np.random.Generator) -> list[list[bool]]:
    """For each word, whether the decoder gets the unknown token in its place. That token is thereby trained too."""
    return _by_sentence(rng.random(sum(map(len, sentences))) < share, sentences)
