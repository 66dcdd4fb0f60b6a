"""The verbs that the playground offers to aim at."""

from typing import cast

from mightnot.model import Model
from mightnot.model.records import LabelledWord
from mightnot.schema.rows import Offsets
from mightnot.schema.word_labels import CLAIM, NO_CLAIM


def verbs_of(model: Model, text: str) -> list[Offsets]:
    """In text order, and apart. The model reads "doesn't" as two words, and a person as one."""
    spans: list[Offsets] = []
    for word in cast(list[LabelledWord], model.label_words(text)):
        if spans and word.start <= spans[-1][1] and any(map(str.isalpha, word.text)):
            spans[-1] = spans[-1][0], max(word.end, spans[-1][1])
        elif word.labels.get(CLAIM, NO_CLAIM) != NO_CLAIM and any(map(str.isalnum, word.text)):
            spans.append((word.start, word.end))
    return spans
