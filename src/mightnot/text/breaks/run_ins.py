"""Headers and list items that run together on one line, as they do where an export has lost its line breaks."""

import re
from collections.abc import Iterator

from mightnot.text.breaks import signs
from mightnot.text.breaks.signs import ANSWERS, BULLETS, HEADER_WORDS, LINE_BREAKS, SPACE

_REACH = 120
_HEADER_LENGTH = 5
_BEFORE_NO_HEADER = (signs.NEVER_LAST | signs.SELDOM_LAST | {"left", "right"}) - ANSWERS
_COLON = re.compile(r":(?<=[^\W\d]:|\):)(?=\s|$|[A-Z][a-z])")
_BULLET = re.compile(f"[{BULLETS}]")
_NUMBER = re.compile(rf"(?<![^\s:])\(?(\d\d?)[.)](?={SPACE}++[A-Z]|[A-Z][a-z])")
_SENTENCE_START = re.compile(rf"(?s:.*)(?:[{LINE_BREAKS}]|[.!?]\s)")
_WORD = re.compile(r"\S+")
_VALUE = re.compile(r"\s*+([\w/]*+)")


def run_in_cuts(text: str) -> Iterator[int]:
    yield from (bullet.start() for bullet in _BULLET.finditer(text))
    for colon in _COLON.finditer(text):
        words = _words_before(text, colon.start())
        if len(words) > 1 and (first := _header_start(words, next(_VALUE.finditer(text, colon.end()))[1])):
            yield words[first].start()


def numbered_items(text: str) -> Iterator[re.Match[str]]:
    """The numbers of a list that counts up from 1 within a line: "1) Otitis media 2) Eczema"."""
    run: list[re.Match[str]] = []
    for number in _NUMBER.finditer(text):
        before = "".join(word[0].lower() for word in _words_before(text, number.start())[-1:])
        if before in signs.LABELLED or before in signs.NEVER_LAST or before.endswith(","):
            continue
        if number[1] == "1" and (not before or before.endswith(":")):
            run = [number]
        elif run and int(number[1]) == len(run) + 1 and number.start() - run[-1].end() < 4 * _REACH:
            run.append(number)
            yield from run if len(run) == 2 else [number]


def _words_before(text: str, end: int) -> list[re.Match[str]]:
    """The nearest words of the same line and sentence."""
    start = max(end - _REACH, 0)
    if found := _SENTENCE_START.match(text, start, end):
        start = found.end()
    return list(_WORD.finditer(text, start, end))


def _header_start(found: list[re.Match[str]], value: str) -> int:
    """The index of the first word of the header that the words end in, or 0 if none starts among them."""
    words = [word[0] for word in found]
    forms = [word.lower().rstrip(",;") for word in words]
    last = len(words) - 1
    # The words from here on are the value of the header before, if there is one, and then this header.
    after_colon = max((at + 1 for at, word in enumerate(words[:-1]) if word.endswith(":")), default=0)
    places = range(last, max(after_colon, last - _HEADER_LENGTH), -1)
    if not places or (after_colon and all(form in HEADER_WORDS for form in forms[after_colon:])):
        return 0
    is_shouted, is_known = words[last].isupper(), forms[last] in HEADER_WORDS
    is_answered = value.lower() in ANSWERS or value[:1].isdigit()
    is_form = after_colon and forms[after_colon] in ANSWERS and is_answered and places[-1] == after_colon + 1
    apart = next((at for at in places if found[at].start() - found[at - 1].end() > 1), 0)
    first = next((at for at in places if words[at][0].isupper()), 0)
    if apart and words[apart][0].isupper() and (all(map(str.isupper, words[apart:])) or not is_shouted):
        first, is_header = apart, bool(after_colon) or is_shouted or is_known
    elif is_form and (not first or words[after_colon + 1][0].isupper()):
        first, is_header = after_colon + 1, True
    elif first:
        stands_out = is_shouted and not all(map(str.isupper, words[after_colon:]))
        first = _widened(words, first, places[-1], stands_out)
        is_acronym = len(words[last]) < 3
        if after_colon:
            is_header = is_known or is_answered or forms[first - 1] in ANSWERS or (is_shouted and not is_acronym)
        else:
            is_header = is_shouted and is_known and not is_acronym and words[first - 1].islower()
    else:
        return 0
    return first if is_header and forms[first - 1] not in _BEFORE_NO_HEADER else 0


def _widened(words: list[str], first: int, least: int, stands_out: bool) -> int:
    """Take in the earlier words of a header. If its capitals stand out, all are its own but those of "COPD"."""
    start = first
    for at in range(first - 1, least - 1, -1):
        word = words[at]
        is_own = word.lower() in HEADER_WORDS or (stands_out and word.isalpha() and len(word) > 4)
        is_joint = word.lower() in ("of", "and", "on", "for", "&")
        if not (is_own or is_joint) or (words[first].isupper() and not word.isupper() and word != "&"):
            break
        if not is_joint:
            if not word[0].isupper():
                break
            start = at
    return start
