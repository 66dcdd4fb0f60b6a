"""A user's own shorthand, and the words that it stands for."""

import re
from collections.abc import Iterator, Mapping

from mightnot.errors import InputError
from mightnot.text.phrases import PhraseFinder, longest, phrase_key
from mightnot.text.plain import PlainText, Swap

# Letters joined by a slash are one abbreviation: "w/o" holds neither "w/" nor "o".
_SLASHED = re.compile(r"(?<!\w)[^\W\d]/[^\W\d](?!\w)")


class Shorthand:
    def __init__(self, readings: Mapping[str, str]) -> None:
        if not isinstance(readings, Mapping):
            raise InputError(f'read_as is {type(readings).__name__}; give a dict, such as {{"w/o": "without"}}')
        by_key: dict[str, str] = {}
        for short, reading in readings.items():
            if not all(isinstance(side, str) and side.strip() for side in (short, reading)):
                raise InputError(
                    f'cannot read {short!r} as {reading!r}; give words for both, as in "w/o" and "without"'
                )
            words = " ".join(reading.split())
            if (earlier := by_key.setdefault(phrase_key(short), words)).casefold() != words.casefold():
                raise InputError(f"{short!r} is to be read as both {earlier!r} and {words!r}, in any case; keep one")
        self.readings = dict(readings)
        self.abbreviations = frozenset(short.split()[-1][:-1].lower() for short in readings if short.endswith("."))
        self._phrases = PhraseFinder(by_key)

    def spell_out(self, plain: PlainText) -> PlainText:
        return PlainText(plain, self._swaps(plain.text))

    def _swaps(self, text: str) -> Iterator[Swap]:
        if not (matches := self._phrases.find(text)):
            return
        inside = {found.start() + step for found in _SLASHED.finditer(text) for step in (1, 2)}
        for start, end, reading in longest([match for match in matches if inside.isdisjoint(match[:2])]):
            if text[start].isupper() and (not start or text[start + 1 : end].islower()):
                reading = reading[0].upper() + reading[1:]
            # "w/contrast" and "HIV-ve" are two words each.
            before, after = (" " * side.isalnum() for side in (text[start - 1 : start], text[end : end + 1]))
            yield Swap(start, end, before + reading + after)
