"""The commands compare and rerank."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pandas
import pytest

import mightnot

OLD_MODEL = Path(__file__).parents[1] / "formats" / "v1" / "exported"
OPEN, CLOSED, OTHER = "The shop is open.", "The shop is not open.", "My cat likes fish."
HITS = f"id,text,bm25\n007,{OPEN},9.5\n008,{OTHER},-2\n009,{CLOSED},8\n"
RERANK = ("rerank", CLOSED, "--score-column", "bm25", "--input")


@pytest.fixture(scope="module")
def model():
    return mightnot.load()


@pytest.fixture(autouse=True)
def hits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := Path("hits.csv")).write_text(HITS)
    return path


def rows_of(path):
    """With the evidence as a list, whatever the format."""
    if path.suffix == ".json":
        return json.loads(path.read_text())
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text().splitlines()]
    if path.suffix == ".xlsx":
        header, *values = openpyxl.load_workbook(path).active.values
    else:
        header, *values = csv.reader(io.StringIO(path.read_text()), delimiter="," if path.suffix == ".csv" else "\t")
    rows = [dict(zip(header, row, strict=True)) for row in values]
    return [row | {"evidence": json.loads(row["evidence"])} for row in rows]


def column(printed, name):
    return [json.loads(line)[name] for line in printed.out.splitlines()]


def test_compare_shows_the_relation_and_its_evidence(cli, model):
    header, row = cli("compare", OPEN, CLOSED).out.splitlines()
    assert header.split() == ["similarity", "score", "same_polarity", "same_certainty", "relation", "texts"]
    assert row.split()[4] == "contradicts"
    (((start, end), _),) = model.compare(OPEN, CLOSED).evidence
    assert f"{OPEN[:start]}[{OPEN[start:end]}]{OPEN[end:]}  |  " in row


def test_a_model_without_a_comparer_shows_no_relation(cli):
    header, row = cli("compare", OPEN, CLOSED, "--model", OLD_MODEL).out.splitlines()
    assert header.split() == ["similarity", "score", "same_polarity", "same_certainty", "texts"]
    assert row.split(maxsplit=4)[4] == f"{OPEN}  |  {CLOSED}"


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv", "xlsx"])
def test_every_format_holds_the_relation_and_the_evidence(cli, model, suffix):
    path = Path(f"out.{suffix}")
    cli("compare", OPEN, CLOSED, "--output", path)
    (row,) = rows_of(path)
    assert list(row)[-3:] == ["same_certainty", "relation", "evidence"]
    assert (row["relation"], row["evidence"]) == ("contradicts", model.compare(OPEN, CLOSED).to_dict()["evidence"])

    cli(*RERANK, "hits.csv", "--output", path)
    rows = rows_of(path)
    assert list(rows[0]) == ["id", "text", "bm25", "index", "score", "relation", "evidence"]
    assert [(row["id"], row["bm25"], float(row["score"]), row["relation"]) for row in rows] == [
        ("009", "8", 9.5, "agrees"),
        ("007", "9.5", 8, "contradicts"),
        ("008", "-2", -2, "unrelated"),
    ]
    assert [bool(row["evidence"]) for row in rows] == [True, True, False]


def test_typed_passages_give_a_table_of_the_best(cli):
    header, *rows = cli("rerank", CLOSED, OTHER, OPEN, CLOSED, "--top", 2).out.splitlines()
    assert header.split() == ["score", "index", "relation", "text"]
    assert [row.split()[1:3] for row in rows] == [["2", "agrees"], ["1", "contradicts"]]


def test_without_scores_the_hits_are_those_of_python(cli, model, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{OPEN}\n{OTHER}\n{CLOSED}\n".encode())))
    found = [json.loads(line) for line in cli("rerank", CLOSED).out.splitlines()]
    assert found == [hit.to_dict() for hit in model.rerank(CLOSED, [OPEN, OTHER, CLOSED])]


def test_a_query_from_an_ascii_locale_keeps_its_accents(cli):
    text = "The café is open."
    assert cli("rerank", text.encode().decode("ascii", "surrogateescape"), text).out == cli("rerank", text, text).out


def test_scores_come_from_any_table(cli, hits):
    frame = pandas.read_csv(hits)
    frame.to_parquet("hits.parquet")
    frame.to_excel("hits.xlsx", index=False)
    frame.to_json("hits.json", orient="records")
    frame.to_csv("german.csv", sep=";", decimal=",", index=False)
    for file in ("hits.parquet", "hits.xlsx", "hits.json", "german.csv"):
        printed = cli(*RERANK, file)
        assert (column(printed, "index"), column(printed, "score")) == ([2, 0, 1], [9.5, 8, -2])


def test_the_retrievers_own_score_column_is_kept(cli, hits):
    hits.write_text(HITS.replace("bm25", "score"))
    printed = cli("rerank", CLOSED, "-i", hits, "--score-column", "Score")
    assert (column(printed, "score"), column(printed, "mightnot_score")) == (["8", "9.5", "-2"], [9.5, 8, -2])


def test_a_table_without_rows_gets_its_header(cli, hits):
    hits.write_text("id,text,bm25\n")
    assert cli(*RERANK, hits, "--format", "csv").out.split() == ["id,text,bm25,index,score,relation,evidence"]


def test_the_input_is_replaced_only_if_every_row_stays(cli, hits):
    assert "would lose rows" in cli(*RERANK, hits, "--output", hits, "--top", 2, status=2).err
    assert hits.read_text() == HITS
    cli(*RERANK, hits, "--output", hits)
    assert [row["id"] for row in rows_of(hits)] == ["009", "007", "008"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("", "no score"), ('"1,234"', "decimals or thousands")]
    + [(cell, "a plain number") for cell in ("high", "nan", "1e999", "1_0", "83%")],
)
def test_a_bad_score_is_named_with_its_line(cli, hits, cell, cause):
    hits.write_text(HITS.replace("-2", cell))
    printed = cli(*RERANK, hits, status=2)
    (line,) = printed.err.splitlines()
    assert "hits.csv line 3" in line
    assert cause in line
    assert not printed.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "QUERY"),
        ([" ", OPEN], "the query is empty"),
        (["caf\udce9", OPEN], "broken character"),
        ([CLOSED, OPEN, "--top", 0], "--top"),
        ([CLOSED, OPEN, "--score-column", "bm25"], "give the file with --input"),
        ([CLOSED, "-i", "hits.csv", "--score-column", "rank"], "one of 'id', 'text', 'bm25'"),
        ([CLOSED, OPEN, "--model", OLD_MODEL], "needs a comparer"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    (line,) = cli("rerank", *arguments, status=2).err.splitlines()
    assert cause in line
