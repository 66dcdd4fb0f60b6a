"""The mechanics of `assess`, on the toy model whose language is `SUBJECT is [probably] [not] QUALITY .`."""

import pickle
from pathlib import Path

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError, UnsupportedError
from mightnot.text.pieces import MAX_WORDS
from mightnot.training.status_scores import statuses_right

NOTE = "The lamp is not new. My kettle is probably quiet.\nOur tent is small."
TERMS = ["new", "Quiet", "small", "lamp", "desk"]


@pytest.fixture(scope="module")
def model(exported_model):
    return mightnot.load(exported_model)


def chances(findings):
    return [(one.status, one.negation, one.uncertainty) for one in findings]


@pytest.fixture
def passages(model, monkeypatch):
    """The runs of words that the encoder is given."""
    read, original = [], model._reader.runtime.read

    def recording(texts, words):
        read.extend(texts)
        return original(texts, words)

    monkeypatch.setattr(model._reader.runtime, "read", recording)
    return read


def test_every_held_out_term_gets_its_status(model, toy_corpus):
    assert statuses_right(model, load_corpus(toy_corpus).splits["test"]) == [True] * 112


def test_each_mention_has_its_place_its_term_and_the_cues_that_decided_it(model):
    findings = model.assess(NOTE, TERMS)
    assert [(one.text, one.term, one.status, [cue.text for cue in one.cues]) for one in findings] == [
        ("lamp", "lamp", "present", []),
        ("new", "new", "absent", ["not"]),
        ("quiet", "Quiet", "possible", ["probably"]),
        ("small", "small", "present", []),
    ]
    assert all(NOTE[one.start : one.end] == one.text for found in findings for one in (found, *found.cues))


def test_spans_are_answered_in_the_order_given_as_their_terms_are(model):
    by_term = model.assess(NOTE, TERMS)[::-1]
    by_span = model.assess(NOTE, spans=np.array([(one.start, one.end) for one in by_term]))
    assert chances(by_span) == chances(by_term)
    assert {one.term for one in by_span} == {None}
    assert model.assess([NOTE, NOTE], spans=[[], [(4, 8), (4, 8)]]) == [[], [by_span[-1]] * 2]


def test_only_the_sentences_with_a_mention_are_read(model, passages):
    model.assess([NOTE, "The radio is heavy."], "kettle")
    assert passages == ["My kettle is probably quiet."]


def test_offsets_are_the_inputs_under_markup_and_shorthand(exported_model, model):
    text = "<p>The **lamp** is n/a n&#101;w.</p><p>My kettle is prob. qt.</p>"
    read_as = {"n/a": "not", "prob.": "probably", "qt": "quiet"}
    findings = mightnot.load(exported_model, read_as=read_as).assess(text, TERMS)
    assert [text[one.start : one.end] for one in findings] == ["lamp", "n&#101;w", "qt"]
    assert [text[cue.start : cue.end] for one in findings for cue in one.cues] == ["n/a", "prob."]
    assert chances(findings) == chances(model.assess(NOTE, TERMS)[:3])


def test_a_long_sentence_is_read_where_its_mentions_are(model, passages):
    text = "the lamp is heavy " * MAX_WORDS + "the lamp is not new ."
    (finding,) = model.assess(text, "new")
    assert (finding.status, finding.end, passages) == ("absent", len(text) - 2, ["the lamp is not new ."])
    assert len(model.assess(text, "heavy the")) == MAX_WORDS


def test_a_mention_across_sentences_is_one_finding_from_both(model, passages):
    (finding,) = model.assess(NOTE, spans=[(16, 23)])
    assert (finding.text, passages) == ("new. My", ["The lamp is not new.", "My kettle is probably quiet."])


def test_an_item_is_read_behind_its_header(model, passages):
    text = "The lamp is not:\n- new\n- cheap\n\nOur tent is small."
    findings = model.assess(text, ["cheap", "small"])
    assert passages == ["The lamp is not: - cheap", "Our tent is small."]
    assert chances(findings[:1]) == chances(model.assess("The lamp is not: - cheap", "cheap", segment="none"))
    assert text[findings[0].start : findings[0].end] == "cheap"


