"""Files of text, term and status."""

import itertools
import json
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.cli import run
from mightnot.corpus.statuses import gold_statuses
from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError
from mightnot.model.passages import SplitText
from mightnot.preparation import prepare
from mightnot.preparation.own.word_labels import moved
from mightnot.schema.rows import Span
from mightnot.text.words import split_words
from tests.preparation.test_own_files import NOUNS, all_rows, left_out, write_csv, write_jsonl

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.filterwarnings("ignore:a class of")]

HEADER = ["text", "term", "status"]
WORDINGS = {"present": "cfmd", "absent": "N/F", "possible": "TBC", "hypothetical": "if seen"}
ROWS = [[f"Rust on the {noun} {words}.", "rust", status] for status, words in WORDINGS.items() for noun in NOUNS]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "corpus"


def terms_of(folder):
    """The terms of each text, but for those of ROWS."""
    rows = (row for row in all_rows(folder) if not row.text.startswith("Rust on the"))
    return {row.text: [(row.text[a:b], status) for (a, b), status in gold_statuses(row).items()] for row in rows}


def prepared(out, *rows, header=HEADER):
    padded = [row + [""] * (len(header) - len(row)) for row in (*rows, *ROWS)]
    prepare(write_csv(out.with_suffix(".csv"), padded, header), out, labeller="none")
    return terms_of(out)


def test_term_rows_are_gold_and_each_split_has_every_status(out, capsys):
    assert run(["prepare", str(write_csv(out.with_suffix(".csv"), ROWS, HEADER)), "--out", str(out)]) == 0
    corpus = load_corpus(out)
    assert corpus.info["statuses"] == {status: {"train": 3, "dev": 1, "test": 1} for status in WORDINGS}
    assert all(row.gold and row.labels == {"negated": None, "uncertain": None} for row in all_rows(out))
    assert "Terms of each status" in capsys.readouterr().out


def test_columns_and_statuses_are_read_as_people_spell_them(out):
    rows = [["No leaks.", " LEAK ", "Negated"], ["Na is low.", "Na", "AFFIRMED."], ["Soot?", "soot", " Uncertain"]]
    assert prepared(out, *rows, header=["Sentence", "Concept", "ASSERTION"]) == {
        "No leaks.": [("leaks", "absent")],
        "Na is low.": [("Na", "present")],
        "Soot?": [("Soot", "possible")],
    }


def test_the_rows_of_one_text_become_one_row_and_only_a_repeat_is_a_duplicate(out):
    rows = [["No soot, but a leak.", "soot", "absent"], ["no  soot, but a LEAK.", "leak", "present"]]
    assert prepared(out, *rows, rows[0]) == {"No soot, but a leak.": [("soot", "absent"), ("leak", "present")]}
    assert list(load_corpus(out).info["counts"].values()) == [{"read": 23, "kept": 22, "duplicate": 1}]


def test_a_dispute_about_one_term_leaves_the_others(out):
    text = "No oil leak, but soot."
    rows = [[text, "oil leak", "absent"], [text, "soot", "present"], [text, "leak", "possible"]]
    assert prepared(out, *rows, ["A dent.", "dent", "absent"], ["A dent.", "dent", "present"]) == {
        text: [("soot", "present")]
    }
    lost = left_out(out)
    assert [(row["reason"], row["labels"]["term"]) for row in lost] == [
        ("conflicting", term) for term in ("oil leak", "leak", "dent", "dent")
    ]
    assert (lost[0]["same_as"], lost[1]["same_as"]) == (lost[1]["place"], lost[0]["place"])


@pytest.mark.parametrize(
    ("row", "reason", "cure"),
    [
        (["No soot.", "leak", "absent"], "term_not_found", "'leak' is not in its text"),
        (["No soot.", "", "absent"], "term_not_found", "the term is not in its text"),
        (["A leak, then no leak.", "leak", "absent"], "term_repeated", "give its start and end"),
        (["No soot.", "soot", "NA"], "without_status", "fill it in"),
        (["It has soot. Leaks too.", "soot. leaks", "present"], "term_across_sentences", "label each part"),
    ],
)
def test_a_term_that_cannot_be_used_is_named_with_its_cure(out, row, reason, cure):
    with pytest.warns(UserWarning, match=f"1 row.*line 2, where .*{cure}"):
        assert prepared(out, row) == {}
    assert [(one["reason"], one["text"], one["labels"]["term"]) for one in left_out(out)] == [(reason, *row[:2])]


@pytest.mark.parametrize(
    ("term", "start", "end", "expected"),
    [
        ("leak", "18", "22", (16, 20)),
        ("leak", "18.0", "", (16, 20)),
        ("", "4", "8", (2, 6)),
        ("then", "11", "14", (8, 12)),
    ],
    ids=["both", "start alone", "no term", "counted from 1, of a term that stands once"],
)
def test_offsets_count_the_characters_of_the_cell(out, term, start, end, expected):
    prepared(out, ["  A leak, then no leak.", term, "absent", start, end], header=[*HEADER, "Start", "End"])
    (row,) = (row for row in all_rows(out) if "leak" in row.text)
    assert (gold_statuses(row), row.labels) == ({expected: "absent"}, {"negated": None, "uncertain": None})


