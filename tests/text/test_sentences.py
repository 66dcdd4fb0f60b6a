import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.sentences import split_sentences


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


PIECES = st.sampled_from([*".!?\"'()\n\r\t \xa0\x1f…😀é1\ud83d", ". ", "\n\n", "It", "no", "Dr."])


@given(st.text() | st.lists(PIECES, max_size=40).map("".join))
def test_spans_are_ordered_and_cover_every_visible_character(text):
    pieces = [text[start:end] for start, end in split_sentences(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert " ".join(pieces).split() == text.split()
