"""Edits spoiled on purpose, so that the judge meets the slips that a tagger makes."""

from collections.abc import Iterator, Sequence
from random import Random

from mightnot.editing.differences import Wording
from mightnot.editing.general_edits import is_general
from mightnot.editing.tags import apply_tags, tag_fits
from mightnot.schema.factors import NEGATION
from mightnot.schema.moves import Move
from mightnot.text.words import Word, model_form

_NEGATIONS = ("NOT", "DO_NOT:do", "DO_NOT:does", "DO_NOT:did", "BEFORE:not")
_NEED_A_NEGATION = ("any", "anything", "ever", "at")
_DO_FOR_HAVE = {"have": "DO_NOT:do", "has": "DO_NOT:does", "had": "DO_NOT:did"}
_WRONG_FORMS = {
    "s": ("present", "past"),
    "present": ("s",),
    "past": ("past_plural", "s"),
    "past_plural": ("past",),
    "seems to": ("seem to",),
    "seem to": ("seems to",),
}


def spoiled(text: str, words: Sequence[Word], move: Move, tags: dict[int, str], rng: Random) -> str | None:
    right = apply_tags(text, words, tags)
    slips = list(_slips(words, move, tags, rng))
    rng.shuffle(slips)
    for slip in slips:
        output = apply_tags(text, words, slip)
        if right and output and output != text and not Wording(output).reads_as(Wording(right)):
            return output
    return None


def _slips(words: Sequence[Word], move: Move, tags: dict[int, str], rng: Random) -> Iterator[dict[int, str]]:
    if move.factor == NEGATION.name and move.adds and not any(tag in _NEGATIONS for tag in tags.values()):
        # "Neither party may not sign": the usual edit on top of the rare one.
        yield from (tags | {at: one} for at, one in _negations(words, max(tags) + 1)[:1])
    for index, tag in tags.items():
        operation, _, argument = tag.partition(":")
        others = {at: own for at, own in tags.items() if at != index}
        yield from (others | {index: f"{operation}:{wrong}"} for wrong in _WRONG_FORMS.get(argument, ()))
        is_half = is_general(tag) and any(is_general(tags.get(at, "")) for at in (index - 1, index + 1))
        if is_half or operation in ("FORM", "INFLECT") or model_form(words[index].text) in _NEED_A_NEGATION:
            yield others
        if operation in ("DROP_MODAL", "DROP_VERB", "DROP_FRAME") and not others:
            yield {index: "ERASE"}
        if tag == "NOT" and (do := _DO_FOR_HAVE.get(model_form(words[index].text))):
            yield others | {index: do}
        if tag in _NEGATIONS and move.factor == NEGATION.name and move.adds:
            fitting = [(at, one) for at, one in _negations(words, 0) if abs(at - index) > 1]
            yield from (others | {at: one} for at, one in rng.sample(fitting, min(2, len(fitting))))
        if operation in ("ADVERB", "AFTER", "MODAL", "MODAL_HAVE") and move.factor != NEGATION.name and index > 1:
            yield tags | {0: rng.choice(("BEFORE:i think", "BEFORE:perhaps"))}


def _negations(words: Sequence[Word], first: int) -> list[tuple[int, str]]:
    return [(at, tag) for at in range(first, len(words)) for tag in _NEGATIONS[:-1] if tag_fits(tag, words, at)]
