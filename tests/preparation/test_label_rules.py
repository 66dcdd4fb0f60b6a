import random

import pytest

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.sieve import text_key
from mightnot.corpus.written import write_rows
from mightnot.corpus.written.templates import fill, read_marks
from mightnot.preparation.public.harmonise import harmonise
from mightnot.preparation.public.reserved import is_acceptance_case


def marked_row(marked):
    return row_from_cues("x", *read_marks(marked), "sfu")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Mine [n:did n't] ring", "Mine did [n:n't] ring"),
        ("i dont mind and never will", "i do[n:nt] mind and [n:never] will"),
        ("Nobody rang , maybe", "[n:Nobody] rang , [u:maybe]"),
        ("We [u:could n't] hear", "We [u:could] [n:n't] hear"),
        ("We [u:can't] hear", "We ca[n:n't] hear"),
        ("We [n:cannot] hear", "We can[n:not] hear"),
        ("It is [u:not] red", "It is [n:not] red"),
        ("[n:Not] only red , [n:no] doubt", "Not only red , no doubt"),
        ("A leak [n:cannot] be ruled out", "A leak [u:cannot be ruled out]"),
        ("Sold in [u:May] in a [u:can]", "Sold in May in a can"),
        ("Cells were negative for CD4", "Cells were [n:negative for] CD4"),
        ("I want a mint , nothing but mint", "I want a mint , nothing but mint"),
        ("No , see No . 5 on Windows NT", "No , see No . 5 on Windows NT"),
    ],
)
def test_harmonise(before, after):
    row, expected = harmonise(marked_row(before), mend_omissions=True), marked_row(after)
    assert (row.text, row.cues, row.labels) == (expected.text, expected.cues, expected.labels)
    assert row.gold == (expected.labels == marked_row(before).labels)


def test_a_corpus_keeps_its_own_convention_unless_omissions_are_mended():
    row = marked_row("Its role is [u:not known] without yeast")
    assert harmonise(row) == row


def test_templates_fill_choices_slots_and_verb_forms():
    words = {"act": ["eat/eats/ate/eaten a {food}"], "food": ["egg"]}
    assert fill("<Bo|Bo> {act.past}.", words, random.Random(0)) == "Bo ate an egg."


@pytest.fixture(scope="module")
def written():
    return write_rows(0)


def test_written_rows_are_distinct_clean_and_model_labelled(written):
    assert len({text_key(row.text) for row in written}) == len({row.id for row in written}) > 4000
    assert len({tuple(row.labels.values()) for row in written}) == 4
    for row in written:
        assert not row.gold
        assert not set(row.text) & set("<>{}[]|"), row.text
        assert all(row.text[cue.start : cue.end] == cue.text for cue in row.cues)


def test_no_acceptance_case_is_written_or_can_be_gathered(written, cases):
    texts = [case["text"] for case in cases("analyze") + cases("rewrite")]
    assert all(map(is_acceptance_case, texts))
    assert not any(is_acceptance_case(row.text) for row in written)
