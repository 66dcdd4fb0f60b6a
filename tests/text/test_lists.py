import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.lists import headers_of
from mightnot.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Denies:\n- chest pain\n- palpitations\nReports:\n- fatigue", [None, 0, 0, None, 3]),
        ("Denies:\r\n\r\n1. Fever.\r\n2. Chills.\r\n\r\n3. Rash.\r\nShe looks well.", [None, 0, 0, 0, None]),
        ("Denies:\nfever\nnight sweats\n\ncough", [None, 0, 0, None]),
        ("Denies:\nFever\nChills\nShe has a cough.\nRash", [None, 0, 0, None, None]),
        ("Denies:\nFever\nSmoking: yes", [None, 0, None]),
        ("Denies:\nFever\nReports cough", [None, 0, None]),
        ("Denies:\n- fever\nCough", [None, 0, None]),
        ("Denies:\n- fever\n\n- cough", [None, 0, None]),
        ("Denies:\n  Fever\n  Pain that is worse when she climbs the stairs\nCough", [None, 0, 0, None]),
        ("Denies:\n- Fever. She has a cough.\n- Rash", [None, 0, None, 0]),
        ("Review:\n- Denies:\n  - fever\n- Reports:\n  - cough\n- tired", [None, 0, 1, 0, 3, 0]),
        ("- Denies:\n- fever", [None, None]),
        ("**Denies:**\n* fever\n* rash", [None, 0, 0]),
        ("<p>Denies:</p>\n<ul>\n<li>fever</li>\n<li>rash</li>\n</ul>\n<p>Cough</p>", [None, 0, 0, None]),
        ("<ul><li>Denies:<ul><li>fever</li></ul></li><li>cough</li></ul>", [None, 0, None]),
        ("Denies:<br>fever<br>rash", [None, 0, 0]),
        ("DENIES: 1) Fever 2) Rash PLAN: Rest", [None, 0, 0, None]),
        ("Denies: fever\n- cough", [None, None]),
        ("Denies:\nReports:\nCough", [None, None, 1]),
        ("No fever. Cough.", [None, None]),
        ("", []),
    ],
)
def test_items_point_at_their_header(text, expected):
    assert headers_of(text, split_sentences(text)) == expected


@given(st.lists(st.sampled_from(["Denies:", "\n", "  ", "- ", "1. ", "rash", "It is.", "<li>", "</ul>"])).map("".join))
def test_a_header_comes_before_its_items(text):
    spans = split_sentences(text)
    headers = headers_of(text, spans)
    assert len(headers) == len(spans)
    assert all(at < index and ":" in text[slice(*spans[at])] for index, at in enumerate(headers) if at is not None)
