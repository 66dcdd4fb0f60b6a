"""Which sentences are the items of a list, and under which header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mightnot.text.breaks.lines import indent_of, is_blank_line
from mightnot.text.breaks.signs import ITEM_MARKER, LINE_BREAKS, SUBJECTS
from mightnot.text.markup import find_marks
from mightnot.text.plain import without_markup

_MOST_WORDS = 6
_MARKER = re.compile(ITEM_MARKER)
_FIELD = re.compile(r"[^:]{1,60}:\s")
_LINE_BREAK = re.compile(f"[{LINE_BREAKS}]")
_CLAUSE_WORDS = SUBJECTS - {"the"} | {"you", "patient", "pt", "is", "are", "was", "were", "has", "have", "had", "will"}
_OWN_VERBS = ("denies", "reports", "admits", "endorses", "complains", "states")


@dataclass(frozen=True, slots=True)
class _Sentence:
    """`style` is the same for the items of one list: their marker with numbers left out, or nothing."""

    text: str
    style: str
    indent: int
    opens_line: bool
    follows_blank: bool

    @property
    def is_header(self) -> bool:
        return self.text.rstrip("-=_ \t\r\n").endswith((":", "："))

    @property
    def is_phrase(self) -> bool:
        """Whether a line without a marker is an item, and neither prose nor a field with a header of its own."""
        words = self.text.lower().split()
        is_clause = not _CLAUSE_WORDS.isdisjoint(words) or self.text.lower().startswith(_OWN_VERBS)
        most = _MOST_WORDS * (1 + self.text.count(","))
        return len(words) <= most and not is_clause and not _FIELD.match(self.text)


@dataclass(slots=True)
class _List:
    index: int
    header: _Sentence
    first: _Sentence | None = None

    def takes(self, sentence: _Sentence) -> bool:
        header, first = self.header, self.first
        is_deeper = sentence.indent > header.indent
        if first and (
            sentence.follows_blank or (sentence.indent < first.indent and not is_deeper and sentence.opens_line)
        ):
            # Markdown's loose lists have blank lines too, but a count that goes on is plainly one list.
            return sentence.style == first.style and "0" in first.style and not sentence.text.startswith("1")
        if sentence.style:
            is_sibling = sentence.style == header.style and not is_deeper
            return not is_sibling and (not first or bool(first.style) or is_deeper or not sentence.is_header)
        if first and first.style:
            return sentence.indent > first.indent
        return is_deeper or (sentence.is_phrase and not sentence.is_header and not header.style)


def headers_of(text: str, spans: Sequence[tuple[int, int]]) -> list[int | None]:
    """For each sentence, the index of the sentence that heads its list, or None.

    A header ends in a colon. In a nested list an item has the nearest header, which may have one in turn.
    """
    headers: list[int | None] = []
    open_lists: list[_List] = []
    for index, sentence in enumerate(_described(text, spans) if ":" in text or "：" in text else ()):
        # What follows an item's first sentence on its line is a remark: "- Cough. It began in May."
        is_remark = not (sentence.opens_line or sentence.style)
        if is_remark and not sentence.is_header:
            in_list = open_lists and sentence.is_phrase and open_lists[-1].first and not open_lists[-1].first.style
            headers.append(open_lists[-1].index if in_list else None)
            continue
        while open_lists and not open_lists[-1].takes(sentence):
            open_lists.pop()
        headers.append(open_lists[-1].index if open_lists else None)
        if open_lists:
            open_lists[-1].first = open_lists[-1].first or sentence
        if sentence.is_header:
            open_lists.append(_List(index, sentence))
    return headers or [None] * len(spans)


def _described(text: str, spans: Sequence[tuple[int, int]]) -> list[_Sentence]:
    sentences = []
    done = depth = indent = 0
    gap = "\n"
    for start, end in spans:
        written = text[start:end]
        plain = without_markup(written).text
        words = plain.strip()
        gap += text[done:start] + plain[: len(plain) - len(plain.lstrip())]
        opens_line = bool(_LINE_BREAK.search(gap))
        marker = _MARKER.match(words)
        style = re.sub(r"[a-zA-Z]+(?=[.)])", "a", re.sub(r"\d+", "0", marker[0])) if marker else ""
        marks = find_marks(written)
        own_depth = None
        for mark in marks:
            if mark.name in ("ul", "ol"):
                depth = max(depth + (1 if mark.opens else -1), 0)
            elif mark.name == "li" and mark.opens and own_depth is None:
                own_depth = max(depth, 1)
        if own_depth:
            style, indent = "<li>", own_depth
        elif opens_line:
            indent = 0 if any(mark.opens and mark.reading for mark in marks) else indent_of(text, start)
        sentences.append(_Sentence(words, style, indent, opens_line, not own_depth and is_blank_line(gap)))
        done, gap = end, plain[len(plain.rstrip()) :]
    return sentences
