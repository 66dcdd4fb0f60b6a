from dataclasses import replace

import pytest

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.labelled.markup import marked_row, marks_of
from mightnot.corpus.written.templates import read_marks
from mightnot.preparation.public.word_rows import is_hedged, with_kinds, with_narrow_cues, with_narrow_flips
from mightnot.schema.word_labels import OTHER_KINDS


def cue_words(row):
    return [cue.text for cue in row.cues]


@pytest.mark.parametrize(
    ("marked", "source", "cues"),
    [
        ("It {<a can> be run} {<c if> it fits}.", "labelled-papers", []),
        ("It {<e could> bind} {tin <x or> zinc}.", "labelled-papers", ["could"]),
        ("We asked {<q if> it binds}.", "labelled-papers", ["if"]),
        ("It {<a can> be run}.", "labelled-support", ["can"]),
    ],
)
def test_only_a_paper_loses_its_wide_cues(marked, source, cues):
    row = with_narrow_cues(marked_row(*marks_of(marked), source))
    assert (cue_words(row), row.labels["uncertain"]) == (cues, bool(cues))


@pytest.mark.parametrize(("source", "cues"), [("bioscope", ["could", "not"]), ("sfu", ["could", "not", "or"])])
def test_a_flip_of_bioscope_gains_no_wide_cue(source, cues):
    original = replace(row_from_cues("a", *read_marks("It [u:could] bind tin or zinc"), source), group="a")
    flip = replace(row_from_cues("a~", *read_marks("It [u:could] [n:not] bind tin [u:or] zinc"), source), group="a")
    assert list(map(cue_words, with_narrow_flips([original, flip]))) == [["could"], cues]


def test_a_wide_word_that_bioscope_leaves_unmarked_is_no_hedge():
    (row,) = with_kinds([row_from_cues("a", *read_marks("It can bind tin [u:or] zinc"), "bioscope")], {})
    assert [(row.text[span.start : span.end], span.values) for span in row.spans] == [("can", OTHER_KINDS)]
    assert not is_hedged(row)
