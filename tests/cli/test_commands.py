import csv
import io
import json
import sys

import numpy as np
import pytest

from mightnot.cli import streams
from mightnot.model import load

TEXTS = ["the phone does not work .", "", "it might work . it is good ."]


@pytest.fixture(scope="module")
def model(smoke_model):
    return load(smoke_model)


@pytest.fixture
def use(cli, smoke_model, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_ROWS", 2)
    return lambda *arguments, **options: cli(*arguments, "--model", smoke_model, **options)


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("id;Text\n" + "".join(f"00{index};{text}\n" for index, text in enumerate(TEXTS)))
    return path


def records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_analyze_gives_one_record_for_each_row(use, sheet, model):
    rows = records(use("analyze", "--input", sheet))
    assert [(row["id"], row["text"]) for row in rows] == list(zip(["000", "001", "002"], TEXTS, strict=True))
    assert [row["negation"] for row in rows] == pytest.approx(
        [analysis.negation for analysis in model.analyze(TEXTS)], abs=1e-3
    )
    assert rows[1]["negated"] is None
    assert len(rows[2]["sentences"]) == 2


def test_analyze_shows_typed_texts_as_a_table(use):
    header, first, empty = use("analyze", *TEXTS[:2]).out.splitlines()
    assert header.split() == ["negated", "uncertain", "text"]
    assert TEXTS[0] in first
    assert empty.split() == ["-", "-"]


def test_standard_input_to_csv_keeps_the_users_column(use, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "=1+1", "negated": "mine"}')))
    printed = use("analyze", "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(printed.out))
    assert (row["text"], row["negated"]) == ("'=1+1", "mine")
    assert row["mightnot_negated"] in ("true", "false")
    assert printed.err.startswith("warning: ")


@pytest.mark.parametrize("command", [["analyze"], ["rewrite", "--negated"], ["flip"], ["compare"]])
def test_a_file_without_rows_gives_the_usual_header(use, tmp_path, command):
    headers = []
    for rows in ("", "1,a,b\n"):
        (source := tmp_path / "rows.csv").write_text("id,text,rewrite\n" + rows)
        headers.append(use(*command, "-i", source, "--format", "csv").out.splitlines()[0])
    assert headers[0] == headers[1]


def test_a_broken_row_leaves_the_old_output(use, tmp_path):
    (source := tmp_path / "rows.jsonl").write_text('"it works ."\n' * 60 + "{\n")
    (output := tmp_path / "out.csv").write_text("old")
    assert "line 61" in use("analyze", "-i", source, "-o", output, status=2).err
    assert output.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_rewrite(use, sheet, model):
    expected = model.rewrite(TEXTS[0], negated=False, uncertain=True)
    assert use("rewrite", "--affirmed", "--uncertain", TEXTS[0]).out == expected.rewrite + "\n"
    rows = records(use("rewrite", "--to", "negation=no", "--to", "uncertain=1", "-i", sheet))
    assert rows[0] == {"id": "000", **json.loads(json.dumps(expected.to_dict()))}
    assert rows[1]["rewrite"] == ""
    assert "give only one" in use("rewrite", "--negated", "--affirmed", "a", status=2).err
    assert "negation, uncertainty" in use("rewrite", "--to", "tense=past", "a", status=2).err


def test_encode(use, sheet, model, tmp_path):
    use("encode", "-i", sheet, "-o", tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as saved:
        assert set(saved) == {"negation", "uncertainty", "content"}
        for name, expected in model.encode(TEXTS).items():
            np.testing.assert_allclose(saved[name], expected, atol=1e-4)


def test_compare(use, tmp_path):
    assert use("compare", TEXTS[0], TEXTS[0]).out.splitlines()[1].split()[:4] == [
        "1.00",
        "1.00",
        "yes",
        "yes",
    ]
    (pairs := tmp_path / "pairs.csv").write_text(f"id,premise,hypothesis\n1,{TEXTS[0]},{TEXTS[0]}\n2,a,\n")
    same, empty = records(use("compare", "-i", pairs))
    assert same["similarity"] == pytest.approx(1, abs=1e-4)
    assert empty["similarity"] is None


def test_generate(use, model):
    first, second = TEXTS[0], "it might work ."

    def lines(*arguments):
        return use("generate", *arguments).out.splitlines()

    assert lines("reconstruct", first, "--method", "beam") == [model.reconstruct(first, method="beam")]
    assert lines("sample", "-n", 3, "--negated", "--seed", 4) == model.sample(3, method="greedy", seed=4, negated=True)
    assert lines("sample", "--candidates", 1) == model.sample(10, candidates=1) != model.sample(10)
    assert lines("sample", "--spread", 2) == model.sample(10, spread=2) != model.sample(10)
    assert lines("sample", "--prior") == model.sample_prior(10)
    assert lines("interpolate", first, second, "--steps", 3) == model.interpolate(first, second, steps=3)
    assert lines("transfer", first, "--source", second, "--factor", "negation") == [
        model.transfer(first, second, factors=["negation"])
    ]


def test_generate_needs_no_model_named(cli):
    assert cli("generate", "sample", "-n", 2).out.splitlines() == load(generative=True).sample(2)
    assert "leave out --candidates" in cli("generate", "sample", "--prior", "--candidates", 2, status=2).err


def test_train_evaluate_report(cli, toy_corpus, tmp_path):
    run, results = tmp_path / "run", tmp_path / "results"
    assert cli("train", "smoke", "--data", toy_corpus, "--out", run, "--steps", 2).out == ""
    printed = cli("evaluate", run, "--data", toy_corpus, "--out", results, "--quick", "--protocol", "paper")
    figures = json.loads((results / "results.json").read_text())
    (line,) = (line for line in printed.out.splitlines() if "negation: MIG" in line)
    assert line.split()[-1].rstrip("†") == f"{figures['paper']['mig']['negation']['signed']:.3f}"
    assert (results / "report.html").is_file()
    cli("report", results, "--out", tmp_path / "all.html")
    assert "smoke" in (tmp_path / "all.html").read_text(encoding="utf-8")
    cli("export", run, "--out", tmp_path / "onnx")
    assert (tmp_path / "onnx" / "decoder.onnx").is_file()


@pytest.mark.parametrize("command", [["reconstruct"], ["transfer", "--source", "it works ."]])
def test_generate_takes_the_readers_options(use, tmp_path, command):
    (source := tmp_path / "a.txt").write_text("it\nworks .\n\nit is\nnew .\n")
    rows = records(use("generate", *command, "-i", source, "--input-format", "paragraphs"))
    assert [row["text"] for row in rows] == ["it works .", "it is new ."]
