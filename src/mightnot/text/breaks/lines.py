"""Which line breaks end a sentence: all but those of plainly wrapped lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mightnot.text.breaks import signs
from mightnot.text.breaks.signs import ITEM_MARKER, LINE_BREAKS

# Hardly anybody wraps text more narrowly, so a shorter line needs other evidence.
_WRAP_WIDTH = 40
# Wrapping by hand or by a proportional font leaves lines this much shorter than they could be.
_RAGGED = 12
_MAY_BE_STRANDED = ("any", "at", "by", "from", "no", "of", "to")
LINE = re.compile(rf"\S[^{LINE_BREAKS}]*+")
_BLANK_LINE = re.compile(rf"[\f\u2029]|(?>\r\n|[{LINE_BREAKS}])[^\S{LINE_BREAKS}]*+[{LINE_BREAKS}]")
_ITEM = re.compile(rf"{ITEM_MARKER}|[|{signs.EMOJI}]")
_FIELD = re.compile(r"[^\W\d][\w/&'()#-]*+(?: [\w/&'()#-]++){0,4}:(?!\S)")
_STOP = re.compile(r"""[.!?]["”’')\]]?(?:\s|$)""")
_INNER_STOP = re.compile(r"[a-z]{2}[.!?] +[A-Z]")
_FIRST_WORD = re.compile(r"""["“‘'(\[$£€]*+([^\W_]*+)""")


def is_blank_line(gap: str) -> bool:
    return bool(_BLANK_LINE.search(gap))


def indent_of(text: str, start: int) -> int:
    at = start
    while at and text[at - 1] in " \t\xa0":
        at -= 1
    return len(text[at:start].expandtabs(4))


class _Line:
    def __init__(self, text: str, start: int, written: str) -> None:
        self.text, self.start, self.indent = written, start, indent_of(text, start)
        self.is_item = bool(_ITEM.match(written))
        self.is_field = bool(_FIELD.match(written))
        self.first = next(_FIRST_WORD.finditer(written))[1]
        # Whether a stop follows before the next item: prose has one, and a list seldom does.
        self.reaches_stop = bool(_STOP.search(written))


def line_cuts(text: str) -> Iterator[int]:
    paragraph: list[_Line] = []
    end = 0
    for found in LINE.finditer(text):
        if paragraph and is_blank_line(text[end : found.start()]):
            yield from _paragraph_cuts(paragraph)
            yield found.start()
            paragraph = []
        paragraph.append(_Line(text, found.start(), found[0].rstrip()))
        end = found.start() + len(paragraph[-1].text)
    yield from _paragraph_cuts(paragraph)


def _paragraph_cuts(lines: list[_Line]) -> Iterator[int]:
    if len(lines) < 2:
        return
    pairs = list(pairwise(lines))
    for line, following in reversed(pairs):
        if not (following.is_item or following.is_field) and (
            following.first.islower() or _is_long(line) or _dangles(line)
        ):
            line.reaches_stop |= following.reaches_stop
    verdicts = [_is_wrapped(line, following) for line, following in pairs]
    is_prose = any(
        (verdict and line.text[-1] != ".") or _INNER_STOP.search(line.text + following.text)
        for (line, following), verdict in zip(pairs, verdicts, strict=True)
    )
    width = max(len(line.text) for line in lines)
    for (line, following), verdict in zip(pairs, verdicts, strict=True):
        if verdict is None:
            is_full = len(line.text) + len(following.first) + _RAGGED >= width
            verdict = is_full and (is_prose or (line.text.isupper() and following.text.isupper()))
        if not verdict:
            yield following.start


def _is_long(line: _Line) -> bool:
    return len(line.text) >= _WRAP_WIDTH


def _dangles(line: _Line) -> bool:
    """Whether no sentence could end as the line does."""
    earlier, last = ["", *line.text.rsplit(None, 2)][-2:]
    if last[-1] == "," or last in ("(", "[", "/") or (last[-1] == "-" and last[-2:-1].isalpha()):
        return True
    # "Smoker: no" and "vitamin A" are whole.
    if not earlier or earlier[-1] in ":?=-–" or earlier.lower() in signs.LABELLED:
        return False
    return last.lower() in signs.NEVER_LAST and (last.islower() or line.text.isupper() or _is_long(line))


def _is_wrapped(line: _Line, following: _Line) -> bool | None:
    """None where only the shape of the paragraph can tell."""
    last, first = line.text.rsplit(None, 1)[-1], following.first
    if following.is_item or last[-1] == ":":
        return False
    if following.is_field and (line.is_field or not first.islower()):
        return False
    if last[-1] in ".!?":
        return last[-1] == "." and bool(first)  # the rules for stops decide, since it may be that of "Dr."
    is_starter = (
        first.lower() in signs.STARTERS and first[0].isupper() and first != "I" and not following.text.isupper()
    )
    if _dangles(line):
        # "Nothing to look at" is whole, if what follows cannot be its object.
        is_subject = first.lower() in ("i", "he", "she", "we", "they")
        return not (last.lower() in _MAY_BE_STRANDED and (is_subject or (is_starter and not _is_long(line))))
    may_go_on = last.lower() in signs.SELDOM_LAST or last.lower().endswith(("n't", "n’t"))
    may_go_on &= not line.text[: -len(last)].rstrip().endswith(":")
    if first.islower() or first[:1].isdigit():
        if first in signs.NEVER_FIRST or (may_go_on and (first not in signs.SUBJECTS or following.reaches_stop)):
            return True
        if line.is_item:
            return following.indent > line.indent or (_is_long(line) and following.reaches_stop)
        if first[0].isdigit():
            return _is_long(line) and following.reaches_stop
        if not following.reaches_stop:
            # Who opens one line with a capital would open the next so too, if it were a new statement.
            has_capital = line.first.istitle() or bool(_INNER_STOP.search(line.text))
            is_phrase = line.text.count(" ") > 2 and not line.is_field and first not in signs.STARTERS
            return has_capital and (_is_long(line) or is_phrase)
        return _is_long(line) or (line.text.count(" ") > 1 and not line.is_field)
    if is_starter or not following.reaches_stop or not first:
        return False
    if may_go_on and (_is_long(line) or line.text.count(" ") > 3 or first == "I"):
        return True
    return None if _is_long(line) else False