def test_a_text_without_a_mention_has_no_findings(model):
    assert model.assess(["", " \n", "The radio is heavy."], TERMS) == [[], [], []]
    assert model.assess("", spans=[]) == model.assess([], TERMS) == []
    assert model.label_words(["", " "]) == [[], []]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either terms"),
        ({"terms": TERMS, "spans": [[]]}, "either terms"),
        ({"terms": []}, "list of terms is empty"),
        ({"terms": ["lamp", ["new"]]}, "term 1 is list"),
        ({"terms": TERMS, "segment": "words"}, "auto, lines or none"),
        ({"spans": [[], []]}, "2 lists for 1 texts"),
        ({"spans": [(4, 8)]}, "text 0 has the span 4"),
        ({"spans": [None]}, "where a list belongs"),
        ({"spans": [[(4.0, 8.0)]]}, "in characters"),
        ({"spans": [[(4, 4)]]}, "empty or lies outside"),
        ({"spans": [[(-1, 4)]]}, "empty or lies outside"),
        ({"spans": [[(4, 99)]]}, "which has 68 characters"),
        ({"spans": [[(3, 4)]]}, "covers no word"),
        ({"spans": [[(20, 21)]]}, "covers no word"),
    ],
)
def test_a_bad_question_gets_one_line(model, arguments, message):
    with pytest.raises(InputError, match=message) as caught:
        model.assess([NOTE], **arguments)
    assert "\n" not in str(caught.value)


def test_a_frame_has_a_row_for_each_finding_under_its_texts_index(model):
    texts = pandas.Series([NOTE, None, "The lamp is new."], index=list("abc"))
    frame = model.assess(texts, ["lamp", "quiet"]).to_frame()
    assert list(zip(frame.index, frame.status, strict=True)) == [("a", "present"), ("a", "possible"), ("c", "present")]
    assert model.assess(texts.dropna().tolist(), "lamp").to_frame().index.tolist() == [0, 1]
    for empty in model.assess("", TERMS), model.assess([], TERMS), model.assess(texts, "desk"):
        assert empty.to_frame().empty and empty.to_frame().dtypes.equals(frame.dtypes)


def test_the_model_and_its_findings_survive_pickling(model):
    findings = model.assess(pandas.Series([NOTE], index=["a"]), TERMS)
    copy = pickle.loads(pickle.dumps(findings))
    assert copy.to_frame().equals(findings.to_frame())
    assert pickle.loads(pickle.dumps(model)).assess([NOTE], TERMS) == findings


@given(st.text("lamp not-\n.:<b>*&;é", max_size=60) | st.text(max_size=40))
def test_every_word_of_any_text_can_be_assessed(model, text):
    words = model.label_words(text)
    findings = model.assess(text, spans=[(word.start, word.end) for word in words])
    assert [one.text for one in findings] == [word.text for word in words]
    assert all(0 <= one.negation <= 1 and 0 <= one.uncertainty <= 1 for one in findings)


def test_analyze_gives_kinds_scopes_and_certainty(model):
    text = "The lamp is new. The lamp is probably not new."
    analysis = model.analyze(text)
    assert [(cue.kind, [text[a:b] for a, b in cue.scope]) for cue in analysis.cues] == [
        ("epistemic", ["not new"]),
        ("negation", ["new"]),
    ]
    assert [one.hedged for one in (analysis, *analysis.sentences)] == [True, False, True]
    assert [one.certainty for one in (analysis, *analysis.sentences)] == pytest.approx([0.7, 1, 0.7], abs=0.05)


@pytest.mark.parametrize("name", ["exported", "edit", "lstm"])
def test_a_model_without_word_labels_names_one_that_has_them(name):
    model = mightnot.load(Path(__file__).parents[1] / "formats" / "v1" / name)
    for call in lambda: model.assess(NOTE, TERMS), lambda: model.label_words(NOTE):
        with pytest.raises(UnsupportedError, match="use the shipped model, default"):
            call()
    analysis = model.analyze("the lamp is not new .")
    assert analysis.negated and (analysis.hedged, analysis.certainty) == (None, None)
    assert not {"hedged", "certainty"} & analysis.to_dict().keys()
