import csv
import datetime
import io
import json

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.cli.streams import text_output
from mightnot.errors import InputError
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.tables.arrays import write_npz
from mightnot.tables.escaping import printable, to_json
from mightnot.tables.labels import parse_label
from mightnot.tables.merging import Merger
from mightnot.tables.writers import write_csv, write_xlsx


def as_csv(rows, uniform=True):
    write_csv(rows, stream := io.StringIO(newline=""), uniform)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))


def test_csv_keeps_formulas_as_text_and_numbers_as_they_are():
    row = {"=a": "=1+1", "b": " @SUM(A1)", "c": "-2+3", "d": "-5", "e": "007", "f": None, "g": True}
    assert as_csv([row]) == [["'=a", *"bcdefg"], ["'=1+1", "' @SUM(A1)", "'-2+3", "-5", "007", "", "true"]]


def test_csv_has_a_column_for_a_field_that_comes_late():
    assert as_csv([{"a": 1}, {"b": [2]}], uniform=False) == [["a", "b"], ["1", ""], ["", "[2]"]]


def test_a_workbook_holds_no_formula_and_cuts_no_cell(tmp_path):
    write_xlsx([{"id": "007", "text": "=1+1", "score": 0.5}], path := tmp_path / "out.xlsx", uniform=True)
    with pytest.raises(InputError, match="too long for a sheet"):
        write_xlsx([{"text": "a" * 40_000}], path, uniform=True)
    cells = openpyxl.load_workbook(path).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), ("=1+1", "s"), (0.5, "n")]


def test_control_characters_are_spelled_out():
    assert printable("a\x1b[2J\x9b\u202e\n") == r"a\x1b[2J\x9b\u202e\n"
    assert printable("a\tb\r\nc\rd", keep_layout=True) == "a\tb\r\nc\\rd"
    assert to_json({"a": float("nan")}) == '{"a": null}'


@given(st.text())
def test_json_is_lossless_and_safe_to_show(text):
    line = to_json(text)
    assert json.loads(line) == text
    assert printable(line) == line


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), text_output(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_result_replaces_a_column_only_when_asked():
    row, result = {"Text": "No.", "negated": "mine"}, {"text": "No.", "negated": True}
    with pytest.warns(UserWarning, match="mightnot_negated"):
        merged = Merger(["Text"], ["text"], overwrite=False).merge(row, result)
    assert merged == {"text": "No.", "negated": "mine", "mightnot_negated": True}
    assert Merger(["Text"], ["text"], overwrite=True).merge(row, result) == result


def test_a_column_called_text_survives_when_another_is_read():
    with pytest.warns(UserWarning, match="mightnot_text"):
        merged = Merger(["title"], ["text"], overwrite=False).merge({"title": "a", "text": "b"}, {"text": "a"})
    assert merged == {"title": "a", "text": "b", "mightnot_text": "a"}


def test_batches_of_arrays_are_joined(tmp_path):
    whole = np.arange(15, dtype=np.float32).reshape(5, 3)
    batches = [{"all": part, "first": part[:, 0]} for part in (whole[:2], whole[2:])]
    assert write_npz(batches, tmp_path / "out.npz") == 5
    with np.load(tmp_path / "out.npz") as saved:
        assert saved["all"].tolist() == whole.tolist()
        assert saved["first"].tolist() == [0, 3, 6, 9, 12]


def test_labels_as_people_spell_them():
    def parsed(*cells, factor=NEGATION):
        return {parse_label(cell, factor, "line 3") for cell in cells}

    assert parsed(1, 1.0, " yes", "TRUE", True, "Negated", "negative") == {True}
    assert parsed("0", "No", False, "affirmed", "not\xa0negated") == {False}
    assert parsed(None, "", "N/A") == {None}
    assert parsed("PAST", factor=Factor(name="tense", field="tense", classes=("past", "future"))) == {"past"}
    with pytest.raises(InputError, match="line 3: 'negative' is not a class of uncertainty"):
        parsed("negative", factor=UNCERTAINTY)


def test_a_workbook_keeps_dates_as_dates_where_it_can(tmp_path):
    noon = datetime.datetime(2024, 1, 2, 12)
    row = {"a": noon, "b": noon.time(), "c": noon.replace(tzinfo=datetime.UTC), "d": datetime.date(1850, 1, 2)}
    write_xlsx([row], path := tmp_path / "out.xlsx", uniform=True)
    cells = openpyxl.load_workbook(path).active[2]
    assert [cell.value for cell in cells] == [noon, noon.time(), "2024-01-02T12:00:00+00:00", "1850-01-02"]
