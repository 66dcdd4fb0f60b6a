"""The options of rewrite, and flip, through the shipped model."""

import csv
import io
import json
from pathlib import Path

import pytest

import mightnot
from mightnot.cli import options, streams

OLDER = Path(__file__).parents[1] / "formats/v2/exported"
BOTH = "The room was clean and the staff were friendly."
FIRST = "The room was not clean and the staff were friendly."
SECOND = "The room was clean and the staff were not friendly."
TEXTS = ["The lamp is bright.", "", "The bus probably doesn't stop here."]
NEGATE = ("rewrite", "--negated", "--no-contractions")


@pytest.fixture(scope="module")
def model():
    return mightnot.load()


@pytest.fixture(autouse=True)
def loaded_once(model, monkeypatch):
    load = options.load_model
    monkeypatch.setattr(options, "load_model", lambda source, *rest: load(source, *rest) if source else model)
    monkeypatch.setattr(streams, "CHUNK_ROWS", 2)


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("rewrite --hedged", {"hedged": True}),
        ("rewrite --no-hedged --affirmed", {"hedged": False, "negated": False}),
        ("rewrite --certainty 0.3", {"certainty": 0.3}),
        ("rewrite --certainty 0 --hedged", {"certainty": 0}),
        ("rewrite --negated --contractions", {"negated": True, "contractions": True}),
        ("rewrite --negated --min-confidence 1", {"negated": True, "min_confidence": 1}),
        ("flip", {}),
        ("flip --no-contractions --alternatives 1", {"contractions": False, "alternatives": 1}),
        ("flip --min-confidence 1", {"min_confidence": 1}),
    ],
)
def test_the_flags_are_pythons_keywords(cli, model, line, keywords):
    command, *flags = line.split()
    rows = json.loads(cli(command, *flags, *TEXTS, "--format", "json").out)
    assert rows == [one.to_dict() for one in getattr(model, command)(TEXTS, **keywords)]


def test_flip_keeps_a_files_columns_and_ends_with_confidence(cli, tmp_path):
    (source := tmp_path / "rows.csv").write_text("id,text,confidence\n007,The lamp is not bright.,mine\n")
    (row,) = csv.DictReader(io.StringIO(cli("flip", "-i", source, "--format", "csv").out))
    assert (row["id"], row["confidence"], row["rewrite"]) == ("007", "mine", "The lamp is bright.")
    assert 0 < float(row.pop("mightnot_confidence")) <= 1
    assert list(row)[-1] == "alternatives"


@pytest.mark.parametrize("at", ["were", "33:37", "[33, 37]"])
def test_at_takes_a_word_or_offsets(cli, at):
    assert cli(*NEGATE, "--at", at, BOTH).out == SECOND + "\n"


def test_each_row_has_its_own_aim_or_none(cli, tmp_path):
    rows = [(BOTH, " was "), (BOTH, "33:37"), (BOTH, "(9, 12)"), ("It is red.", " "), ("", "")]
    (source := tmp_path / "rows.csv").write_text("text;Verb\n" + "".join(f"{text};{at}\n" for text, at in rows))
    printed = cli(*NEGATE, "--at-column", "verb", "-i", source, "--format", "text").out
    assert printed.splitlines()[:4] == [FIRST, SECOND, FIRST, "It is not red."]

    cells = [{"verb": [33, 37]}, {"verb": {"start": 9, "end": 12}}, {"verb": None}, {}]
    lines = [
        json.dumps({"text": text} | cell) for text, cell in zip([BOTH] * 2 + ["It is red."] * 2, cells, strict=True)
    ]
    (source := tmp_path / "rows.jsonl").write_text("\n".join(lines))
    printed = cli(*NEGATE, "--at-column", "verb", "-i", source, "--format", "text").out
    assert printed.splitlines() == [SECOND, FIRST, "It is not red.", "It is not red."]


def test_a_file_without_rows_gives_the_header_whatever_the_aim(cli, tmp_path):
    (source := tmp_path / "rows.csv").write_text("text,verb\n")
    for aim in (["--at", "is"], ["--at-column", "verb"]):
        printed = cli(*NEGATE, *aim, "-i", source, "--format", "csv").out
        assert printed.strip() == "text,verb,rewrite,status,reason,alternatives,confidence"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("runs", "the aim 'runs' is not in the text"),
        ("is", "stands 2 times in the text; add a word, or give one of 3:5, 17:19"),
        ("3:99", "the aim 3:99 is not inside the text"),
        ("03:05:00", "is a time"),
        (3, "neither a word nor offsets"),
        ([3, 5, 7], "neither a word nor offsets"),
    ],
)
def test_a_bad_aim_names_its_line_and_leaves_the_old_output(cli, tmp_path, cell, cause):
    rows = [{"text": "It is red and it is big.", "verb": verb} for verb in ("3:5", None, cell)]
    (source := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (output := tmp_path / "out.csv").write_text("old")
    (line,) = cli(*NEGATE, "--at-column", "verb", "-i", source, "-o", output, status=2).err.splitlines()
    assert "line 3" in line
    assert cause in line
    assert output.read_text() == "old"


def test_an_unknown_column_lists_the_others(cli, tmp_path):
    (source := tmp_path / "rows.csv").write_text("text,verb\nIt is red.,is\n")
    assert "--at-column one of 'text', 'verb'" in cli(*NEGATE, "--at-column", "aim", "-i", source, status=2).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rewrite --at is", "no target state"),
        ("rewrite --hedged --no-hedged", "--hedged and --no-hedged contradict"),
        ("rewrite --no-hedged --certainty 0.4", "--no-hedged and --certainty 0.4 contradict"),
        ("rewrite --hedged --certainty 1", "--hedged and --certainty 1 contradict"),
        ("rewrite --certain --no-hedged", "--no-hedged cannot go with --uncertain or --certain"),
        ("rewrite --to uncertainty=yes --certainty 0.4", "--certainty cannot go with"),
        ("rewrite --certainty 40", "--certainty"),
        ("rewrite --certainty nan", "--certainty"),
        ("rewrite --negated --at runs", "--at 'runs' is not in the text"),
        ("rewrite --negated --at 5:3", "--at 5:3 is not inside"),
        ("rewrite --negated --at=", "--at is empty"),
        ("rewrite --negated --at is --at-column verb", "both --at and --at-column"),
        ("rewrite --negated --at-column verb", "give the file with --input"),
        ("flip --min-confidence nan", "--min-confidence"),
    ],
)
def test_bad_flags_get_one_line_in_their_own_words(cli, line, cause):
    printed = cli(*line.split(), "It is red.", status=2)
    assert cause in printed.err
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)


@pytest.mark.parametrize(
    "flag", ["--no-hedged", "--certainty=0.4", "--at=is", "--at-column=verb", "--no-contractions", "--min-confidence=0"]
)
def test_a_model_without_a_rewriter_names_the_flag(cli, tmp_path, flag):
    (source := tmp_path / "rows.csv").write_text("text,verb\nthe lamp is new .,is\n")
    printed = cli("rewrite", "--negated", flag, "-i", source, "--model", OLDER, status=2)
    assert printed.err.startswith(f"error: {flag.partition('=')[0]} needs a rewriter")


def test_a_factor_named_like_an_option_keeps_its_meaning(cli, model, monkeypatch):
    monkeypatch.setattr(model, "factors", [model.factors[0].model_copy(update={"field": "hedged"})])
    assert cli("rewrite", "--to", "hedged=no", "It is not new.").out == "It is new.\n"
    assert "--to hedged=CLASS" in cli("rewrite", "--no-hedged", "It is not new.", status=2).err
