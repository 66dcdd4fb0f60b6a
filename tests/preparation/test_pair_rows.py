"""Files of text and rewrite."""

import itertools

import pytest

from mightnot.cli import run
from mightnot.corpus.store import load_corpus
from mightnot.editing.tags import apply_tags
from mightnot.errors import InputError
from mightnot.preparation import prepare
from mightnot.schema.moves import Lesson, Move
from mightnot.text.words import split_words
from tests.preparation.test_own_files import NOUNS, TRAITS, all_rows, left_out, write_csv, write_jsonl

pytestmark = pytest.mark.filterwarnings("ignore:(a class of|few rows|.*no label column)")

HEADER = ["text", "rewrite", "direction", "at"]
ROWS = [[f"My {noun} is {trait}.", f"My {noun} is not {trait}."] for noun, trait in itertools.product(NOUNS, TRAITS)]
NEGATE, AFFIRM, HEDGE, CERTAIN = (Move(name, target) for name in ("negation", "uncertainty") for target in (1, 0))
UNHEDGE = Move("uncertainty", 0, graded=True)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "corpus"


def pair_file(out, *rows, header=HEADER):
    return write_csv(out.with_suffix(".csv"), [row + [""] * (len(header) - len(row)) for row in (*rows, *ROWS)], header)


def prepared(out, *rows, header=HEADER):
    """The rows of the corpus, but for those of ROWS."""
    prepare(pair_file(out, *rows, header=header), out)
    return [row for row in all_rows(out) if not row.text.startswith("My ")]


def moves(rows):
    return {row.text: [lesson.move for lesson in row.lessons] for row in rows}


@pytest.mark.filterwarnings("error")
def test_each_pair_is_a_gold_row_whose_tags_give_its_rewrite(out, capsys):
    assert run(["prepare", str(pair_file(out)), "--out", str(out)]) == 0
    assert load_corpus(out).info["pairs"] == {"negated": {"train": 15, "dev": 5, "test": 5}}
    assert "Pairs in each direction" in capsys.readouterr().out
    for row in all_rows(out):
        (lesson,) = row.lessons
        assert row.gold and "negated" not in row.labels and lesson.good == (row.labels["rewrite"],)
        assert apply_tags(row.text, split_words(row.text), lesson.tags, contractions=False) == lesson.good[0]


@pytest.mark.filterwarnings("error")
def test_the_model_reads_which_move_a_pair_makes(out):
    rows = prepared(
        out,
        ["The door never shuts.", "The door shuts."],
        ["The roof leaks.", "The roof would appear to leak."],
        ["The tap probably drips.", "The tap drips."],
        ["If it rains, the path probably floods.", "If it rains, the path floods."],
    )
    assert moves(rows) == {
        "The door never shuts.": [AFFIRM],
        "The roof leaks.": [HEDGE],
        "The tap probably drips.": [CERTAIN, UNHEDGE],
        "If it rains, the path probably floods.": [UNHEDGE],
    }


@pytest.mark.parametrize("text", ["Sentence", "Original", "source", "before"])
def test_columns_and_cells_are_read_as_people_spell_them(out, text):
    (row,) = prepared(out, ["We pay the rent.", " refused. ", " Hedge"], header=[text, "Rewritten Text", "DIRECTION"])
    assert row.lessons == (Lesson(HEDGE, refusal="no_wording"),)


@pytest.mark.parametrize("at", ["Lived", "lived longer"])
def test_at_aims_the_move_at_a_verb(out, at):
    pair = ["Men who did not smoke lived longer.", "Men who did not smoke did not live longer.", "", at]
    assert moves(prepared(out, pair)) == {pair[0]: [Move("negation", 1, at=5)]}


def test_a_direction_stands_where_the_model_reads_no_change_and_is_warned_of(out):
    with pytest.warns(UserWarning, match="1 pair.*line 2.*does not read the change"):
        rows = prepared(out, ["The roof leaks.", "The roof leaks badly.", "uncertain"])
    assert moves(rows) == {"The roof leaks.": [HEDGE]}


def test_quotes_may_be_curly_on_one_side(out):
    assert moves(prepared(out, ["Al’s “van” runs.", 'Al\'s "van" may run.'])) == {'Al\'s "van" runs.': [HEDGE]}


