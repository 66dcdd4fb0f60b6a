"""The stored families and opposites, and the public sets of pairs."""

from pathlib import Path

import pytest

from mightnot.corpus.labelled.claims import FOLDER, SIDES, SLOT, Line, line_of, written_families, written_opposites
from mightnot.corpus.sources import cannot, nevir, semantoneg, sick, stsb
from mightnot.errors import FormatError


@pytest.fixture(scope="module")
def families():
    return list(written_families())


@pytest.fixture
def data(public_data, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))


def test_brackets_mark_the_claim():
    assert line_of("- It is not new.", Path()) == Line("-", "It is not new.")
    assert line_of("++ Yes, [it is new], Al.", Path()) == Line("++", "Yes, it is new, Al.", (5, 14))
    assert line_of("++ [It], I hear, [is new].", Path()) == Line("++", "It, I hear, is new.", (0, 18))


@pytest.mark.parametrize("written", ["It is new.", "+", "+  ", "+It is new.", ""])
def test_a_line_needs_a_mark_and_a_text(written):
    with pytest.raises(FormatError, match="mend the line"):
        line_of(written, Path())


def test_every_stored_family_is_sound(families):
    assert {name for name, _ in families} == {file.stem for file in FOLDER.glob("*.txt")}
    assert [family for _, family in families if not any(line.mark in SIDES for line in family)] == []
    lines = [line for _, family in families for line in family]
    assert [line for line in lines if "]" in line.text or line.text != line.text.strip()] == []
    assert [line for line in lines if line.claim and not line.text[slice(*line.claim)].strip()] == []


def test_no_text_has_two_meanings_in_its_family(families):
    for _, family in families:
        meanings = {(line.text, SIDES.get(line.mark, line.mark)) for line in family}
        assert len(meanings) == len({line.text for line in family}), family


def test_every_stored_opposite_is_sound():
    entries = list(written_opposites())
    assert entries
    assert [one for one in entries if one.frame.count(SLOT) != 1 or set(one.left) & set(one.right)] == []
    assert [word for one in entries for word in one.left + one.right if not word or word != word.strip()] == []


def test_cannot_gives_claims_with_refutations(data):
    pairs = cannot.read_refutations()
    assert len(pairs) == 14970
    assert all(len(text.split()) > 1 for pair in pairs for text in pair)


def test_nevir_gives_twins(data):
    twins = nevir.read_twins()
    assert len(twins) == 1383
    assert all(text.strip() for one in twins for text in (*one.questions, *one.passages))


def test_sick_gives_three_labels(data):
    pairs = sick.read_pairs()
    assert (len(pairs), {label for *_, label in pairs}) == (4500, {"entailment", "contradiction", "neutral"})


def test_stsb_gives_ratings_up_to_five(data):
    ratings = [rating for *_, rating in stsb.read_pairs()]
    assert (len(ratings), min(ratings), max(ratings)) == (1500, 0, 5)


def test_semantoneg_gives_three_options(data):
    choices = semantoneg.read_choices()
    assert len(choices) == 3152
    assert all(len(one.options) == 3 and one.answer in range(3) for one in choices)
