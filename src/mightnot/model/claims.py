"""A statement's claims, as its words' latents show them."""

from collections.abc import Sequence

import numpy as np

from mightnot.arrays import softmax
from mightnot.model.word_reader import Passage, WordReader
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.word_labels import CLAIM, CLAIM_DENIED, CLAIM_DOUBTED, MAIN, NO_CLAIM
from mightnot.text.lexicon import AUXILIARIES, BE, NEGATORS, is_adverb
from mightnot.text.words import model_form

# People aim most where a verb looks like a noun, so a faint chance is enough.
SURELY_NO_VERB = 0.005
PREDICATE_REACH = 3
_LABEL_OF_FACTOR = {NEGATION.name: CLAIM_DENIED, UNCERTAINTY.name: CLAIM_DOUBTED}


class Claims:
    """`heads` holds the last verb of each verb group, and `main` that of the main claim, if there is one."""

    def __init__(self, words: WordReader, passage: Passage) -> None:
        units, classes = passage.units.of_words, words.labels[CLAIM].classes
        roles = softmax(words.logits(passage, CLAIM, units))
        self._forms = [model_form(word.text) for word in passage.statement.words]
        as_verb = 1 - roles[:, classes.index(NO_CLAIM)]
        self._is_verb, self._may_be_verb = (as_verb > 0.5).tolist(), (as_verb > SURELY_NO_VERB).tolist()
        self._odds = {
            factor: np.diff(words.logits(passage, label, units))[:, 0].tolist()
            for factor, label in _LABEL_OF_FACTOR.items()
        }
        self.heads = sorted({self.head_of(index) for index, is_verb in enumerate(self._is_verb) if is_verb})
        as_main = roles[:, classes.index(MAIN)]
        self.main = self.head_of(int(as_main.argmax())) if self._is_verb[as_main.argmax()] else None

    def head_of(self, index: int) -> int:
        """From an auxiliary or its "not" on to the verb that it serves. Any other word is its own head."""
        head = index - (self._forms[index] in ("not", "n't") and index > 0 and self._is_verb[index - 1])
        for later in range(index + 1, len(self._forms)):
            if self._forms[head] not in AUXILIARIES | NEGATORS | {"be", "been", "being"}:
                break
            if self._is_verb[later]:
                head = later
            elif not (self._forms[later] in NEGATORS or is_adverb(self._forms[later])):
                break
        return head

    def has(self, factor: str, index: int) -> bool:
        return self._odds[factor][self.head_of(index)] > 0

    def aimed_word(self, covered: Sequence[int]) -> int | None:
        """Of the words that `at` covers, the first verb. A word that is surely none must be denied or a predicate."""
        lexical = [index for index in covered if any(map(str.isalnum, self._forms[index]))] or covered
        index = next((index for index in lexical if self._is_verb[index]), lexical[-1])
        head = self.head_of(index)
        if self._may_be_verb[head] or self._forms[head] in AUXILIARIES:
            return index
        before = range(index - 1, max(index - 1 - PREDICATE_REACH, -1), -1)
        copula = next((at for at in before if self._is_verb[at] and self._forms[at] in BE), None)
        return index if copula is None and self.has(NEGATION.name, index) else copula
