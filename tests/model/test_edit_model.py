"""The edit path, on a toy model whose language is `SUBJECT is [probably] [not] QUALITY`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mightnot
from mightnot.editing.mends.tag_search import TagSearch
from mightnot.errors import UnsupportedError
from mightnot.model.goals import Goal
from mightnot.model.records import Rewrite
from mightnot.model.rewriting import Outcome, _assemble
from mightnot.schema.assets import Assets
from mightnot.schema.rows import Cue
from mightnot.text.words import split_words

STATES = {
    (False, False): "The Lamp is new.",
    (True, False): "The Lamp is not new.",
    (False, True): "The Lamp is probably new.",
    (True, True): "The Lamp is probably not new.",
}


@pytest.fixture(scope="module")
def model(exported_model):
    return mightnot.load(exported_model)


@pytest.mark.parametrize("target", STATES)
def test_every_state_reaches_every_other(model, target):
    rewrites = model.rewrite(STATES.values(), *target)
    assert [one.rewrite for one in rewrites] == [STATES[target]] * 4
    assert [one.status for one in rewrites] == ["unchanged" if state == target else "changed" for state in STATES]


def test_a_text_is_read_sentence_by_sentence(model):
    text = "  The lamp is new.\n\nMy kettle is not quiet.  Our tent is probably small."
    analysis = model.analyze(text)
    assert [(one.negated, one.uncertain) for one in analysis.sentences] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    assert (analysis.negated, analysis.uncertain) == (True, True)
    assert analysis.cues == [Cue("negation", 33, 36, "not"), Cue("uncertainty", 57, 65, "probably")]
    assert model.rewrite(text, negated=False).rewrite == text.replace("not ", "")


def test_an_empty_text_gives_an_empty_result(model):
    assert (model.analyze(" ").negation, model.analyze("").negated) == (None, None)
    assert model.rewrite(" ", negated=True) == Rewrite(" ", " ", "unchanged")
    assert model.compare("", "the lamp is new .").score is None


def test_a_very_long_sentence_is_analysed_whole_and_not_rewritten(model):
    # Every toy row ends in a stop, so the toy screen knows no "not" without one.
    text = "the lamp is new " * 300 + "the lamp is not new ."
    analysis = model.analyze(text)
    assert Cue("negation", len(text) - 9, len(text) - 6, "not") in analysis.cues
    assert "more than 120 words" in model.rewrite(text, negated=False).reason


def test_the_score_is_signed_by_polarity_and_shrunk_by_certainty(model):
    same, denied, hedged, _ = model.compare(STATES[False, False], STATES.values())
    assert (same.score, same.same_polarity, same.same_certainty) == (1, True, True)
    assert (denied.score, denied.same_polarity) == (-denied.similarity, False)
    assert hedged.score == pytest.approx(0.75 * hedged.similarity, abs=1e-4)
    assert min(denied.similarity, hedged.similarity) > 0


def test_an_edit_model_names_one_that_can_generate(model):
    with pytest.raises(UnsupportedError, match="generative=True"):
        model.sample(1)


@given(st.text(st.characters(), max_size=60), st.booleans(), st.booleans())
def test_any_text_gets_consistent_results(model, text, negated, uncertain):
    analysis, rewrite = model.analyze(text), model.rewrite(text, negated, uncertain)
    assert all(text[part.start : part.end] == part.text for part in (*analysis.cues, *analysis.sentences))
    assert (rewrite.rewrite != text) == (rewrite.status == "changed")
    assert rewrite.reason or rewrite.status != "refused"
    assert np.isfinite(model.encode(text).content).all()


@pytest.mark.parametrize(("target", "status", "rewrite"), [(1, "changed", "X. B."), (0, "refused", "A. B.")])
def test_one_refused_sentence_spoils_a_removal_but_not_an_addition(target, status, rewrite):
    result = _assemble("A. B.", [(0, 2), (3, 5)], [Outcome(["X."]), Outcome(reason="why")], Goal({"negation": target}))
    assert result == Rewrite("A. B.", rewrite, status, "sentence 2: why")


def test_a_text_has_the_confidence_of_its_least_sure_changed_sentence():
    outcomes = [Outcome(["X."], confidence=0.9), Outcome(), Outcome(["Z."], confidence=0.6)]
    result = _assemble("A. B. C.", [(0, 2), (3, 5), (6, 8)], outcomes, Goal({"negation": 1}))
    assert (result.rewrite, result.confidence) == ("X. B. Z.", 0.6)


@pytest.mark.parametrize(
    ("tags", "refuse", "expected"),
    [
        ([[1, 0], [0.1, 0.9], [1, 0]], 0.01, (["it isn't new"], None)),
        ([[1, 0], [0.7, 0.3], [1, 0]], 0.01, ([], None)),
        ([[1, 0], [1, 0], [0.1, 0.9]], 0.01, ([], None)),
        ([[1, 0], [0.1, 0.9], [1, 0]], 0.9, ([], "question")),
    ],
    ids=["sure", "unsure", "tag does not fit", "refused"],
)
def test_tag_search(tags, refuse, expected):
    search = TagSearch(Assets(tags=["KEEP", "NOT"], refusals=["question"]), min_confidence=0.5)
    logits = np.log(np.array([[*row, 1 - refuse, refuse] for row in tags]) + 1e-9)
    proposals, refusal = search.propose("it is new", split_words("it is new"), logits)
    assert ([proposal.text for proposal in proposals], refusal) == expected


def test_doubt_about_a_polarity_item_does_not_refuse_the_edit():
    search = TagSearch(Assets(tags=["KEEP", "DROP_NOT", "SWAP"], refusals=["question"]), min_confidence=0.5)
    tags = [[1, 0, 0], [1, 0, 0], [0.2, 0.8, 0], [1, 0, 0], [0.45, 0, 0.55], [1, 0, 0]]
    logits = np.log(np.array([[*row, 1, 0] for row in tags]) + 1e-9)
    proposals, _ = search.propose("it isn't red or blue", split_words("it isn't red or blue"), logits)
    assert proposals[0].text == "it is red and blue"


def test_of_two_words_that_ask_for_the_cue_the_likelier_gets_it():
    search = TagSearch(Assets(tags=["KEEP", "NOT"], refusals=["question"]), min_confidence=0.5)
    tags = [[1, 0], [0.02, 0.98], [1, 0], [1, 0], [1, 0], [0.3, 0.7], [1, 0]]
    logits = np.log(np.array([[*row, 1, 0] for row in tags]) + 1e-9)
    proposals, _ = search.propose("it is new and it is red", split_words("it is new and it is red"), logits)
    assert [proposal.text for proposal in proposals] == ["it isn't new and it is red"]
