from importlib.util import find_spec

import pytest

from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.tags import REFUSALS
from mightnot.editing.teacher import add_pairs, parsing
from mightnot.errors import InputError
from mightnot.schema.rows import Row
from mightnot.text.words import split_words

pytestmark = pytest.mark.skipif(find_spec(parsing.MODEL) is None, reason=f"needs spaCy's {parsing.MODEL}")


def unlabelled(*texts):
    return [Row(str(number), text, {}, "reviews", gold=False) for number, text in enumerate(texts)]


def flips(row, factor):
    edits = (edit for edit in row.edits if edit.factor == factor)
    return [edit.refusal or apply_mended(row.text, split_words(row.text), edit.tags) for edit in edits]


def taught(text):
    return add_pairs(unlabelled(text), flipped_share=0)[0]


@pytest.mark.parametrize(
    ("text", "factor", "expected"),
    [
        ("Two dogs run on the beach.", "negation", "Two dogs don't run on the beach."),
        ("I guess the lid fits.", "negation", "I guess the lid doesn't fit."),
        ("Very easy to use.", "negation", "Not very easy to use."),
        ("Great product.", "uncertainty", "Probably a great product."),
        ("She doesn't sing or dance.", "negation", "She sings and dances."),
        ("He denies any pain.", "negation", "He reports some pain."),
        ("I can't wait.", "negation", "fixed_cue"),
        ("It broke in no time.", "negation", "fixed_cue"),
        ("I don't think it works.", "uncertainty", "It doesn't work."),
        ("The data suggest that it may help.", "uncertainty", "The data show that it helps."),
        ("Call me if it rains.", "uncertainty", "conditional"),
        ("He opened the gate and drove in.", "negation", "He didn't open the gate and drive in."),
        ("He opened the gate but stayed out.", "negation", "He didn't open the gate but stayed out."),
        ("Everyone liked the cake.", "negation", "Not everyone liked the cake."),
        ("Two children playing in the snow.", "negation", "Two children not playing in the snow."),
        ("At the station.", "uncertainty", "Probably at the station."),
        ("It is not red but blue.", "negation", "fixed_cue"),
        ("Prices are likely to rise.", "uncertainty", "Prices are certain to rise."),
        ("Doctors believe that salt is harmful.", "uncertainty", "Doctors know that salt is harmful."),
        ("My baby would sweat at night.", "uncertainty", "fixed_cue"),
        ("Is it raining?", "uncertainty", "Is it perhaps raining?"),
        ("Where is the key?", "uncertainty", "question"),
    ],
)
def test_preferred_flip(text, factor, expected):
    assert flips(taught(text), factor)[0] == expected


@pytest.mark.parametrize(("source", "negated"), [("bioscope", True), ("reviews", False)])
def test_lack_is_a_negation_only_in_formal_text(source, negated):
    (row,) = add_pairs([Row("1", "These cells lack a nucleus.", {}, source, gold=False)], flipped_share=0)
    assert row.labels["negated"] == negated


def test_a_hedge_has_three_wordings():
    assert flips(taught("The strap broke."), "uncertainty") == [
        "The strap probably broke.",
        "The strap might have broken.",
        "I think the strap broke.",
    ]


def test_given_labels_stay_and_a_contradicted_one_teaches_no_edit():
    row = Row("1", "It isn't loud.", {"negated": False, "uncertain": None}, "reviews", gold=True)
    (result,) = add_pairs([row], flipped_share=0)
    assert result.labels == {"negated": False, "uncertain": False}
    assert flips(result, "negation") == []


def test_a_flipped_row_differs_in_one_factor_and_the_cache_spares_the_parser(tmp_path, monkeypatch):
    rows = unlabelled("The fan is loud.", "The lid doesn't close.", "The pump may leak.")
    paired = add_pairs(rows, flipped_share=1, parse_cache=tmp_path / "parses.jsonl")
    assert [row.text for row in paired[::2]] == [row.text for row in rows]
    for row, twin in zip(paired[::2], paired[1::2], strict=True):
        assert row.group == twin.group == row.id
        assert sum(row.labels[field] != twin.labels[field] for field in row.labels) == 1
        assert all(twin.text[cue.start : cue.end] == cue.text for cue in twin.cues)
        assert all(edit.tags or edit.refusal in REFUSALS for edit in twin.edits)
    monkeypatch.delattr(parsing, "_analyse")
    assert add_pairs(rows, flipped_share=1, parse_cache=tmp_path / "parses.jsonl") == paired


def test_a_share_above_one_is_an_error():
    with pytest.raises(InputError, match="between 0 and 1"):
        add_pairs([], flipped_share=2)


def with_rows(cases):
    return zip(cases, add_pairs(unlabelled(*(case["text"] for case in cases)), flipped_share=0), strict=True)


def test_the_labels_of_the_cases(cases):
    for case, row in with_rows(cases("analyze")):
        assert row.labels == {field: case[field] == "1" for field in ("negated", "uncertain")}, row.text


def test_the_rewrites_of_the_cases(cases):
    for case, row in with_rows(cases("rewrite")):
        negation = case["target"] in ("negated", "affirmed")
        factor, field = ("negation", "negated") if negation else ("uncertainty", "uncertain")
        result = "UNCHANGED" if row.labels[field] == (case["target"] == field) else flips(row, factor)[0]
        result = "REFUSED" if result in REFUSALS else result.replace("n’t", "n't")
        assert result in case["accepted"].split("|")


def test_a_clinical_sentence_is_taught_alike_with_and_without_model_made_labels():
    rows = [Row("1", "The patient has a cough.", {}, source, False) for source in ("negex", "labelled-negex", "yelp")]
    plain, labelled, review = (row.edits for row in add_pairs(rows, flipped_share=0))
    assert plain == labelled != review
