from itertools import pairwise
from time import process_time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.quotes import quoted_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('She said "no" and "never again."', ['"no"', '"never again."']),
        ("“It isn’t mine,” he said.", ["“It isn’t mine,”"]),
        ("he said `` it works '' twice", ["`` it works ''"]),
        ("‘It doesn’t fit,’ she said.", ["‘It doesn’t fit,’"]),
        ("She said, 'We don't know.'", ["'We don't know.'"]),
        ('"It broke. We left."', ['"It broke. We left."']),
        ('The 12" pan fits the 14" lid.', []),
        ("The dogs' bowls aren't in the 'Pets' aisle.", []),
        ('It says "new on the box.', []),
    ],
)
def test_quoted_stretches(text, expected):
    assert [text[start:end] for start, end in quoted_spans(text)] == expected


@given(st.text("\"“”'‘’` A.,\n"))
def test_stretches_are_apart_and_bounded_by_quotation_marks(text):
    spans = quoted_spans(text)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert all(text[start] in "\"“`‘'" and text[end - 1] in "\"”'’" for start, end in spans)


@pytest.mark.parametrize("unit", ["“", "“a ", "`", "``a ", " 'A", " ‘A,", '" ' + "a" * 2500], ids=lambda unit: unit[:4])
def test_marks_that_never_close_take_little_time(unit):
    text = unit * (200_000 // len(unit))
    began = process_time()
    assert quoted_spans(text) == []
    assert process_time() - began < 2
