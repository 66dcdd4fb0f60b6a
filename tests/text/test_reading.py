import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.errors import InputError
from mightnot.text.reading import as_read, read_words
from mightnot.text.shorthand import Shorthand
from mightnot.text.words import split_words

SHORTHAND = Shorthand({"w/": "with", "r/o": "rule out", "-ve": "negative", "no ev": "no evidence", "pt": "patient"})


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("It doesn&#39;t, doesn&#x27;t, doesn&amp;#39;t, doesn&rsquo;t", "It doesn't, doesn't, doesn't, doesn’t"),
        ("R&amp;D&nbsp;&lt;b&gt; &notit; a&copy=1", "R&D <b> &notit; a&copy=1"),
        ('<p class="a">It is <b>not</b> new</p><!-- x -->', "It is not new"),
        ("## It is **not** _very_ `new` or [cheap](https://example.org)", "It is not very new or cheap"),
        (
            "2*3 * 4, a_b, f**k, 5* hotel, a<b and c>d <not tested>",
            "2*3 * 4, a_b, f**k, 5* hotel, a<b and c>d <not tested>",
        ),
        (
            "Pt w/pain, R/O flu, HIV-ve, no\nev of it",
            "Patient with pain, rule out flu, HIV negative, no evidence of it",
        ),
        ("w/o apt pts", "w/o apt pts"),
        ("<p>", "<p>"),
    ],
)
def test_what_the_encoder_reads(text, reading):
    assert [word.text for word in read_words(text, SHORTHAND)] == [word.text for word in split_words(reading)]


def test_offsets_are_those_of_the_input():
    text = "<i>r/o</i> isn&#39;t"
    words = read_words(text, SHORTHAND)
    assert [text[word.start : word.end] for word in words] == ["r/o", "r/o", "is", "n&#39;t"]
    assert as_read(words) == "rule out isn't"


@pytest.mark.parametrize("readings", [["w/o"], {"": "a"}, {"a": " "}, {"a": None}, {1: "a"}, {"a": "b", "A": "c"}])
def test_bad_shorthand_is_refused(readings):
    with pytest.raises(InputError):
        Shorthand(readings)


@given(
    st.lists(st.sampled_from([*" *_<>&;ß", "<b>", "</p>", "&#39;", "&#1;", "&amp;", "r/o", "w/", "no"])).map("".join)
)
def test_words_are_in_order_and_within_the_text(text):
    words = read_words(text, SHORTHAND)
    assert bool(words) == bool(text.strip())
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