def test_a_term_in_other_words_is_taken_at_its_offsets_with_a_warning(out):
    with pytest.warns(UserWarning, match="line 2, which marks 'PNA' since 'pneumonia' is not in its text"):
        found = prepared(out, ["No PNA.", "pneumonia", "ａｂｓｅｎｔ", "3", "6"], header=[*HEADER, "start", "end"])
    assert found == {"No PNA.": [("PNA", "absent")]}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["No soot.", "soot", "historical"], "'historical' is not a status"),
        (["No soot.", "soot", "absent", "May"], "no offset"),
    ],
)
def test_a_cell_that_cannot_be_read_stops_with_its_line(out, row, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        prepared(out, row, header=[*HEADER, "start"])


def test_a_note_is_cut_as_assess_reads_it(out):
    note = (
        "It ran. The <b>non-stick</b> pan isn&#39;t bent.\nChecked for:\n- soot\n- oil  leaks\n\n" + "so " * 130 + "hot"
    )
    rows = [[note, term, "absent"] for term in ("stick", "bent", "soot", "oil leak", "hot")]
    found = prepared(out, *rows)
    assert found == {
        "The non-stick pan isn't bent.": [("stick", "absent"), ("bent", "absent")],
        "Checked for: - soot": [("soot", "absent")],
        "Checked for: - oil leaks": [("oil leaks", "absent")],
        "so " * 10 + "hot": [("hot", "absent")],
    }
    split = SplitText(note, "auto")
    read = [[word.text for word in one] for at in range(len(split.spans)) for one in split.windows(at, True)]
    assert all([word.text for word in split_words(text)] in read for text in found)


def test_a_text_keeps_its_label_from_one_file_and_its_term_from_another(tmp_path, out):
    labels = write_csv(tmp_path / "labels.csv", [["NO   SOOT.", "yes"]], ["text", "negated"])
    terms = write_csv(tmp_path / "terms.csv", [*ROWS, ["No soot.", "soot", "absent"]], HEADER)
    prepare([labels, terms], out, labeller="none")
    assert terms_of(out) == {"NO   SOOT.": [("SOOT", "absent")]}
    assert [row.labels["negated"] for row in all_rows(out) if "SOOT" in row.text] == [True]


def test_the_chances_that_assess_wrote_are_no_labels(out):
    found = prepared(out, ["No soot.", "soot", "absent", "0.9981", "0.0"], header=[*HEADER, "negation", "uncertainty"])
    assert found == {"No soot.": [("soot", "absent")]}


@pytest.mark.parametrize(
    ("columns", "cells", "warning"),
    [
        (["status"], ["present"], None),
        (["term", "status"], ["Spring", "open"], None),
        (["start", "end", "status"], ["1900", "1930", "confirmed"], None),
        (["term", "status"], ["Spring", "present"], "line 2: 'Spring' is not in its text"),
        (["term", "status"], ["rust", "open"], "line 2: 'open' is not a status"),
        (["term", "status"], ["rust", "present"], "labels whole texts under negated"),
    ],
)
def test_a_file_of_other_things_keeps_its_columns(out, columns, cells, warning):
    rows = [[text, status == "absent", *cells] for text, _, status in ROWS]
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "(?!a class of)")
        info = prepare(write_csv(out.with_suffix(".csv"), rows, ["text", "negated", *columns]), out, labeller="none")
    assert [warning in str(one.message) for one in caught] == [True] * bool(warning)
    assert "statuses" not in info
    assert all(not row.spans and [row.labels[name] for name in columns] == cells for row in all_rows(out))


def test_preparing_a_corpus_again_keeps_its_word_labels(toy_corpus, tmp_path, out):
    def kept(folder):
        splits = load_corpus(folder).splits
        return {split: [(row.text, row.spans, row.gold) for row in rows] for split, rows in splits.items()}

    prepared(out, ["No soot, but a leak.", "soot", "absent"], ["No soot, but a leak.", "leak", "possible"])
    for number, folder in enumerate([out, toy_corpus]):
        prepare(folder, tmp_path / str(number), labeller="none")
        assert kept(tmp_path / str(number)) == kept(folder)


def test_word_labels_of_another_shape_are_carried_and_broken_ones_refused(tmp_path, out):
    records = [{"text": text, "negated": status == "absent", "word_labels": ["O", "B"]} for text, _, status in ROWS]
    prepare(write_jsonl(tmp_path / "a.jsonl", records), out, labeller="none")
    assert json.loads((out / "dev.jsonl").read_text().splitlines()[0])["input_word_labels"] == ["O", "B"]
    records[1]["word_labels"] = [{"label": "part", "start": 90, "end": 99, "value": True}]
    with pytest.raises(InputError, match="line 2: the word label at 90:99 covers no word"):
        prepare(write_jsonl(tmp_path / "a.jsonl", records), out, labeller="none", overwrite=True)


@given(st.lists(st.text("aßİé.", min_size=1, max_size=4), min_size=1, max_size=5), st.data())
def test_a_span_follows_its_word_into_a_copy(words, data):
    at = data.draw(st.integers(0, len(words) - 1))
    start, copy = list(itertools.accumulate((len(word) + 1 for word in words), initial=0))[at], "  ".join(words).upper()
    (span,) = moved((Span("part", start, start + len(words[at]), (True,)),), " ".join(words), copy)
    assert copy[span.start : span.end] == words[at].upper()
