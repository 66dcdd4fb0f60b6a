"""What the teacher makes for the rewriter: claims, lessons, hedges of every strength, and slips."""

from importlib.util import find_spec
from random import Random

import numpy as np
import pytest

from mightnot.editing.differences import Wording
from mightnot.editing.tags import JUDGED_REFUSALS, apply_tags
from mightnot.editing.teacher import parsing
from mightnot.editing.teacher.claims import find_claims, with_claims
from mightnot.editing.teacher.grades import certainty_added
from mightnot.editing.teacher.lessons import aimed_lessons, graded_lesson, sentence_lessons
from mightnot.editing.teacher.slips import spoiled
from mightnot.editing.teacher.teacher import teach
from mightnot.schema.moves import Move, latent_of
from mightnot.schema.rows import Row
from mightnot.text.words import split_words

needs_parser = pytest.mark.skipif(find_spec(parsing.MODEL) is None, reason=f"needs spaCy's {parsing.MODEL}")
PARSER = parsing.Parser()
TWO_CLAIMS = "Guests who did not swim stayed indoors."


def taught(text):
    parse = PARSER.parse(text)
    return teach(Row("1", text, {}, "reviews", gold=False), parse), parse


def forms(tokens):
    return " ".join(token.form for token in tokens)


@needs_parser
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TWO_CLAIMS, [("did swim", False, "not", ""), ("stayed", True, "", "")]),
        ("The pump may leak, but the hose is fine.", [("may leak", True, "", "may"), ("is", False, "", "")]),
        ("It arrived with no manual.", [("arrived", True, "", "")]),
    ],
)
def test_a_claim_has_its_own_verbs_and_cues(text, expected):
    claims = find_claims(*taught(text))
    assert [(forms(one.verbs), one.is_main, forms(one.negators), forms(one.hedges)) for one in claims] == expected


@needs_parser
def test_a_frame_hedges_the_claim_inside_it():
    *_, inner = find_claims(*taught("I think that the lid is loose."))
    assert (inner.head.form, forms(inner.hedges)) == ("is", "think")


@needs_parser
def test_each_verb_is_labelled_with_the_state_of_its_claim():
    row = with_claims(*taught(TWO_CLAIMS))
    labels = {(row.text[span.start : span.end], span.label): span.values[0] for span in row.spans}
    assert labels[TWO_CLAIMS, "claim"] == "none"
    assert [
        [labels[verb, name] for name in ("claim", "claim_denied", "claim_doubted")]
        for verb in ("did", "swim", "stayed")
    ] == [
        ["other", True, False],
        ["other", True, False],
        ["main", False, False],
    ]


@needs_parser
def test_a_row_whose_cues_are_unknown_gets_no_claims():
    row = Row("1", TWO_CLAIMS, {}, "reviews", gold=False)
    assert with_claims(row, PARSER.parse(TWO_CLAIMS)) == row


@needs_parser
def test_a_simple_sentence_teaches_its_tags_and_a_condition_its_refusal():
    assert "conditional" in [one.refusal for one in sentence_lessons(*taught("Call me if it rains."))]
    assert {2: "DO_NOT:does"} in [one.tags for one in sentence_lessons(*taught("The lid fits."))]


@needs_parser
def test_an_aimed_lesson_changes_the_claim_that_it_points_at():
    lessons = [one for seed in range(10) for one in aimed_lessons(*taught(TWO_CLAIMS), False, Random(seed))]
    flips = {(one.move.at == 5, one.move.adds, *one.good) for one in lessons if one.move.factor == "negation"}
    assert flips == {
        (False, False, "Guests who swam stayed indoors."),
        (True, True, "Guests who did not swim didn't stay indoors."),
    }


@needs_parser
@pytest.mark.parametrize(
    "text",
    [
        TWO_CLAIMS,
        "I can't wait.",
        "We left without paying, so they may call.",
        "No dents.",
        "Is it on?",
        "?",
        "It's been fun",
    ],
)
def test_a_lesson_is_sound_and_follows_from_its_seed(text):
    row, parse = taught(text)

    def lessons(seed):
        rng = Random(seed)
        return [
            *sentence_lessons(row, parse),
            *graded_lesson(parse, False, rng),
            *aimed_lessons(row, parse, False, rng),
        ]

    for seed in range(10):
        assert lessons(seed) == lessons(seed)
        for lesson in lessons(seed):
            assert lesson.move.at in (None, *range(len(parse.words)))
            if lesson.refusal:
                assert lesson.refusal in JUDGED_REFUSALS and not (lesson.tags or lesson.good)
            else:
                output = apply_tags(text, parse.words, lesson.tags)
                assert output not in (None, text) and lesson.good[:1] in ((), (output,))


@needs_parser
def test_a_graded_lesson_words_its_hedge_as_strongly_as_its_target():
    text = "The pump works well."
    parse = PARSER.parse(text)
    lessons = [one for seed in range(200) for one in graded_lesson(parse, False, Random(seed))]
    outputs = [apply_tags(text, parse.words, lesson.tags) for lesson in lessons]
    assert len(set(outputs)) >= 6
    written = [latent_of(certainty_added(text, output)) for output in outputs]
    assert np.corrcoef(written, [lesson.move.target for lesson in lessons])[0, 1] > 0.8


def test_added_hedges_are_ordered_and_the_texts_own_does_not_count():
    hedged = ["It almost certainly fits.", "It probably fits.", "It may fit.", "It might possibly fit."]
    certainties = [certainty_added("It fits.", text) for text in hedged]
    assert certainties == sorted(set(certainties), reverse=True)
    assert certainty_added("It probably fits.", "It probably doesn't fit.") is None


@pytest.mark.parametrize(
    ("text", "move", "tags"),
    [
        ("The pump may leak.", Move("uncertainty", 0), {2: "DROP_MODAL:s"}),
        ("It doesn't need any oil.", Move("negation", 0), {2: "DROP_NOT", 4: "SWAP"}),
        ("We walk dogs that bark.", Move("negation", 1), {1: "DO_NOT:do"}),
    ],
)
def test_a_slip_is_neither_the_text_nor_the_right_edit(text, move, tags):
    words = split_words(text)
    slips = {spoiled(text, words, move, tags, Random(seed)) for seed in range(20)} - {None}
    assert slips
    assert not any(
        Wording(slip).reads_as(Wording(one)) for slip in slips for one in (text, apply_tags(text, words, tags))
    )
