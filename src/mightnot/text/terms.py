"""Where a text mentions the terms of a list."""

from collections.abc import Iterable

from mightnot.errors import InputError
from mightnot.text.phrases import PhraseFinder, longest, phrase_key
from mightnot.text.plain import without_markup
from mightnot.text.plurals import plurals
from mightnot.text.shorthand import Shorthand


class TermFinder:
    """Finds terms as whole words, in any case, with their plurals. Of terms spelled alike, the first counts."""

    def __init__(self, terms: str | Iterable[str]) -> None:
        self.terms = checked_terms(terms)
        by_key: dict[str, str] = {}
        for term in self.terms:
            by_key.setdefault(phrase_key(term), term)
        # After all the terms, so that a listed "glasses" is not taken for the plural of "glass".
        for key, term in list(by_key.items()):
            head, space, last = key.rpartition(" ")
            for plural in plurals(last):
                by_key.setdefault(head + space + plural, term)
        self._phrases = PhraseFinder(by_key)

    def __reduce__(self) -> tuple[type["TermFinder"], tuple[list[str]]]:
        return TermFinder, (self.terms,)

    def find(self, text: str, shorthand: Shorthand | None = None) -> list[tuple[int, int, str]]:
        """Each mention's start, end and term as listed, in text order. Of mentions that overlap, the longest wins.

        Markup is read past. With `shorthand`, a term is also found where the text has it in short.
        """
        readings = [without_markup(text)]
        if shorthand:
            readings.append(shorthand.spell_out(readings[0]))
        return longest(
            [
                (*plain.source_span(start, end), term)
                for plain in readings
                for start, end, term in longest(self._phrases.find(plain.text))
            ]
        )


def checked_terms(terms: str | Iterable[str]) -> list[str]:
    if isinstance(terms, bytes) or not isinstance(terms, Iterable):
        raise InputError(f'terms is {type(terms).__name__}; give a list of strings, such as ["fever", "cough"]')
    listed = [terms] if isinstance(terms, str) else list(terms)
    if not listed:
        raise InputError("the list of terms is empty; give at least one term")
    for index, term in enumerate(listed):
        if not isinstance(term, str):
            raise InputError(f"term {index} is {type(term).__name__}, not a string; remove it or write it as text")
        if not term.strip():
            raise InputError(f"term {index} is empty; remove it")
    return listed
