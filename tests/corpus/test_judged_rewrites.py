"""The judged rewrites of docs/judging.md, and the lines that store them."""

import json

import pytest

from mightnot.corpus.labelled import rewrites
from mightnot.corpus.labelled.markup import digest
from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite, rewrite_of, stored_line
from mightnot.errors import FormatError, InputError

TEXT = "The kettle boils fast and looks smart on the shelf."
OUTPUT = "The kettle doesn't boil fast and looks smart on the shelf."
MENDED = "The kettle doesn't boil fast, but looks smart on the shelf."


def judged(output, verdict, target, direction="NEGATE"):
    return JudgedRewrite("web", TEXT, direction, output, verdict, target)


def stored_lines(source):
    return (rewrites.FOLDER / f"{source}.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "rewrite",
    [
        judged(OUTPUT, "good", OUTPUT),
        judged(OUTPUT, "corrected", MENDED),
        judged(None, "corrected", MENDED),
        judged(OUTPUT, "clash", None),
        judged(None, "fixed", None),
    ],
)
def test_a_line_gives_its_record_back_and_holds_no_unchanged_word(rewrite):
    line = stored_line(rewrite)
    assert rewrite_of(line, "web", {digest(TEXT): TEXT}) == rewrite
    assert not any(word in line for word in ("kettle", "fast", "smart"))


def test_a_replacement_is_whole_words():
    assert json.loads(stored_line(judged(OUTPUT, "good", OUTPUT)))[2] == [[10, 16, " doesn't boil"]]


def test_a_rewrite_that_would_quote_its_sentence_has_no_line():
    assert stored_line(judged(TEXT.upper(), "other", None)) is None


@pytest.mark.parametrize(
    "fields",
    [
        (None, "good", None),
        (OUTPUT, "good", MENDED),
        (OUTPUT, "corrected", OUTPUT),
        (OUTPUT, "corrected", TEXT),
        (OUTPUT, "clash", MENDED),
        (OUTPUT, "odd", None),
        (OUTPUT, "good", OUTPUT, "UP"),
    ],
)
def test_fields_that_disagree_are_refused(fields):
    with pytest.raises(InputError, match=r"verdict|direction"):
        judged(*fields)


@pytest.mark.parametrize(
    ("line", "cause"), [("[1", "not a stored rewrite"), ('["0","NEGATE",null,"fixed",null]', "that web lacks")]
)
def test_a_fault_names_its_file_and_line(tmp_path, monkeypatch, line, cause):
    (tmp_path / "web.jsonl").write_text(f"{stored_line(judged(None, 'fixed', None))}\n{line}\n")
    monkeypatch.setattr(rewrites, "FOLDER", tmp_path)
    monkeypatch.setattr(rewrites, "TEXTS", {"web": lambda: [TEXT]})
    with pytest.raises(FormatError, match=rf"web\.jsonl, line 2: .*{cause}"):
        list(rewrites.judged_rewrites())


def test_an_unknown_source_is_refused():
    with pytest.raises(InputError, match="use one of amazon"):
        list(rewrites.judged_rewrites(["web"]))


@pytest.mark.parametrize("source", rewrites.TEXTS)
def test_every_stored_line_is_well_formed(source):
    lines = stored_lines(source)
    texts = {json.loads(line)[0]: "x" * 1000 for line in lines}
    assert len([rewrite_of(line, source, texts) for line in lines]) > 300


def test_every_written_rewrite_finds_its_sentence():
    assert [stored_line(one) for one in rewrites.judged_rewrites(["written"])] == stored_lines("written")


def test_every_public_rewrite_finds_its_sentence(public_data, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    for source in sorted(rewrites.TEXTS.keys() - {"written"}):
        assert [stored_line(one) for one in rewrites.judged_rewrites([source])] == stored_lines(source)
