import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.errors import InputError
from mightnot.text.shorthand import Shorthand
from mightnot.text.terms import TermFinder


def mentions(terms, text, shorthand=None):
    return [(text[start:end], term) for start, end, term in TermFinder(terms).find(text, shorthand)]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        *(pair.split("/") for pair in ["fever/FEVERS", "rash/rashes", "allergy/allergies", "foot/feet", "UTI/UTIs"]),
        *(pair.split("/") for pair in ["embolus/emboli", "metastasis/metastases", "vertebra/vertebrae", "calf/calves"]),
        *(pair.split("/") for pair in ["diverticulum/diverticula", "apex/apices", "woman/women", "ganglion/ganglia"]),
        ("chest pain", "Chest \r\n\tpains"),
        ("chest pain", "chest</b>&nbsp;pain"),
        ("Crohn's disease", "CROHN’S disease"),
        ("Crohn’s disease", "Crohn&#39;s disease"),
        ("Straße", "STRASSE"),
        ("café", "cafe\u0301"),
        ("COVID-19", "covid‑19"),
        ("C++", "c++"),
    ],
)
def test_a_term_is_found_however_it_is_written(term, written):
    assert mentions([term], f"İß ﬁ \ud83d no {written}, ok") == [(written, term)]


def test_only_whole_words_match():
    text = "Non-tender, tenderness, pretender; Ann's can't has cola"
    assert mentions(["tender", "ann", "can", "s", "HA", "colon"], text) == [("tender", "tender"), ("Ann", "ann")]


def test_the_longest_of_overlapping_mentions_wins():
    terms = ["pain", "left chest", "chest pain at rest", "left"]
    assert [term for _, term in mentions(terms, "left chest pain at rest, pain")] == ["left", terms[2], "pain"]


def test_a_listed_term_beats_a_plural_and_a_later_spelling():
    assert mentions(["glass", "Glasses", "glasses"], "glasses glass") == [("glasses", "Glasses"), ("glass", "glass")]


def test_a_term_is_found_in_shorthand():
    found = mentions(
        ["shortness of breath", "CP"], "No SOB or CP", Shorthand({"sob": "shortness of breath", "cp": "pain"})
    )
    assert found == [("SOB", "shortness of breath"), ("CP", "CP")]


@pytest.mark.parametrize("terms", [[], [""], ["fever", " "], [3], None, b"fever"])
def test_bad_terms_are_refused(terms):
    with pytest.raises(InputError):
        TermFinder(terms)


def test_a_finder_pickles():
    assert pickle.loads(pickle.dumps(TermFinder(["cough"]))).find("a cough") == [(2, 7, "cough")]


@given(st.text(st.characters(exclude_characters="<&]")), st.text(st.characters(exclude_characters=">")))
def test_offsets_hold_in_any_surroundings(before, after):
    start = len(before) + 1
    assert (start, start + 5, "fever") in TermFinder(["fever"]).find(f"{before} FEVER {after}")
