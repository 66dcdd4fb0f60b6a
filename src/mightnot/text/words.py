"""Words with their offsets: the units that edit tags point at."""

import re
from functools import lru_cache
from typing import NamedTuple

APOSTROPHES = "'’‘`´ʼ\x91\x92"
_STRAIGHTEN = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("“”\x93\x94", '"'))
_FORMS = {"nt": "n't", "``": '"', "''": '"'}

_MARK = f"[{APOSTROPHES}]"
_LETTER = r"(?:(?!ʼ)[\w\u0300-\u036f])"
_END = rf"(?!{_LETTER})"
_HOSTS = "do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|should|must|might|need|ought|dare|sha|ai"
_WORD = re.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/]
    | [\w.+-]{{1,64}}@\w[\w-]*(?:\.[\w-]+)+
    | (?:{_HOSTS})(?=n{_MARK}?t{_END}) | can(?=not{_END})
    | n{_MARK}t{_END}
    | {_MARK}(?:s|m|d|re|ve|ll){_END}
    | (?:[a-z]\.){{2,}}{_END} | (?:mrs?|ms|dr|vs)\.
    | {_LETTER}+(?:
        (?:-|(?<=\d)[.,:/](?=\d)|\.(?=(?:com|org|net|edu|gov|io){_END})|{_MARK}(?!(?:s|m|d|re|ve|ll){_END}))
        {_LETTER}+
      )*
    | \.{{2,}} | -{{2,}} | `` | ''
    | [\U0001f1e6-\U0001f1ff]{{2}}
    | \S(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d\S)*
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Word(NamedTuple):
    start: int
    end: int
    text: str


def split_words(text: str) -> list[Word]:
    """Split off clitics and punctuation. Every character but white space is in one word."""
    return [Word(found.start(), found.end(), found.group()) for found in _WORD.finditer(text)]


@lru_cache(maxsize=20_000)
def model_form(word_text: str) -> str:
    """The lower-case spelling that the encoder and the edit rules read."""
    form = _FORMS.get(word_text) or word_text.lower().translate(_STRAIGHTEN)
    return _FORMS.get(form, form)
