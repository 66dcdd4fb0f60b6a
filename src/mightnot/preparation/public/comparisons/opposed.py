"""Families made from opposites: each filler in its sentence, plain and negated."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from mightnot.corpus.labelled.claims import OTHER_CLAIM, SLOT, Family, Line, Opposites
from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.teacher.lessons import edit_of
from mightnot.editing.teacher.parsing import Parser
from mightnot.editing.teacher.teacher import teach
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Row

_PREDICATIVE = re.compile(r"(?:\b(?:is|are|was|were)|'s|'re|'m) \{\}\.$")
# Each as it is said and denied.
FRAMES = [
    (f"{subject} {{}}{end}", f"{subject} not {{}}{end}")
    for subject in ("It's", "That's", "You're", "I'm", "He's", "She's", "We're", "They're", "This is", "It was")
    for end in (".", ".", "!", ", you know.", " now.")
] + [("Is it {}?", "Is it not {}?"), ("Are you {}?", "Are you not {}?"), ("I know it's {}.", "I know it's not {}.")]
FILLERS_PER_SIDE = 2


def is_predicative(entry: Opposites) -> bool:
    return bool(_PREDICATIVE.search(entry.frame))


def framed_families(
    entries: Sequence[Opposites], strangers: Sequence[str], parser: Parser, rng: Random
) -> Iterator[Family]:
    """In each entry's own sentence, which the rule teacher negates."""
    parser.prepare(_filled(entry.frame, word) for entry in entries for word in (entry.left[0], entry.right[0]))
    for entry in entries:
        family = []
        for mark, opposite, words in ("+", "-", entry.left), ("-", "+", entry.right):
            family += [Line(mark, _filled(entry.frame, word)) for word in words]
            if denial := _negated(_filled(entry.frame, words[0]), parser):
                family.append(Line(opposite, denial))
        if is_predicative(entry):
            family.append(Line(OTHER_CLAIM, _filled(entry.frame, rng.choice(strangers))))
        yield family


def reframed_family(entry: Opposites, strangers: Sequence[str], rng: Random) -> Family:
    """In a sentence of few words, where nothing but the adjective tells the sides apart."""
    said, denied = rng.choice(FRAMES)
    family = [Line(OTHER_CLAIM, rng.choice((said, denied)).format(rng.choice(strangers)))]
    for mark, opposite, words in ("+", "-", entry.left), ("-", "+", entry.right):
        for word in rng.sample(words, min(FILLERS_PER_SIDE, len(words))):
            family += [Line(mark, said.format(word)), Line(opposite, denied.format(word))]
    return family


def _filled(frame: str, word: str) -> str:
    text = frame.replace(SLOT, word)
    return text[0].upper() + text[1:]


def _negated(text: str, parser: Parser) -> str | None:
    parse = parser.parse(text)
    row = teach(Row("", text, {}, "written", gold=False), parse)
    edit = None if row.labels[NEGATION.field] else edit_of(row, NEGATION.name)
    return apply_mended(text, parse.words, edit.tags) if edit and edit.tags else None