def test_each_changed_sentence_is_a_row_without_markup(out):
    pair = ["It <b>is</b> old. It hums. The fan is on.", "It <b>is</b> not old. It hums. The fan is probably on."]
    assert moves(prepared(out, pair)) == {"It is old.": [NEGATE], "The fan is on.": [HEDGE]}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (["The roof leaks.", ""], "without_rewrite"),
        (["The roof leaks.", "REFUSED"], "without_direction"),
        (["The roof doesn't leak.", "The roof does  not leak."], "same_text"),
        (["The roof leaks. It drips.", "The roof does not leak."], "sentences_do_not_pair"),
        (["The roof leaks. It drips.", "REFUSED", "negated"], "sentences_do_not_pair"),
        (["The roof leaks.", "The roof does not leak.", "", "drips"], "at_not_found"),
        (["The roof leaks.", "The roof leaks badly."], "no_factor_differs"),
        (["The roof leaks.", "The roof might not leak."], "both_factors_differ"),
        (
            ["The roof leaks.", "Not one drop of rain has come in since we first moved here last year."],
            "edit_too_large",
        ),
    ],
)
def test_a_pair_that_cannot_be_used_is_listed_counted_and_warned_of(out, row, reason):
    with pytest.warns(UserWarning, match="1 pair.*left out.*line 2"):
        assert not prepared(out, row)
    (lost,) = left_out(out)
    assert (lost["reason"], lost["text"], lost["labels"].get("rewrite", "")) == (reason, *row[:2])
    assert list(load_corpus(out).info["counts"].values()) == [{"read": 26, "kept": 25, reason: 1}]


def test_a_text_may_have_several_rewrites_but_not_a_refusal_too(out):
    hedged = [["It hums.", "It may hum."], ["It hums.", "It probably hums."], ["it hums.", "it may hum."]]
    rows = prepared(out, *hedged, ["It hums.", "It does not hum."], ["It hums.", "REFUSED", "negated"])
    assert [row.lessons[0].good for row in rows] == [("It may hum.",), ("It probably hums.",)]
    assert [row["reason"] for row in left_out(out)] == ["duplicate", "conflicting", "conflicting"]
    assert sum(any(row.text == "It hums." for row in own) for own in load_corpus(out).splits.values()) == 1


def test_an_unknown_direction_and_too_few_pairs_are_errors(out):
    with pytest.raises(InputError, match=r"line 2: 'up' is not a direction; use one of negated"):
        prepared(out, ["It hums.", "It may hum.", "up"])
    with pytest.raises(InputError, match=r"1 usable text\(s\), 1 duplicate; give at least 5"):
        prepare(write_csv(out.with_suffix(".csv"), ROWS[:1] * 2, HEADER[:2]), out)


def test_json_rows_and_a_prepared_folder_give_the_same_lessons(out, tmp_path):
    prepare(write_jsonl(tmp_path / "pairs.jsonl", [dict(zip(HEADER, row, strict=False)) for row in ROWS]), out)
    prepare(out, tmp_path / "again")
    assert all(row.lessons for row in all_rows(out))
    assert [row.lessons for row in all_rows(tmp_path / "again")] == [row.lessons for row in all_rows(out)]


@pytest.mark.parametrize(
    ("column", "cell", "warning"),
    [("negated", "no", "not learned beside labels"), ("status", "changed", "is the output of rewrite")],
)
def test_a_file_with_labels_or_from_rewrite_is_no_file_of_pairs(out, column, cell, warning):
    with pytest.warns(UserWarning, match=warning):
        prepare(write_csv(out.with_suffix(".csv"), [[*row, cell] for row in ROWS], [*HEADER[:2], column]), out)
    rows = all_rows(out)
    assert len(rows) == 25 and not any(row.lessons for row in rows)
    assert {(row.text, row.labels["rewrite"], row.labels["negated"]) for row in rows} == {(*row, False) for row in ROWS}


@pytest.mark.parametrize(("cell", "warning"), [("yes", "has no label column"), ("Ask a lawyer first.", "are unlike")])
def test_a_column_that_is_only_called_rewrite_is_carried_through(out, cell, warning):
    with pytest.warns(UserWarning, match=warning):
        prepare(write_csv(out.with_suffix(".csv"), [[text, cell] for text, _ in ROWS], HEADER[:2]), out)
    assert {(row.labels["rewrite"], row.lessons) for row in all_rows(out)} == {(cell, ())}


def test_pairs_beside_a_file_of_labels_are_only_text(out, tmp_path):
    labels = write_csv(tmp_path / "labels.csv", [[text, "yes"] for _, text in ROWS], ["text", "negated"])
    with pytest.warns(UserWarning, match="corpus.csv are not learned"):
        prepare([labels, pair_file(out)], out)
    assert len(all_rows(out)) == 50 and not any(row.lessons for row in all_rows(out))
