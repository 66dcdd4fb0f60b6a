"""Which sentences of a text are worth reading beside a statement: those that share its rarest words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from math import log

from mightnot.text.lexicon import FUNCTION_WORDS, NEGATORS
from mightnot.text.words import Word, model_form

STEM_LETTERS = 5
# Looking at no more sentences than this for each word keeps the cost linear in two long texts.
MOST_SENTENCES = 200


def stems(words: Iterable[Word]) -> set[str]:
    forms = (form for word in words for form in model_form(word.text).split("-"))
    kept = (form for form in forms if form[:1].isalnum() and form not in FUNCTION_WORDS and form not in NEGATORS)
    return {form.removesuffix("s").removesuffix("e")[:STEM_LETTERS] for form in kept}


def rarity(count: int, among: int) -> float:
    return log(1 + (among + 1) / (count + 1))


class Partners:
    def __init__(self, sentences: Sequence[Sequence[Word]]) -> None:
        self._count, self.holding = len(sentences), defaultdict[str, list[int]](list)
        for at, words in enumerate(sentences):
            for stem in stems(words):
                self.holding[stem].append(at)

    def of(self, words: Sequence[Word], wanted: int) -> list[int]:
        """The best first. Where too few share a word, the first sentences make up the number."""
        shared = Counter[int]()
        for stem in sorted(stems(words) & self.holding.keys()):
            holders = self.holding[stem]
            shared.update(dict.fromkeys(holders[:MOST_SENTENCES], round(1000 * rarity(len(holders), self._count))))
        best = (at for at, _ in shared.most_common(wanted))
        return list(islice(dict.fromkeys(chain(best, range(min(wanted, self._count)))), wanted))
