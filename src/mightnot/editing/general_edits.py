"""Edits that may stand on any word, for what the grammatical tags cannot say. The teacher never gives them."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast, get_args

from mightnot.editing.differences import spaced_words
from mightnot.editing.draft import CannotEdit, Draft
from mightnot.editing.inflection import Form, base_of, inflect
from mightnot.text.lexicon import BE
from mightnot.text.words import Word

LITERAL = "LITERAL"
VERB_FORMS: tuple[Form, ...] = get_args(Form)
CLOSING_MARKS = tuple(",.;:!?)")


def is_general(tag: str) -> bool:
    operation = tag.partition(":")[0]
    return operation in OPERATIONS or operation == LITERAL


def fits(operation: str, argument: str, form: str) -> bool:
    match operation:
        case "WRITE" | "PREPEND" | "APPEND":
            return bool(argument.strip())
        case "GOVERN":
            return bool(argument.strip()) and verb_base(form) is not None
        case "INFLECT":
            return argument in VERB_FORMS and verb_base(form) is not None
    return operation in ("ERASE", LITERAL)


def verb_base(form: str) -> str | None:
    """The base of an inflected verb if the word can be one, so that "found" is "find"."""
    if form in BE:
        return "be"
    return next(filter(None, (base_of(form, verb_form) for verb_form in reversed(VERB_FORMS))), None)


def write_literally(text: str, words: Sequence[Word], tags: Mapping[int, str]) -> str | None:
    """Nothing is mended or restyled, so these tags mix with no others."""
    pieces = spaced_words(text, words)
    for index, tag in tags.items():
        operation, _, pieces[index] = tag.partition(":")
        if operation != LITERAL:
            return None
    edited = "".join(pieces)
    return edited if any(map(str.isalnum, edited)) else None


def _erase(draft: Draft, index: int, _: str) -> None:
    draft.delete(index)


def _append(draft: Draft, index: int, new: str) -> None:
    draft.insert_after(index, new, spaced=not new.startswith(CLOSING_MARKS))


def _inflect(draft: Draft, index: int, form: str) -> None:
    base = verb_base(draft.form(index))
    if base is None:
        raise CannotEdit
    draft.replace(index, inflect(base, cast(Form, form)))


def _govern(draft: Draft, index: int, new: str) -> None:
    """ "looked" → "seemed to look"."""
    _inflect(draft, index, "base")
    draft.insert_before(index, new)


OPERATIONS: dict[str, Callable[[Draft, int, str], None]] = {
    "WRITE": Draft.replace,
    "ERASE": _erase,
    "PREPEND": Draft.insert_before,
    "APPEND": _append,
    "INFLECT": _inflect,
    "GOVERN": _govern,
}
