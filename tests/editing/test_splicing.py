import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.editing.splicing import splice
from mightnot.editing.tags import apply_tags
from mightnot.text.reading import read_words
from mightnot.text.shorthand import Shorthand

SHORTHAND = Shorthand({"pt": "patient", "c/o": "complains of", "sob": "shortness of breath", "w/": "with"})


@pytest.mark.parametrize(
    ("text", "word", "tag", "expected"),
    [
        *(
            (f"It is {left}not{right} new.", "not", "DROP_NOT", "It is new.")
            for left, right in [("**", "**"), ("_", "_"), ("**_", "_**"), ("<b><i>", "</i></b>"), ("<b> ", " </b>")]
        ),
        ("It is [not](https://example.org) new.", "not", "DROP_NOT", "It is new."),
        ("It is **not new**.", "not", "DROP_NOT", "It is **new**."),
        ("It **is not** new.", "not", "DROP_NOT", "It **is** new."),
        ("It **is** not **new**.", "not", "DROP_NOT", "It **is** **new**."),
        ("It **does not** work.", "not", "DROP_NOT", "It works."),
        ("It is<b>n't</b> new.", "n't", "DROP_NOT", "It is new."),
        ("<p>It is <em>not</em></p>", "not", "DROP_NOT", "<p>It is</p>"),
        ("<li>**Perhaps** it is new.</li>", "Perhaps", "DELETE", "<li>It is new.</li>"),
        ("It isn&#39;t &quot;new&quot;.", "n't", "DROP_NOT", "It is &quot;new&quot;."),
        ("It **works**.", "works", "DO_NOT:does", "It **doesn't work**."),
        ("He is un<b>able</b> to.", "unable", "SWAP", "He is <b>able</b> to."),
        ("Pt c/o SOB w/pain.", "complains", "DO_NOT:does", "Pt doesn't complain of SOB w/pain."),
        ("Pt c/o SOB.", "complains", "BEFORE:probably", "Pt probably c/o SOB."),
        ("Pt is here.", "Patient", "BEFORE:perhaps", "Perhaps pt is here."),
        ("No sob today.", "No", "DELETE", "Sob today."),
        ("SOB today.", "Shortness", "BEFORE:no", "No SOB today."),
    ],
)
def test_an_edit_keeps_markup_and_spellings(text, word, tag, expected):
    words = read_words(text, SHORTHAND)
    assert apply_tags(text, words, {[one.text for one in words].index(word): tag}) == expected


@given(st.lists(st.sampled_from([*" *,", "<b>", "</b>", "&#39;", "&amp;", "c/o", "w/", "no"])).map("".join))
def test_unedited_words_give_the_input_back(text):
    words = read_words(text, SHORTHAND)
    assert splice(text, words, [word.text for word in words], ()) == text
