import csv
import datetime
import gzip
import io
import json
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.errors import InputError, MissingExtraError
from mightnot.tables.reader import open_table
from mightnot.tables.records import MAX_ROW_CHARACTERS

CLEAN = 'id,text\n007,"It isn’t cheap, at €5."\n008,\n009,"The café\nmay shut."\n'
ROWS = [
    {"id": "007", "text": "It isn’t cheap, at €5."},
    {"id": "008", "text": ""},
    {"id": "009", "text": "The café\nmay shut."},
]
TABS = CLEAN.replace(",", "\t").replace("cheap\t", "cheap,")
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)


def texts(records):
    return [text for record in records for text in record.texts]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A3"].number_format = "000"
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16-unmarked.csv": CLEAN.encode("utf-16-be"),
    "windows.csv": CLEAN.encode("cp1252"),
    "crlf.csv": CLEAN.replace("\n", "\r\n").replace("é\r", "é"),
    "semicolons.csv": TABS.replace("\t", ";"),
    "sep.csv": "sep=;\n" + TABS.replace("\t", ";"),
    "title.csv": "Reviews,\nExported:,2024-03-01\n\n" + CLEAN,
    "title-with-comma.csv": "Shop reviews, March\n\n" + CLEAN,
    "two-row-header.csv": "Key,Details\n" + CLEAN,
    "blank-rows.csv": "\n" + CLEAN.replace("008", ",\n\n008") + ",\n\x1a",
    "spaces.csv": CLEAN.replace("id,text", " id ,\xa0text "),
    "padded.csv": CLEAN.replace(',"', ', "').replace("id,", "id, "),
    "margins.csv": 'id,text,,\n007,"It isn’t cheap, at €5.",,\n008,,,\n009,"The café\nmay shut.",,\n',
    "tabs.tsv": TABS,
    "excel-unicode.txt": TABS.encode("utf-16"),
    "no-suffix": CLEAN,
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": JSONL,
    "lines.json": JSONL.replace("\n", "\r\n\r\n"),
    "lines": JSONL,
    "array.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "data": ROWS}),
    "pandas.json": json.dumps({key: dict(enumerate(row[key] for row in ROWS)) for key in ROWS[0]}),
    "lists.json": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_clean_rows(read, name):
    records = read(name, SAVED[name])
    assert [record.fields for record in records] == ROWS
    assert texts(records) == [row["text"] for row in ROWS]


def test_standard_input_may_be_packed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    with open_table("-") as table:
        assert [record.fields for record in table.records] == ROWS


def test_a_workbook_reads_as_it_is_shown(read):
    day = datetime.date(2024, 3, 1)
    content = workbook(About=[["Our export"]], Data=[["Reviews"], ["ID", "Text ", "day"], [7, "It broke.", day]])
    with pytest.warns(UserWarning) as caught:
        (record,) = read("book.xlsx", content)
    assert "reading only 'Data'" in str(caught[0].message)
    assert record.fields == {"ID": "007", "Text": "It broke.", "day": day}
    with pytest.raises(InputError, match="--sheet one of"):
        read("book.xlsx", content, sheet="Other")


def test_parquet(read):
    pyarrow = pytest.importorskip("pyarrow")
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.Table.from_pylist(ROWS), file := io.BytesIO())
    assert [record.fields for record in read("rows.parquet", file.getvalue())] == ROWS
    with pytest.raises(InputError, match="not a readable Parquet"):
        read("cut.parquet", file.getvalue()[:-9])


def test_parquet_names_its_extra(read, monkeypatch):
    monkeypatch.delitem(sys.modules, "mightnot.tables.parquet", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MissingExtraError, match=r"\[parquet\]"):
        read("rows.parquet", b"PAR1")


@pytest.mark.parametrize(
    "lines",
    [
        ["Well, it broke.", "Yes, it did."],
        ["Text, video and audio do not play.", "Sadly, that is all."],
        ['"Great" he said', '"Never closed', "[1] It works"],
        ["[1] It works", "review"],
    ],
)
@pytest.mark.parametrize("name", ["notes.txt", "notes"])
def test_plain_text_is_not_taken_for_a_table(read, name, lines):
    assert texts(read(name, "\r\n\r\n".join(lines))) == lines


def test_one_column_keeps_its_commas_and_empty_cells(read):
    content = 'Text\nWell, it broke.\n""\n\nYes, it did.\n"Great" he said\n'
    assert texts(read("one.csv", content)) == ["Well, it broke.", "", "Yes, it did.", '"Great" he said']


def test_tabs_need_no_quoting(read):
    content = 'text\tid\n"Never closed\t1\nIt works\t2\n"Great" he said\t3\n'
    assert texts(read("raw.tsv", content)) == ['"Never closed', "It works", '"Great" he said']


@pytest.mark.parametrize(
    "content",
    [
        "id,REVIEW\n1,It does not work\n",
        "kind,words\nreview,It does not work\n",
        "review,said\n5,It does not work\n",
        "text,summary\nIt does not work,A very poor buy\n",
        ",words\n0,It does not work\n",
    ],
)
def test_an_obvious_text_column_is_found(read, content):
    assert texts(read("rows.csv", content)) == ["It does not work"]


