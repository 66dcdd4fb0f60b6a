from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.sentences import split_sentences

TESTS = Path(__file__).parents[1]
CASES = [
    line.split("\t")
    for path in (TESTS / "cases" / "sentences.tsv", TESTS / "text" / "sentences.tsv")
    for line in path.read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize(("kind", "marked"), CASES)
def test_a_sentence_starts_at_each_mark(kind, marked, line_break):
    pieces = marked.replace("\\n", line_break).split("‖")
    text = "".join(pieces)
    assert [text[start:end] for start, end in split_sentences(text)] == [piece.strip() for piece in pieces]


def test_segment_chooses_lines_or_the_whole_text():
    text = " It broke. It is\r\nnot new.\n\n12 "
    assert [text[start:end] for start, end in split_sentences(text, "lines")] == ["It broke. It is", "not new.", "12"]
    assert split_sentences(text, "none") == [(1, len(text) - 1)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["It broke.", "I hate it!", "Why?"],
        ["it broke .", "i hate it ."],
        ["i do n't like it .", "it 's bad !", "is it ?"],
        ["I paid €1,599.00 at example.com last week."],
        ["See https://example.com/a.Html?Q=1 or Amazon.Com for ASP.NET books."],
        ["Dr. Smith saw it, e.g. this one in Fig. 2, and left.", "Mrs. Jones stayed."],
        ["E. coli did not grow.", "We found no S. aureus there."],
        ["This line is wrapped\nby hand and\r\nIs still one sentence."],
        ["1. Open it.", "2. Do not shake it. :)"],
        ["Café 😀 is shut.", "It may reopen."],
        ["I said no.", "He left."],
        ["Yahoo! is not bad!", "i like it"],
        ["12345"],
        [],
    ],
)
def test_splits_between_sentences_only(sentences):
    text = " " + "  ".join(sentences) + "\n"
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_a_blank_line_ends_a_sentence():
    assert split_sentences("Findings\r\n\r\nNo fracture") == [(0, 8), (12, 23)]


def test_a_long_text_is_covered():
    spans = split_sentences("It broke. " * 10_000)
    assert len(spans) == 10_000
    assert spans[-1] == (99_990, 99_999)


MARKED = [
    "<p>",
    "</p>",
    "<br>",
    "**",
    "&nbsp;",
    "&#10;",
    "&fjlig;",
    "&#1;",
    "PLAN:",
    ": ",
    "1) A",
    " 2) B",
    "- ",
    "•",
    ":)",
]
PIECES = st.sampled_from([*".!?\"'()\n\r\t \xa0\x1f…😀é1\ud83d", ". ", "\n\n", "It", "no", "Dr.", *MARKED])


@given(st.text() | st.lists(PIECES, max_size=40).map("".join), st.sampled_from(["auto", "lines", "none"]))
def test_spans_are_ordered_and_cover_every_visible_character(text, segment):
    pieces = [text[start:end] for start, end in split_sentences(text, segment)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
