"""`at`, `flip` and the other options of the rewriter, through the shipped model and on easy sentences."""

from pathlib import Path

import pandas
import pytest

import mightnot
from mightnot.errors import InputError, UnsupportedError

FORMATS = Path(__file__).parents[1] / "formats"
BOTH = "The room was clean and the staff were friendly."
FIRST = "The room was not clean and the staff were friendly."
SECOND = "The room was clean and the staff were not friendly."
NEITHER = "The room was not clean and the staff were not friendly."
PLAIN = "The battery lasts all day."
OPTIONS = {"hedged": True, "certainty": 0.5, "at": "is", "contractions": False, "min_confidence": 0.5}


@pytest.fixture(scope="module")
def model():
    return mightnot.load()


@pytest.mark.parametrize(
    ("text", "negated", "at", "expected"),
    [
        (BOTH, True, "was", FIRST),
        (BOTH, True, "WERE", SECOND),
        (BOTH, True, "staff were", SECOND),
        (BOTH, True, (33, 37), SECOND),
        (BOTH, True, [9, 12], FIRST),
        (FIRST, True, "were", NEITHER),
        (NEITHER, False, "was", SECOND),
        ("It is red. 🙂 The bus stops here.", True, (21, 26), "It is red. 🙂 The bus does not stop here."),
    ],
)
def test_at_changes_one_claim(model, text, negated, at, expected):
    assert model.rewrite(text, negated=negated, at=at, contractions=False).rewrite == expected


def test_a_claim_that_is_already_so_is_unchanged(model):
    result = model.rewrite(FIRST, negated=False, at="were")
    assert (result.status, result.rewrite, result.confidence) == ("unchanged", FIRST, None)


@pytest.mark.parametrize("at", ["does", "doesn't", "doesn’t", "not", "does not", "stop"])
def test_any_word_of_a_contracted_verb_group_will_do(model, at):
    assert model.rewrite("The bus doesn't stop here.", negated=False, at=at).rewrite == "The bus stops here."


def test_each_text_may_have_its_own_aim_or_none(model):
    found = model.rewrite([BOTH, BOTH, PLAIN, ""], negated=True, at=["was", (33, 37), None, None], contractions=False)
    assert [one.rewrite for one in found] == [FIRST, SECOND, "The battery does not last all day.", ""]
    assert [one.rewrite for one in model.rewrite([BOTH] * 2, negated=True, at=(9, 12), contractions=False)] == [
        FIRST
    ] * 2


@pytest.mark.parametrize("missing", [None, float("nan"), pandas.NA])
def test_a_series_of_aims_may_have_gaps(model, missing):
    table = pandas.DataFrame({"text": [BOTH, PLAIN], "verb": ["were", missing]}, index=["a", "b"])
    frame = model.rewrite(table["text"], negated=True, at=table["verb"], contractions=False).to_frame()
    assert frame["rewrite"].to_dict() == {"a": SECOND, "b": "The battery does not last all day."}
    assert (frame.columns[-1], frame["confidence"].dtype) == ("confidence", "float64")


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (BOTH, {"at": "is"}, "'is' is not in the text"),
        (BOTH, {"at": "wer"}, "'wer' is not in the text"),
        ("It is red and it is big.", {"at": "is"}, r"stands 2 times.*\(3, 5\), \(17, 19\)"),
        (BOTH, {"at": " "}, "holds no word"),
        (BOTH, {"at": (9, 99)}, "not inside the text"),
        (BOTH, {"at": (3, 4)}, "covers no word"),
        (BOTH, {"at": 2}, "give a word"),
        ([BOTH, PLAIN], {"at": ["was"]}, "1 items for 2"),
        ([BOTH, PLAIN], {"at": "was"}, "^text 1: "),
        (PLAIN, {"certainty": 40}, "from 0 to 1"),
        (PLAIN, {"certainty": float("nan")}, "from 0 to 1"),
        (PLAIN, {"min_confidence": "high"}, "from 0 to 1"),
        (PLAIN, {"hedged": "yes"}, "True or False"),
        (PLAIN, {"contractions": 0}, "True or False"),
        (PLAIN, {"hedged": False, "certainty": 0.4}, "contradict"),
        (PLAIN, {"hedged": True, "uncertain": True}, "cannot be given with"),
    ],
)
def test_a_bad_option_is_a_clear_error(model, texts, options, message):
    with pytest.raises(InputError, match=message):
        model.rewrite(texts, negated=True, **options)