def test_options_settle_what_is_not_obvious(read):
    content = "pros,Big Cons\nIt is very cheap,It does not work\n"
    with pytest.raises(InputError, match=r"'pros', 'Big Cons'.*--column"):
        read("rows.csv", content)
    assert texts(read("rows.csv", content, columns=("big cons",))) == ["It does not work"]
    assert texts(read("rows.csv", content, text_count=2)) == ["It is very cheap", "It does not work"]
    assert texts(read("rows.csv", "1,It broke at once.\n", header=False)) == ["It broke at once."]
    assert texts(read("mac.txt", "café".encode("mac_roman"), encoding="mac_roman")) == ["café"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"a\nb"\n2,Well, no\n', "line 4 has a cell outside"),
        ("a.csv", "id,text\n1,Well, no\n2,Yes, sure\n3,So, so\n", "line 2 has a cell outside"),
        ("a.csv", 'id,text\n1,fine\n2,"open\n3,fine\n', "line 3 has a quote"),
        ("a.csv", "1,It broke at once.\n2,It did not last.\n", "line 1 .*--no-header"),
        ("a.csv", "it broke at once\nit did not last\n", "line 1 .*--no-header"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', "line 3 is not valid JSON"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}', "line 3 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": ["b"]}', "line 2: 'text' holds a list"),
        ("a.jsonl", '{"text": "a"}\n5', "line 2 is not an object"),
        ("a.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut gzip"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a readable xlsx"),
        ("a.txt", "é\n".encode() * 300 + b"isn\x92t", "line 301 is not valid utf-8"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        ("a.png", bytes(range(256)), "not a text file"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "shape"), [("a.txt", "a\n%s\n"), ("a.csv", "id,text\n1,%s\n"), ("a.jsonl", '"a"\n"%s"\n')]
)
def test_the_row_limit(read, name, shape):
    assert len(texts(read(name, shape % ("a" * (MAX_ROW_CHARACTERS - 9))))[-1]) == MAX_ROW_CHARACTERS - 9
    for size in (MAX_ROW_CHARACTERS + 1, 3 * MAX_ROW_CHARACTERS):
        with pytest.raises(InputError, match="line 2 is longer than the limit of 1,000,000"):
            read(name, shape % ("a" * size))


@pytest.mark.parametrize(
    ("name", "content", "message", "last"),
    [
        ("a.txt", "Fine.\nDas ist nicht sehr gut.", "line 2 does not look like English", None),
        ("a.txt", "Это не работает", "line 1 does not look like English", None),
        ("a.txt", b"It is.\n" * 9000 + b"isn\x92t", "is not UTF-8", "isn’t"),
        ("a.csv", 'id,text\n1,"It is not\n2,It is 12"\n', "line 2 has a quote that joins 2 lines", None),
        ("a.csv", "text,id\nfine,1\nshort\n", "line 3 has 1 of 2 cells", "short"),
        ("a.csv", "text,id,id\nfine,1,2\n", "calling the second 'id_3'", "fine"),
        ("a.jsonl", '{"text": "a"}\n{"id": 1}', "line 2 has no 'text'", ""),
        ("a.jsonl", r'{"text": "a\ud83d"}', "line 1 has a broken character", "a\ufffd"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_doubtful_input_gets_a_warning(read, name, content, message, last):
    with pytest.warns(UserWarning, match=message):
        found = texts(read(name, content))
    assert last in (None, found[-1])


@pytest.mark.filterwarnings("error")
def test_english_with_foreign_names_gets_no_warning(read):
    assert len(read("a.txt", "We saw Rio de la Plata and it was fine.\nα-actin rose 😀\nLos Angeles")) == 3


def test_rows_come_before_the_input_is_read_to_its_end(monkeypatch):
    source = io.BytesIO(b"id,text\n" + b"1,It broke.\n" * 200_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    with open_table("-") as table:
        assert next(table.records).place == "standard input line 2"
    assert source.tell() < 100_000


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.text("ab ,;\t|\"'\n\ré", max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(tmp_path_factory, cells, delimiter):
    # A cell with tabs and line breaks cannot be told from rows between two stray quotes.
    cells = [cell.replace("\t", "") if delimiter == "\t" and set(cell) & set("\r\n") else cell for cell in cells]
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    with open_table(path) as table:
        assert texts(table.records) == cells


def test_a_formula_with_no_saved_value_is_read_as_text(read):
    book = openpyxl.Workbook()
    for row in (["text", "note"], ["It works.", None], ["=not great", "=1+1"]):
        book.active.append(row)
    book.active["B2"].number_format = "0.0"  # a cell that is stored, yet empty
    book.save(content := io.BytesIO())
    with pytest.warns(UserWarning, match="row 3 has a formula"):
        records = read("rows.xlsx", content.getvalue())
    assert [list(record.fields.values()) for record in records] == [["It works.", ""], ["=not great", "=1+1"]]
