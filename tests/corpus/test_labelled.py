"""The notation of docs/labelling.md, and the rows that are written in it."""

import pytest

from mightnot.corpus import labelled
from mightnot.corpus.labelled.markup import digest, marked_row, marks_of, stored_marks, without_text
from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.corpus.scopes import gold_scopes
from mightnot.errors import FormatError, InputError
from mightnot.training.recipe_files import load_recipe

LINE = "{<n No> [-rash]}, but the [ankle] is hot and {a [?sprain] is <e likely>}. |7"


def row_of(line):
    return marked_row(*marks_of(line), "test")


def labelled_as(row, label):
    return [(row.text[span.start : span.end], *span.values) for span in row.spans if span.label == label]


def test_a_line_gives_its_text_cues_scopes_and_certainty():
    row = row_of(LINE)
    assert row.text == "No rash, but the ankle is hot and a sprain is likely."
    assert (row.labels, row.gold) == ({"negated": True, "uncertain": True}, False)
    assert [(cue.factor, cue.text) for cue in row.cues] == [("negation", "No"), ("uncertainty", "likely")]
    assert (gold_scopes(row, "negation"), gold_scopes(row, "uncertainty")) == (
        {(0, 2): [(0, 7)]},
        {(46, 52): [(34, 52)]},
    )
    assert (labelled_as(row, "kind"), labelled_as(row, "certainty")) == ([("likely", "epistemic")], [(row.text, 7)])


@pytest.mark.parametrize(
    ("mark", "expected"),
    [("", (0, 0, 0)), ("-", (1, 0, 0)), ("?", (0, 1, 0)), ("?-", (1, 1, 0)), ("!", (0, 1, 1)), ("!-", (1, 1, 1))],
)
def test_a_terms_mark_gives_three_labels(mark, expected):
    row = row_of(f"A [{mark}leak].")
    assert [labelled_as(row, label) for label in ("denied", "doubted", "conditional")] == [
        [("leak", value)] for value in expected
    ]


def test_cues_of_one_kind_in_one_scope_are_the_parts_of_one_cue():
    row = row_of("It {<e may> be {<n neither> cheap <n nor> fast}}.")
    parts = [(span.anchor, row.text[span.start : span.end]) for span in row.spans if span.values == ("cue",)]
    assert parts == [((10, 17), "neither"), ((10, 17), "nor"), ((3, 6), "may")]


def test_an_implied_denial_takes_its_whole_word_and_negates_no_sentence():
    row = row_of("A <i non>-[-smoker].")
    assert (row.labels["negated"], row.cues) == (False, ())
    assert labelled_as(row, "implied") == [(row.text, False), ("non-smoker", True)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A [leak.", "never closed"),
        ("A leak].", "closes nothing"),
        ("{A [big} leak].", "closes nothing"),
        ("A [ ] leak.", "closes nothing"),
        ("<z No> leak.", "begins no mark"),
        ("A leak. |10", "begins no mark"),
    ],
)
def test_a_broken_line_is_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        row_of(line)


def test_a_public_sentence_is_stored_without_its_text():
    (text, marks), stored = marks_of(LINE), without_text(LINE)
    assert stored_marks(stored) == (digest(text), marks)
    assert "rash" not in stored


def assert_trainable(rows):
    labels = load_recipe("default").words.labels
    assert len(rows) > 1000
    for row in rows:
        assert row_from_record(record_from_row(row), "") == row
        assert all(set(span.values) <= set(labels[span.label].classes) for span in row.spans), row.text


def test_every_written_row_can_be_trained_on():
    assert_trainable(list(labelled.written_rows()))


def test_every_labelled_public_row_finds_its_sentence(public_data, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    assert_trainable(list(labelled.public_rows()))


def test_the_marks_of_every_public_row_fit_together():
    files = [labelled.FOLDER / "public" / f"{name}.txt" for name in labelled.PUBLIC_TEXTS]
    stored = [stored_marks(line) for file in files for line in file.read_text("utf-8").splitlines()]
    assert all(marks == sorted(marks, key=lambda mark: mark[0]) for _, marks in stored)
    assert_trainable([marked_row("x" * (marks[-1][0] if marks else 1), marks, "test") for _, marks in stored])


def test_a_fault_names_its_file_and_line(tmp_path, monkeypatch):
    for name, content in ("written/notes.txt", "A [leak].\nA [leak.\n"), ("public/web.txt", without_text(LINE)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(labelled, "FOLDER", tmp_path)
    monkeypatch.setattr(labelled, "PUBLIC_TEXTS", {"web": lambda: ["Another sentence."]})
    with pytest.raises(FormatError, match=r"notes\.txt, line 2: .*never closed"):
        list(labelled.written_rows())
    with pytest.raises(FormatError, match=r"web\.txt, line 1 labels a sentence that web lacks"):
        list(labelled.public_rows())