def test_flip_goes_both_ways(model):
    pair = [PLAIN, "The battery does not last all day."]
    assert [one.rewrite for one in model.flip(pair, contractions=False)] == pair[::-1]
    assert model.flip("It is red. It is not big.", contractions=False).rewrite == "It is not red. It is big."
    assert model.flip("").status == "unchanged"


def test_flip_leaves_a_negation_outside_the_main_claim(model):
    flipped = model.flip("Patients who did not smoke lived longer.", contractions=False)
    assert flipped.rewrite == "Patients who did not smoke did not live longer."


def test_hedged_is_about_real_hedges_only(model):
    assert model.rewrite("The shop is probably open.", hedged=False).rewrite == "The shop is open."
    assert model.rewrite("The shop is probably open.", hedged=True).status == "unchanged"
    assert model.rewrite("Penguins can swim.", hedged=False).status == "unchanged"
    assert model.analyze(model.rewrite(PLAIN, hedged=True).rewrite).hedged


def test_certainty_reads_back_in_order(model):
    plain, likely, doubtful = model.analyze([model.rewrite(PLAIN, certainty=one).rewrite for one in (1, 0.8, 0.3)])
    assert plain.text == PLAIN
    assert plain.certainty > likely.certainty > doubtful.certainty
    assert model.rewrite("The shop is probably open.", certainty=1).rewrite == "The shop is open."


def test_contractions_govern_only_the_edit(model):
    text = "The lamp that I've bought is bright."
    found = [model.rewrite(text, negated=True, contractions=style).rewrite for style in (True, False)]
    assert found == [text.replace(" is ", " isn't "), text.replace(" is ", " is not ")]


def test_min_confidence_refuses_what_lies_below_it(model):
    changed = model.flip(PLAIN, min_confidence=0)
    assert 0 < changed.confidence <= 1
    assert model.flip(PLAIN, min_confidence=changed.confidence / 2).status == "changed"
    for refused in (model.flip(PLAIN, min_confidence=1), model.rewrite(PLAIN, negated=True, min_confidence=1)):
        assert (refused.status, refused.rewrite, refused.confidence) == ("refused", PLAIN, None)
        assert refused.reason


def test_quoted_speech_changes_only_if_at_points_into_it(model):
    text = 'She said, "The shop is not open."'
    assert model.rewrite(text, negated=False).rewrite == text
    assert '"The shop is not open."' in model.flip(text).rewrite
    assert model.rewrite(text, negated=False, at="is").rewrite == 'She said, "The shop is open."'


@pytest.mark.parametrize("folder", ["v1/exported", "v2/exported", "v1/lstm"])
def test_a_model_without_a_rewriter_names_the_option_that_it_lacks(folder):
    older, text = mightnot.load(FORMATS / folder), "the lamp is not new ."
    assert not (older.judges or older.aims)
    for name, value in OPTIONS.items():
        with pytest.raises(UnsupportedError, match=f"^{name} needs a rewriter"):
            older.rewrite(text, negated=False, **{name: value})
    flipped = older.flip(text)
    assert flipped == older.rewrite(text, negated=not older.analyze(text).negated)
    assert flipped.confidence is None


@pytest.mark.parametrize("name", OPTIONS)
def test_a_factor_named_like_an_option_keeps_its_meaning(model, monkeypatch, name):
    monkeypatch.setattr(model, "factors", [model.factors[0].model_copy(update={"field": name})])
    assert model.rewrite("It is not new.", **{name: False}).rewrite == "It is new."
