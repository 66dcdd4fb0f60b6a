"""A text's sentences as the runs of words that the encoder is given."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from mightnot.schema.rows import Offsets
from mightnot.text.lists import headers_of
from mightnot.text.pieces import MAX_WORDS
from mightnot.text.reading import read_words
from mightnot.text.sentences import Segment, split_sentences
from mightnot.text.shorthand import Shorthand
from mightnot.text.words import Word

MAX_HEADER_WORDS = 24


class SplitText:
    """A sentence goes by its index in `spans`. Every word's offsets point into the whole text.

    If the caller has cut the text into `parts`, no sentence crosses from one to the next.
    """

    def __init__(
        self, text: str, segment: Segment, shorthand: Shorthand | None = None, parts: Sequence[Offsets] | None = None
    ) -> None:
        self.text, self._shorthand = text, shorthand
        abbreviations = shorthand.abbreviations if shorthand else frozenset()
        self.spans = [
            (start + a, start + b)
            for start, end in ([(0, len(text))] if parts is None else parts)
            for a, b in split_sentences(text[start:end], segment, abbreviations)
        ]
        self._words: dict[int, list[Word]] = {}

    def words(self, sentence: int) -> list[Word]:
        if sentence not in self._words:
            start, end = self.spans[sentence]
            words = read_words(self.text[start:end], self._shorthand)
            self._words[sentence] = [Word(a + start, b + start, word) for a, b, word in words] if start else words
        return self._words[sentence]

    @cached_property
    def _headers(self) -> list[int | None]:
        return headers_of(self.text, self.spans)

    def headers(self, sentence: int) -> list[int]:
        """The headers of the lists that a sentence is an item of, the nearest first, as far as they are read."""
        found: list[int] = []
        room, header = MAX_HEADER_WORDS, self._headers[sentence]
        while header is not None and room > 0:
            found.append(header)
            room, header = room - len(self.words(header)), self._headers[header]
        return found

    def windows(self, sentence: int, under_headers: bool = False) -> Iterator[list[Word]]:
        """The sentence in runs that the encoder can take. An item of a list may stand behind its headers in each."""
        headers = reversed(self.headers(sentence)) if under_headers else ()
        lead = [word for header in headers for word in self.words(header)[-MAX_HEADER_WORDS:]][-MAX_HEADER_WORDS:]
        words, size = self.words(sentence), MAX_WORDS - len(lead)
        return (lead + words[at : at + size] for at in range(0, len(words), size))

    def windows_about(self, places: Sequence[Offsets]) -> Iterator[tuple[list[Word], list[int]]]:
        """The windows, behind their headers, that hold some of `places`, each with the indices of those."""
        by_sentence = defaultdict(list)
        for index, (start, end) in enumerate(places):
            sentence = bisect_right(self.spans, start, key=lambda span: span[1])
            while sentence < len(self.spans) and self.spans[sentence][0] < end:
                by_sentence[sentence].append(index)
                sentence += 1
        for sentence, inside in by_sentence.items():
            windows = list(self.windows(sentence, under_headers=True))
            about: list[list[int]] = [[] for _ in windows]
            for index in inside:
                start, end = places[index]
                first = bisect_right(windows, start, key=lambda window: window[-1].end)
                last = bisect_right(windows, end - 1, key=lambda window: window[-1].end)
                for found in about[first : last + 1]:
                    found.append(index)
            yield from ((window, found) for window, found in zip(windows, about, strict=True) if found)
