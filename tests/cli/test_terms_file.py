import openpyxl
import pytest

from mightnot.cli.terms_file import read_terms
from mightnot.errors import InputError

TERMS = ["fever", "chest pain", "diabetes, type 2"]


@pytest.fixture
def read(tmp_path):
    def read(name, content, column=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_terms(str(tmp_path / name), column, None, None)

    return read


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.txt", "fever\nchest pain\ndiabetes, type 2", None),
        ("a.txt", " fever \r\n\r\nchest pain\r\ndiabetes, type 2\r\n".encode("utf-16"), None),
        ("a.md", "- fever\n* chest pain,\n3. diabetes, type 2\n", None),
        ("a.csv", '\ufefffever,\nchest pain,\n"diabetes, type 2",\n', None),
        ("a.csv", 'Our list\nfever\nchest pain\n"diabetes, type 2"\n', "our list"),
        ("a.csv", "code;label\nR50;fever\nR07;chest pain\nR00;\nE11;diabetes, type 2\n", "label"),
        ("a.tsv", "R50\tfever\nR07\tchest pain\nE11\tdiabetes, type 2\n", "2"),
        ("a.json", '["fever", "chest pain", "diabetes, type 2"]', None),
        ("a.json", '{"terms": ["fever", "chest pain", "diabetes, type 2"]}', None),
        ("a.jsonl", "".join(f'{{"name": "x", "term": "{term}"}}\n' for term in TERMS), None),
    ],
)
def test_lists_as_people_save_them(read, name, content, column):
    assert read(name, content, column) == TERMS


@pytest.mark.parametrize(
    ("content", "header"),
    [("Findings\nfever\n", "Findings"), ("name,Term\nx,fever\n", "Term"), ("symptom,code\nfever,R50\n", "symptom")],
)
def test_a_row_that_is_taken_for_a_header_is_named(read, content, header):
    with pytest.warns(UserWarning, match=f"line 1: took '{header}' for a header"):
        assert read("a.csv", content) == ["fever"]


def test_terms_joined_by_commas_get_a_warning(read):
    with pytest.warns(UserWarning, match="taken as one term"):
        read("a.txt", "fever, cough, rash\n")


def test_a_workbooks_sheet_is_chosen_by_its_own_option(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["cough"])
    sheet = book.create_sheet("mine")
    for row in (["Our terms"], [], ["code", "term"], ["R50", "fever"], ["X", 911]):
        sheet.append(row)
    book.save(path := str(tmp_path / "a.xlsx"))
    with pytest.warns(UserWarning, match="--terms-sheet"):
        assert read_terms(path, None, None, None) == ["cough"]
    with pytest.warns(UserWarning, match="skipped 1 row"):
        assert read_terms(path, None, "mine", None) == ["fever", "911"]


@pytest.mark.parametrize(
    ("name", "content", "column", "message"),
    [
        ("a.txt", "\n", None, "no terms"),
        ("a.csv", "fever,symptom\naspirin,drug\n", None, "several columns"),
        ("a.csv", "term, code\nfever, R50\n", None, "looks like a table"),
        ("a.csv", "code,label\nR50,fever\n", "term", "'code', 'label'"),
        ("a.csv", "R50,fever\n", "3", "column 3"),
        ("a.json", '{"fever": ["pyrexia"], "cough": []}', None, "--terms-column"),
    ],
)
def test_an_unclear_list_is_refused(read, name, content, column, message):
    with pytest.raises(InputError, match=message):
        read(name, content, column)
