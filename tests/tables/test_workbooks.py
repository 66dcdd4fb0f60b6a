import io
import zipfile

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from mightnot.errors import InputError
from mightnot.tables.escaping import from_sheet, to_sheet
from mightnot.tables.writers import write_xlsx

NAME = "First_x0020_Name"


def as_excel_saves(text):
    """A sheet whose second row is a shared string, spelled in the XML as `text`."""
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.save(plain := io.BytesIO())
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    added = {
        "</sheetData>": '<row r="2"><c r="A2" t="s"><v>0</v></c></row>',
        "</Types>": f'<Override PartName="/xl/sharedStrings2.xml" ContentType="{kind}"/>',
    }
    with (
        zipfile.ZipFile(plain) as source,
        zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name).decode()
            for end, addition in added.items():
                part = part.replace(end, addition + end)
            target.writestr(name, part)
        space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        target.writestr("xl/sharedStrings2.xml", f'<sst xmlns="{space}"><si><t>{text}</t></si></sst>')
    return content.getvalue()


def test_excels_escapes_are_undone_once(read_texts):
    assert read_texts("a.xlsx", as_excel_saves("First_x005F_x0020_Name_x000D_")) == [NAME + "\r"]


def test_what_looks_like_an_escape_survives_writing(read, tmp_path):
    row = {NAME: f"={NAME} ", "text": "a_x000D_b\r\x1b"}
    write_xlsx([row], path := tmp_path / "out.xlsx", uniform=True)
    assert [record.fields for record in read("in.xlsx", path.read_bytes())] == [row]
    assert [(cell.value, cell.data_type) for cell in openpyxl.load_workbook(path).active["A"]] == [
        (NAME, "s"),
        (f"={NAME} ", "s"),
    ]


@given(st.lists(st.sampled_from(["_", "x0020", "x000D", "x005F", "\r", "a"]), max_size=8).map("".join))
@example("_x000D\r")
def test_any_text_comes_back_here_and_by_the_standard(text):
    runs = to_sheet(text)
    assert from_sheet("".join(runs)) == "".join(map(unescape, runs)) == text


def test_too_many_columns_are_refused(tmp_path):
    with pytest.raises(InputError, match="16,384 columns"):
        write_xlsx([dict.fromkeys(map(str, range(16_385)))], tmp_path / "out.xlsx", uniform=True)
    assert not list(tmp_path.iterdir())


def test_a_huge_cell_is_refused_before_it_is_parsed(read, monkeypatch):
    content = as_excel_saves("a" * 23_000_000)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(InputError, match="longer than the limit"):
        read("a.xlsx", content)
