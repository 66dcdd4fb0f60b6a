"""What users of the shipped model rely on."""

import pytest

import mightnot
from benchmarks.shipped.cases import analyze_case_passes, rewrite_case_passes, same_wording
from mightnot.schema.rows import Cue
from mightnot.storage.folder import SHIPPED


@pytest.fixture(scope="module")
def model():
    return mightnot.load()


KNOWN_MISSES = {
    "We will definitely come back.",
    "They oughtn't to sell the farm.",
    "Not that it matters, but the tea wasn't hot.",
    "Ms Okafor, a law professor, has specialized in copyright.",
    "I can't thank you enough.",
    "Dell has three rivals and Acme may be the next.",
}


@pytest.mark.parametrize(
    ("name", "passes"),
    [("analyze", analyze_case_passes), ("rewrite", rewrite_case_passes), ("rewrite-hard", rewrite_case_passes)],
)
def test_the_cases(model, cases, name, passes):
    assert {case["text"] for case in cases(name) if not passes(model, case)} <= KNOWN_MISSES


def test_the_cases_of_compare(model, cases):
    wrong = [
        case for case in cases("compare") if model.compare(case["left"], case["right"]).relation != case["relation"]
    ]
    assert not wrong


def test_a_match_ignores_case_spacing_and_contractions_and_nothing_else():
    assert same_wording("It can’t be , it's NOT .", "it cannot be, it isn't.")
    assert not same_wording("It is not here.", "It is here.")


def test_cues_are_whole_words_with_offsets(model):
    assert model.analyze("🙂 Perhaps the fan doesn’t spin.").cues == [
        Cue("uncertainty", 2, 9, "Perhaps"),
        Cue("negation", 18, 25, "doesn’t"),
    ]


def test_every_character_outside_the_edit_stays(model):
    text = "  Noël’s  X-200\tweighs 3.5\u00a0kg 🙂.\r\nIt broke! "
    expected = text.replace("weighs", "doesn’t weigh").replace("broke", "didn’t break")
    assert model.rewrite(text, negated=True).rewrite == expected


def test_alternatives_use_different_hedges_and_leave_the_answer_as_it_is(model):
    text = "The battery lasts all day."
    result = model.rewrite(text, uncertain=True, alternatives=10)
    assert result.rewrite == model.rewrite(text, uncertain=True).rewrite
    wordings = [result.rewrite, *result.alternatives]
    assert len(set(wordings)) == len(wordings) >= 6
    assert all(analysis.hedged and not analysis.negated for analysis in model.analyze(wordings))


def test_a_refusal_gives_its_reason(model):
    result = model.rewrite("Call me if it rains.", uncertain=False)
    assert (result.status, result.rewrite) == ("refused", "Call me if it rains.")
    assert "condition" in result.reason


def test_a_denial_shares_its_content_and_has_the_opposite_sign(model):
    denial, paraphrase, stranger = model.compare(
        "I take aspirin", ["I don't take aspirin", "I am taking aspirin", "The train left at noon"]
    )
    assert denial.score < -0.95
    assert paraphrase.score > 0.85
    assert stranger.score < 0.4


def test_pytorch_reads_the_same_weights(model):
    texts = ["The lid never closes.", "It may be a cyst.", "We left on Sunday."]
    for ours, theirs in zip(model.analyze(texts), mightnot.load(device="cpu").analyze(texts), strict=True):
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=0.02)


def test_it_fits_in_the_wheel():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 38e6


@pytest.mark.parametrize(("rest", "relation"), [("has a heated pool", "agrees"), ("has no pool", "contradicts")])
def test_a_pronoun_takes_its_meaning_from_the_sentence_before(model, rest, relation):
    found = model.compare("The hotel has a pool.", f"The hotel is not cheap. It {rest}.")
    assert found.relation == relation
    assert found.evidence[0].right[0] >= found.right.index("It")


def test_a_pronoun_borrows_only_the_subject(model):
    source = "The warranty covers the motor. It does not cover the battery."
    assert model.compare("The warranty covers the battery.", source).relation == "contradicts"
