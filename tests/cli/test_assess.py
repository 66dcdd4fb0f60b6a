import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from mightnot.cli import streams

OLD_MODEL = Path(__file__).parents[1] / "formats" / "v1" / "exported"
NOTES = "id,text\n007,She has a cough. She has no fever.\n008,All is well.\n009,\n010,=He may have pneumonia.\n"
TERMS = ["--term", "fever", "--term", "cough", "--term", "pneumonia"]


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(streams, "CHUNK_ROWS", 3)
    (path := Path("notes.csv")).write_text(NOTES)
    return path


def records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_typed_texts_give_a_table(cli):
    assert cli("assess", *TERMS, "She has a cough.", "No\x1b fevers.").out.splitlines() == [
        "row  status   term   cues  context",
        "1    present  cough  -     She has a [cough].",
        r"2    absent   fever  No    No\x1b [fevers].",
    ]


def test_a_workbook_gets_one_record_for_each_mention(cli):
    Path("findings.txt").write_text("fever\ncough\npneumonia\n")
    printed = cli("assess", "--input", "notes.csv", "--terms", "findings.txt", "--output", "findings.xlsx")
    assert (printed.out, printed.err.partition(" and ")[0]) == ("", "2 of 4 row(s) have no mention")
    header, *rows = openpyxl.load_workbook("findings.xlsx").active.values
    assert " ".join(header) == "id row term mention status cue_words context start end negation uncertainty cues"
    assert [row[:9] for row in rows] == [
        ("007", 1, "cough", "cough", "present", None, "She has a [cough]. She has no fever.", 10, 15),
        ("007", 1, "fever", "fever", "absent", "no", "She has a cough. She has no [fever].", 28, 33),
        ("010", 4, "pneumonia", "pneumonia", "possible", "may", "=He may have [pneumonia].", 13, 22),
    ]
    assert json.loads(rows[1][-1])[0]["scope"] == [[28, 33]]


def test_writing_over_the_input_must_keep_every_row_and_text(cli, notes):
    command = ["assess", *TERMS, "-i", notes, "-o", notes]
    both = ["--keep-text", "--keep-unmatched"]
    for options in ([], both[:1], both[1:], [*both, "--format", "table"]):
        assert "would lose" in cli(*command, *options, status=2).err
    assert notes.read_text() == NOTES
    assert cli(*command, *both).err == ""
    assert [(row["id"], row["text"][:6], row["status"]) for row in csv.DictReader(io.StringIO(notes.read_text()))] == [
        ("007", "She ha", "present"),
        ("007", "She ha", "absent"),
        ("008", "All is", ""),
        ("009", "", ""),
        ("010", "'=He m", "possible"),
    ]


def test_no_mention_gives_the_usual_header_and_the_users_columns_stay(cli, notes):
    notes.write_text("status,note\nnew,She has no fever.\n")
    found, empty = (cli("assess", "--term", term, "-i", notes, "--format", "csv").out for term in ("fever", "rash"))
    assert empty.splitlines() == found.splitlines()[:1]
    (row,) = csv.DictReader(io.StringIO(found))
    assert (row["status"], row["mightnot_status"]) == ("new", "absent")


def test_a_record_holds_only_the_words_near_its_mention(cli):
    text = "Everything is fine. " * 100 + "She has\nno fever. " + "Everything is fine. " * 100
    (record,) = records(cli("assess", *TERMS, text, "--format", "jsonl"))
    assert (
        record["context"]
        == "… is fine. Everything is fine. She has no [fever]. Everything is fine. Everything is fine. …"
    )
    assert "text" not in record


@pytest.mark.parametrize(
    ("spans", "label"),
    [
        ([[11, 16]], None),
        ([[11, 16, "SIGN"]], "SIGN"),
        ([{"start": 11, "end": 16, "label": "SIGN", "text": "fever"}], "SIGN"),
        ([{"start": 3, "end": 4, "start_char": 11, "end_char": 16}], None),
        ("[(11, 16, 'SIGN')]", "SIGN"),
    ],
)
def test_a_taggers_spans(cli, spans, label):
    rows = [{"id": 1, "text": "All is well."}, {"id": 2, "text": "She has no fever.", "ents": spans}]
    Path("tagged.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (record,) = records(cli("assess", "-i", "tagged.jsonl", "--spans", "ents"))
    assert [record[name] for name in ("id", "row", "term", "mention", "status")] == [2, 2, label, "fever", "absent"]
    assert record["span"] == (spans[0] if isinstance(spans, list) else [11, 16, "SIGN"])
    assert "ents" not in record


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([[11, 99]], "outside its 17 characters"),
        ([[3, 4]], "covers no word"),
        ([11, 16], "has the span 11"),
        ([["11", 16]], "write a list"),
        ("fever", "where its spans belong"),
        ([{"start": 0, "end": 3, "text": "fever"}], "holds 'She', not 'fever'"),
    ],
)
def test_a_bad_span_is_named_by_its_line(cli, spans, message):
    rows = [{"text": "All is well.", "ents": []}, {"text": "She has no fever.", "ents": spans}]
    Path("tagged.jsonl").write_text("\n".join(map(json.dumps, rows)))
    error = cli("assess", "-i", "tagged.jsonl", "--spans", "ents", status=2).err
    assert "tagged.jsonl line 2" in error
    assert message in error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["No fever."], "either terms or spans"),
        (["-i", "notes.csv", "--term", "a", "--spans", "id"], "either terms or spans"),
        (["-i", "notes.csv", "--spans", "ents"], "one of 'id', 'text'"),
        (["No fever.", "--spans", "ents"], "--input"),
        (["No fever.", "--term", " "], "is empty"),
        (["No fever.", "--term", "a", "--terms-column", "b"], "name it with --terms"),
        (["--terms", "-"], "both come from standard input"),
        (["No fever.", "--terms", "notes.csv", "--terms-column", "text", "-o", "notes.csv"], "lose its terms"),
        (["-i", "notes.csv", *TERMS, "--model", OLD_MODEL, "--format", "json"], "word labels"),
    ],
)
def test_bad_input_is_refused_before_any_output(cli, arguments, message):
    printed = cli("assess", *arguments, status=2)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


@pytest.mark.parametrize(("term", "cure"), [("fever,cough", "repeat --term"), ("findings.txt", "--terms findings.txt")])
def test_a_likely_slip_in_a_term_gets_a_warning(cli, term, cure):
    assert cure in cli("assess", "--term", term, "No fever.").err
