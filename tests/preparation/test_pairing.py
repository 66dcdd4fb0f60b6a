"""From a family's marks to the relations that the comparer is taught."""

from itertools import product
from random import Random

import pytest

from mightnot.corpus.labelled.claims import MARKS, Line, written_families
from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.preparation.public.comparisons.pairing import paired, relations_of
from mightnot.schema.relations import AGREES, CONTRADICTS, UNRELATED, UNSURE
from mightnot.schema.rows import Row

FAMILY = [
    Line("+", "The lamp has two bulbs."),
    Line("+", "Two bulbs sit in the lamp."),
    Line("-", "The lamp doesn't have two bulbs."),
    Line("?", "The lamp may have two bulbs."),
    Line("x", "The lamp has three bulbs."),
    Line("0", "The kettle leaks."),
    Line("0", "My tent is small!"),
    Line("q+", "lamps with twin bulbs"),
]
STRANGER = Line("0", "Rain fell.")


def clause(line):
    return line.text.rstrip(".!").lower()


def lines_in(text, lines):
    return [line for line in lines if clause(line) in text.lower()]


def pairs_of(family, strangers):
    for seed in range(60):
        for text, counterparts in paired(family, strangers, Random(seed)):
            yield from ((text, one) for one in counterparts if one.text != text)


@pytest.mark.parametrize(
    ("pairs", "relations"),
    [
        ("+ +, - -, + ++, - --, q+ +, q- --", (AGREES,)),
        ("+ -, ++ --, q+ -, q- ++, + x, ++ x", (CONTRADICTS,)),
        ("0 +, 0 -, 0 q-, 0 ?, 0 x", (UNRELATED,)),
        ("? +, ? --, ? q+", (UNSURE,)),
        ("~ +", (CONTRADICTS, UNRELATED)),
        ("0 0, ? ?, x x, x -, x ?, x q+, ~ -, ~ x, ~ ~", ()),
    ],
)
def test_marks_give_relations(pairs, relations):
    for pair in pairs.split(", "):
        assert relations_of(*(Line(mark, "") for mark in pair.split())) == relations, pair


def test_the_order_of_two_marks_does_not_matter():
    for one, other in product([Line(mark, "") for mark in MARKS], repeat=2):
        assert relations_of(one, other) == relations_of(other, one)


def test_every_two_lines_whose_marks_settle_it_are_paired_once():
    texts = [line.text for line in FAMILY]
    rows = paired(FAMILY, [STRANGER.text], Random(0))
    found = [(text, one.text, one.relations) for text, others in rows for one in others if one.text != text]
    expected = [(a.text, b.text, relations_of(a, b)) for at, a in enumerate(FAMILY) for b in FAMILY[at + 1 :]]
    assert sorted(one for one in found if one[1] in texts) == sorted(one for one in expected if one[2])


def test_a_joined_aside_gives_no_pair_a_wrong_relation():
    joined = 0
    for text, counterpart in pairs_of(FAMILY, [STRANGER.text]):
        ours, theirs = (lines_in(one, [*FAMILY, STRANGER]) for one in (text, counterpart.text))
        found = {(AGREES,) if a == b else relations_of(a, b) for a, b in product(ours, theirs)}
        deciding = next(one for one in (CONTRADICTS, UNSURE, AGREES, UNRELATED) if (one,) in found)
        assert counterpart.relations == (deciding,), (text, counterpart)
        joined += len(theirs) > 1
    assert joined


def test_a_line_about_the_claim_is_never_the_aside():
    family = FAMILY[:5]
    for _, counterpart in pairs_of(family, [STRANGER.text, *(line.text for line in family)]):
        assert len(lines_in(counterpart.text, family)) == 1, counterpart


def test_the_claim_of_a_joined_text_is_its_own_clause():
    joined = [one for _, one in pairs_of(FAMILY, [STRANGER.text]) if one.claims[1] and one.relations != (UNRELATED,)]
    claims = {one.text[slice(*one.claims[1])].lower() for one in joined}
    assert claims and claims <= {clause(line) for line in FAMILY[:5]}


def test_stored_families_give_rows_that_can_be_read_back():
    rng = Random(0)
    for _, family in list(written_families())[::25]:
        for text, counterparts in paired(family, [STRANGER.text], rng):
            row = Row("1", text, {}, "written", True, counterparts=tuple(counterparts))
            assert row_from_record(record_from_row(row), "") == row
