"""The place in each text that `at` points to."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

from mightnot.errors import InputError
from mightnot.model.inputs import with_missing_as
from mightnot.schema.rows import Offsets
from mightnot.text.lexicon import SPELLED_OUT
from mightnot.text.words import model_form, split_words

SHOWN_PLACES = 3


def find_aims(texts: Sequence[str], at: Any) -> list[Offsets | None]:
    """`at` is one aim for all texts, or one for each. An aim is words of the text, (start, end), or None."""
    if at is None or isinstance(at, str) or _is_span(at):
        aims = [at] * len(texts)
    elif isinstance(at, Iterable) and not isinstance(at, bytes | Mapping):
        aims = with_missing_as(None, at)
    else:
        raise InputError(f'at is {at!r}; give a word such as "lived", or its (start, end)')
    if len(aims) != len(texts):
        raise InputError(f"at has {len(aims)} items for {len(texts)} text(s); give one for each, or one for all")
    found = []
    for number, (text, aim) in enumerate(zip(texts, aims, strict=True)):
        try:
            found.append(find_aim(text, aim))
        except InputError as error:
            raise InputError(f"text {number}: {error}" if len(texts) > 1 else str(error)) from None
    return found


def find_aim(text: str, aim: Any) -> Offsets | None:
    if aim is None:
        return None
    if isinstance(aim, str):
        return _only_place(text, aim)
    if not _is_span(aim):
        raise InputError(f'at is {aim!r}; give a word such as "lived", or its (start, end)')
    start, end = map(int, aim)
    if not 0 <= start < end <= len(text):
        raise InputError(f"at ({start}, {end}) is not inside the text, which has {len(text)} characters")
    if not any(map(str.isalnum, text[start:end])):
        raise InputError(f"at ({start}, {end}) covers no word; give the offsets of a verb")
    return start, end


def _is_span(at: Any) -> bool:
    is_pair = isinstance(at, tuple | list) and len(at) == 2
    return is_pair and all(isinstance(edge, Integral) and not isinstance(edge, bool) for edge in at)


def _only_place(text: str, aim: str) -> Offsets:
    """Whole words in any case. "can" and "not" each find their half of "can't"."""
    if not any(map(str.isalnum, aim)):
        raise InputError(f"at is {aim!r}, which holds no word; give a verb of the text")
    words = split_words(text)
    forms, wanted = (
        [SPELLED_OUT.get(form := model_form(word.text), form) for word in found] for found in (words, split_words(aim))
    )
    starts = [at for at, form in enumerate(forms) if form == wanted[0] and forms[at : at + len(wanted)] == wanted]
    places = [(words[at].start, words[at + len(wanted) - 1].end) for at in starts]
    if not places:
        raise InputError(f"at {aim!r} is not in the text; give a whole word of it, as it is spelled there")
    if len(places) > 1:
        shown = ", ".join(map(str, places[:SHOWN_PLACES]))
        raise InputError(f"at {aim!r} stands {len(places)} times in the text; add a word, or give one of {shown}")
    return places[0]
