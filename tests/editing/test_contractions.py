import re

import pytest

from mightnot.editing.candidates import GRAMMATICAL_TAGS
from mightnot.editing.tags import apply_tags
from mightnot.text.words import split_words
from tests.editing.tagging import edited

CONTRACTION = re.compile(r"\w*n['’]t|\w*['’](?:ll|ve|re|m|d|s)\b", re.IGNORECASE)
WRITTEN = ["isn't", "Won’t", "can't", "n't", "ain't", "i'm sure", "it's", "we'll", "'ve", "'s"]
GENERAL_TAGS = [f"{one}:{words}" for one in ("WRITE", "PREPEND", "APPEND", "GOVERN", "LITERAL") for words in WRITTEN]


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("It fits.", {"fits": "DO_NOT:does"}, "It does not fit."),
        ("You can go.", {"can": "NOT"}, "You cannot go."),
        ("We’ll stay.", {"’ll": "NOT"}, "We will not stay."),
        ("IT IS ON", {"IS": "NOT"}, "IT IS NOT ON"),
        ("Is it on?", {"Is": "NOT"}, "Is it not on?"),
        ("It couldn't fit.", {"could": "SWAP"}, "It will not fit."),
        ("It fits.", {"It": "PREPEND:i'm sure"}, "I am sure it fits."),
        ("We saw it.", {"it": "WRITE:Ann's"}, "We saw Ann's."),
        ("It's old, but it fits.", {"fits": "DO_NOT:does"}, "It's old, but it does not fit."),
    ],
)
def test_an_edit_is_spelled_out_and_the_rest_stays(text, tags, expected):
    assert edited(text, tags, contractions=False) == expected


def test_contractions_can_be_asked_for_in_a_formal_sentence():
    text, tags = "Transcription requires phosphorylation.", {"requires": "DO_NOT:does"}
    assert edited(text, tags) == "Transcription does not require phosphorylation."
    assert edited(text, tags, contractions=True) == "Transcription doesn't require phosphorylation."


@pytest.mark.parametrize(
    "text",
    [
        "I can swim and you will sink, but she has left.",
        "Does the lid fit, or was it bent?",
        "THE PUMP MAY NOT HAVE RUN",
        "It does not seem to be “new”, and we shall see.",
    ],
)
def test_no_tag_on_any_word_writes_a_contraction(text):
    words, tags = split_words(text), [*GRAMMATICAL_TAGS, *GENERAL_TAGS]
    outputs = [apply_tags(text, words, {at: tag}, contractions=False) for at in range(len(words)) for tag in tags]
    assert len(set(outputs)) > 100
    assert [output for output in outputs if output and CONTRACTION.search(output)] == []
