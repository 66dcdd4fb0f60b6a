import pytest

from benchmarks.shipped.cases import CASES
from mightnot.preparation.public.reserved import is_acceptance_case

OUTCOMES = ("REFUSED", "UNCHANGED")


@pytest.mark.parametrize("name", sorted(file.stem for file in CASES.glob("*.tsv")))
def test_every_text_of_a_case_file_is_kept_out_of_training(cases, name):
    cells = [case.get(column, "") for case in cases(name) for column in ("text", "left", "right", "accepted")]
    texts = [text for cell in cells for text in cell.split("|") if text and text not in OUTCOMES]
    assert texts
    assert [text for text in texts if not is_acceptance_case(text)] == []


def test_a_case_is_known_in_another_spelling_and_its_neighbour_is_free():
    assert is_acceptance_case("cats can not fly !")
    assert not is_acceptance_case("Cats cannot knit.")
