"""The judged rewrites of docs/judging.md, and the lines that store them."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus.labelled import rewrites
from mightnot.corpus.labelled.markup import digest
from mightnot.corpus.labelled.rewrites.lessons import lesson_of, merged
from mightnot.corpus.labelled.rewrites.lines import (
    DIRECTIONS,
    REASONS,
    JudgedRewrite,
    composed_rewrite,
    rewrite_of,
    stored_line,
)
from mightnot.editing.tags import JUDGED_REFUSALS
from mightnot.errors import FormatError, InputError
from mightnot.preparation.public.reserved import is_acceptance_case
from mightnot.schema.moves import Lesson, Move

TEXT = "The kettle boils fast and looks smart on the shelf."
OUTPUT = "The kettle doesn't boil fast and looks smart on the shelf."
MENDED = "The kettle doesn't boil fast, but looks smart on the shelf."
NEGATE = Move("negation", 1)
OWN_SOURCES = ("written", rewrites.COMPOSED)


def composed_lines():
    return (rewrites.FOLDER / "composed.tsv").read_text("utf-8").splitlines()


def judged(output, verdict, target, direction="NEGATE", *aim):
    return JudgedRewrite("web", TEXT, direction, output, verdict, target, *aim)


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
        judged(OUTPUT, "good", OUTPUT, "NEGATE", 11, True),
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
        (OUTPUT, "good", OUTPUT, "NEGATE", len(TEXT)),
        (OUTPUT, "good", OUTPUT, "NEGATE", "boils"),
    ],
)
def test_fields_that_disagree_are_refused(fields):
    with pytest.raises(InputError, match=r"verdict|direction|aim"):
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


@pytest.mark.parametrize("source", sorted(rewrites.TEXTS.keys() - {rewrites.COMPOSED}))
def test_every_stored_line_is_well_formed(source):
    lines = stored_lines(source)
    texts = {json.loads(line)[0]: "x" * 1000 for line in lines}
    assert len([rewrite_of(line, source, texts) for line in lines]) > 300


def assert_stored_as_read(source):
    found = list(rewrites.judged_rewrites([source]))
    composed = len(composed_lines()) if source == rewrites.COMPOSED else 0
    assert [stored_line(one) for one in found[composed:]] == stored_lines(source)
    assert [text for one in found for text in (one.text, one.target) if text and is_acceptance_case(text)] == []


@pytest.mark.parametrize("source", OWN_SOURCES)
def test_our_own_rewrites_find_their_sentences_and_are_no_acceptance_cases(source):
    assert_stored_as_read(source)


@pytest.mark.parametrize("source", sorted(rewrites.TEXTS.keys() - set(OWN_SOURCES)))
def test_public_rewrites_find_their_sentences_and_are_no_acceptance_cases(public_data, monkeypatch, source):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    assert_stored_as_read(source)


def test_every_composed_line_is_a_direction_a_sentence_and_an_answer():
    rows = [line.split("\t") for line in composed_lines()]
    assert {direction for direction, _, _ in rows} == set(DIRECTIONS)
    assert all(cell and cell == cell.strip() for row in rows for cell in row)
    # A misspelled reason would pass for a rewrite.
    assert [answer for _, _, answer in rows if re.fullmatch(r"[a-z_]+", answer) and answer not in REASONS] == []


def test_a_composed_line_gives_a_correction_or_a_reason():
    assert composed_rewrite(f"NEGATE\t{TEXT}\t{MENDED}", "web") == judged(None, "corrected", MENDED)
    assert composed_rewrite(f"NEGATE\t{TEXT}\tclash", "web") == judged(None, "clash", None)


@pytest.mark.parametrize(
    "line", ["", "NEGATE\tIt fits.", "UP\tIt fits.\tfixed", "HEDGE\tIt fits.\tIt fits.", "HEDGE\tIt fits.\t"]
)
def test_a_faulty_composed_line_is_refused(line):
    with pytest.raises(InputError):
        composed_rewrite(line, "web")


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [
        (judged(OUTPUT, "good", OUTPUT), Lesson(NEGATE, {2: "DO_NOT:does"}, good=(OUTPUT,))),
        (judged(MENDED, "corrected", OUTPUT), Lesson(NEGATE, {2: "DO_NOT:does"}, good=(OUTPUT,), bad=(MENDED,))),
        (judged(OUTPUT, "clash", None), Lesson(NEGATE, refusal="clash", bad=(OUTPUT,))),
        (judged(None, "fixed", None, "CERTAIN"), Lesson(Move("uncertainty", 0, True), refusal="fixed_cue")),
        (
            judged(None, "other", None, "NEGATE", 11, True),
            Lesson(Move("negation", 1, False, 2, True), refusal="no_wording"),
        ),
        (
            judged(None, "corrected", TEXT.replace("on the", "on an")),
            Lesson(NEGATE, good=(TEXT.replace("on the", "on an"),)),
        ),
    ],
    ids=["good", "corrected", "clash", "fixed", "aimed", "beyond the tags"],
)
def test_a_verdict_becomes_a_lesson(rewrite, expected):
    assert lesson_of(rewrite) == expected


def test_every_reason_is_a_refusal_of_the_rewriter():
    assert {lesson_of(judged(None, reason, None)).refusal for reason in REASONS} <= JUDGED_REFUSALS.keys()


def test_a_good_output_overrules_a_refusal_unless_it_was_later_found_bad():
    good = Lesson(NEGATE, {0: "ERASE"}, good=("a",))
    assert merged([good, Lesson(NEGATE, refusal="clash", bad=("b",))]) == [
        Lesson(NEGATE, good.tags, None, ("a",), ("b",))
    ]
    assert merged([good, later := Lesson(NEGATE, refusal="clash", bad=("a",))]) == [later]


@st.composite
def lessons(draw):
    move, (target, output) = Move("negation", draw(st.integers(0, 1))), draw(st.permutations("abc"))[:2]
    bad = draw(st.sampled_from([(), (output,)]))
    return draw(
        st.sampled_from([Lesson(move, {0: target}, None, (target,), bad), Lesson(move, None, "clash", (), bad)])
    )


@given(st.lists(lessons(), max_size=8))
def test_merging_keeps_the_latest_verdict_on_every_output(given_lessons):
    joined = merged(given_lessons)
    assert [one.move for one in joined] == list(dict.fromkeys(one.move for one in given_lessons))
    for lesson in joined:
        own = [one for one in given_lessons if one.move == lesson.move]
        assert sorted(lesson.good + lesson.bad) == sorted({text for one in own for text in one.good + one.bad})
        for text in lesson.good + lesson.bad:
            latest = [one for one in own if text in one.good + one.bad][-1]
            assert (text in lesson.good) == (text in latest.good)
        assert (lesson.tags, lesson.refusal) == (({0: lesson.good[0]}, None) if lesson.good else (None, "clash"))
