"""`segment`, `read_as` and markup, through the shipped model."""

import pickle

import pytest

import mightnot
from mightnot.errors import InputError

READ_AS = {"w/o": "without", "pt": "patient", "dn": "does not", "SOB": "shortness of breath", "ab.": "about"}
TEXT = "It is new. It works.\nIt isn't cheap."


@pytest.fixture(scope="module")
def model():
    return mightnot.load(read_as=READ_AS)


@pytest.mark.parametrize(("segment", "count"), [("auto", 3), ("lines", 2), ("none", 1)])
def test_segment_decides_what_a_statement_is(model, segment, count):
    assert len(model.analyze(TEXT, segment=segment).sentences) == count
    assert (model.encode(TEXT, segment=segment).content == model.encode(TEXT).content).all() == (segment == "auto")
    assert (model.compare(TEXT, "It is new.", segment=segment) == model.compare(TEXT, "It is new.")) == (count == 3)
    assert (model.rewrite(TEXT, negated=True, segment=segment).status == "unchanged") == (segment == "none")


def test_an_unknown_segment_is_refused_even_without_texts(model):
    with pytest.raises(InputError, match="auto, lines or none"):
        model.analyze([], segment="words")


def test_a_factor_named_segment_keeps_its_meaning(monkeypatch):
    model = mightnot.load()
    monkeypatch.setattr(model, "factors", [model.factors[0].model_copy(update={"field": "segment"})])
    assert model.rewrite("It is new.", segment=True).rewrite == "It isn't new."


@pytest.mark.parametrize(
    ("written", "plain", "cue"),
    [
        ("It doesn&#39;t fit.", "It doesn't fit.", "doesn&#39;t"),
        ("<p>It is **never** <i>late</i>.</p>", "It is never late.", "never"),
        ("Pt came W/O a coat ab. noon.", "Patient came without a coat about noon.", "W/O"),
    ],
)
def test_a_text_is_read_as_its_plain_twin(model, written, plain, cue):
    analysis = model.analyze(written)
    assert analysis.probabilities == model.analyze(plain).probabilities
    assert [written[found.start : found.end] for found in analysis.cues] == [cue]


def test_shorthand_survives_pickling(model):
    assert pickle.loads(pickle.dumps(model)).analyze("It dn fit.") == model.analyze("It dn fit.")
    assert pickle.loads(pickle.dumps(mightnot.load())).analyze("It dn fit.") != model.analyze("It dn fit.")


@pytest.mark.parametrize(
    ("text", "negated", "expected"),
    [
        ("The drug does **not** work.", False, "The drug works."),
        ("<p>The pt has SOB &amp; pain.</p>", False, "<p>The pt has SOB &amp; pain.</p>"),
        ("<p>The pt at R&amp;D is **tired**.</p>", True, "<p>The pt at R&amp;D isn't **tired**.</p>"),
        ("The pt dn smoke.", False, "The pt smokes."),
    ],
)
def test_rewrite_keeps_the_writers_spelling(model, text, negated, expected):
    assert model.rewrite(text, negated=negated).rewrite == expected
