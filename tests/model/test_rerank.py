"""What `rerank` and `compare` promise, whatever the comparer says."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import mightnot
from mightnot.errors import InputError
from mightnot.model import reranking
from mightnot.model.partners import Partners
from mightnot.model.relating import Verdict
from mightnot.schema.relations import AGREES, CONTRADICTS, RELATIONS, UNRELATED, UNSURE
from mightnot.text.words import split_words

QUERY = "the lamp is cheap ."
PASSAGES = ["the lamp is not cheap .", "my kettle is quiet .", "the lamp is cheap .", "the lamp is probably cheap ."]
ODD = [
    "",
    " \n\t",
    "...",
    "?",
    "🙂 👩‍👩‍👧 the lamp 🙂",
    "<p>the <b>lamp</b> is&nbsp;not cheap</p>",
    "**the lamp** is [cheap](lamp.html)\n- not new\n- `quiet`",
    "<br>",
    "the lamp \ud800 is \udfff cheap",
    "\x00\u200b\u202e",
    "灯は安くない。İ ß ﬁ",
    "x" * 5000,
    "the lamp is cheap , " * 200,
    "The lamp is cheap. My kettle is not quiet. " * 40,
]
odd_texts = pytest.mark.parametrize("text", ODD, ids=lambda text: ascii(text[:20]))


@pytest.fixture(scope="module")
def model(exported_comparer):
    return mightnot.load(exported_comparer)


def sure_of(relation):
    return [0.97 if one == relation else 0.01 for one in RELATIONS]


def reranked(chances, scores, query=QUERY):
    """With made-up verdicts in place of the comparer's."""
    verdicts = [Verdict(np.float32(one) / sum(one), []) for one in chances]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reranking, "relate", lambda *_: verdicts)
        return reranking.rerank(SimpleNamespace(shorthand=None), query, ["A lamp."] * len(chances), scores, "auto")


def places(relations, query=QUERY):
    """Where each passage ends, from an order that is the given one."""
    hits = reranked(list(map(sure_of, relations)), range(len(relations), 0, -1), query)
    return np.argsort([hit.index for hit in hits]).tolist()


any_chances = st.lists(st.integers(1, 100), min_size=4, max_size=4) | st.sampled_from(RELATIONS).map(sure_of)
judged = st.lists(st.tuples(any_chances, st.integers(-5, 5)), max_size=10)
clear_relations = st.lists(st.sampled_from(RELATIONS), max_size=10)


@given(judged)
def test_the_passages_move_and_the_scores_stay(passages):
    scores = [score / 3 for _, score in passages]
    hits = reranked([chances for chances, _ in passages], scores)
    assert sorted(hit.index for hit in hits) == list(range(len(passages)))
    assert [hit.score for hit in hits] == sorted(scores, reverse=True)


@given(judged, st.sampled_from([math.exp, math.atan, lambda x: x * 1e-9, lambda x: x * 1e9, lambda x: x - 1000]))
def test_only_the_order_of_the_scores_counts(passages, rescale):
    chances, scores = [one for one, _ in passages], [score for _, score in passages]
    first, second = (reranked(chances, one) for one in (scores, list(map(rescale, scores))))
    assert [hit.index for hit in first] == [hit.index for hit in second]


@given(clear_relations)
def test_a_contradiction_ends_below_all_agreement_and_passes_nothing(relations):
    ends = places(relations)
    agreeing = [end for end, relation in zip(ends, relations, strict=True) if relation == AGREES]
    others = [end for end, relation in zip(ends, relations, strict=True) if relation != AGREES]
    assert agreeing == sorted(agreeing) and others == sorted(others)
    assert all(ends[at] > max(agreeing, default=-1) for at, one in enumerate(relations) if one == CONTRADICTS)


def test_a_less_sure_contradiction_is_not_lifted():
    for agrees in range(5, 40, 5):
        chances = [sure_of(CONTRADICTS), sure_of(UNRELATED), [agrees, 100 - agrees, 0, 0], sure_of(AGREES)]
        assert [hit.index for hit in reranked(chances, [4, 3, 2, 1])] == [3, 0, 1, 2]


@given(st.lists(any_chances, max_size=10))
def test_a_passage_that_is_clearly_unrelated_passes_none(chances):
    hits = reranked([*chances, sure_of(UNRELATED)], range(len(chances), -1, -1))
    assert hits[-1].index == len(chances)


@given(st.lists(st.sampled_from([AGREES, UNRELATED, UNSURE]), max_size=10))
def test_without_a_contradiction_nothing_moves(relations):
    assert places(relations) == list(range(len(relations)))


@pytest.mark.parametrize(
    "query",
    ["Is the lamp cheap?", "is the lamp cheap", "Isn't it cheap?", "The lamp is cheap?", "Say whether it is cheap."],
)
def test_a_yes_or_no_question_moves_nothing(query):
    assert places([CONTRADICTS, UNRELATED, AGREES], query) == [0, 1, 2]
    hits = reranked([sure_of(CONTRADICTS), sure_of(AGREES)], None, query)
    assert [(hit.index, hit.relation) for hit in hits] == [(0, UNSURE), (1, UNSURE)]


@pytest.mark.parametrize("query", ["Which lamp is cheap?", "cheap lamps", "Do not buy it.", "can't sleep"])
def test_any_other_query_claims_something(query):
    assert places([CONTRADICTS, UNRELATED, AGREES], query) == [1, 2, 0]


@pytest.mark.parametrize("query", ["May was not cold.", "Will Smith did not win."])
def test_a_noun_that_looks_like_an_auxiliary_asks_nothing(query):
    assert places([CONTRADICTS, AGREES], query) == [1, 0]


def test_the_comparer_lifts_the_passage_that_agrees(model):
    hits = model.rerank(QUERY, PASSAGES, [4, 3, 2, 1])
    assert [(hit.index, hit.relation) for hit in hits] == [(2, AGREES), (0, CONTRADICTS), (1, UNRELATED), (3, UNSURE)]
    assert [hit.text for hit in hits] == [PASSAGES[hit.index] for hit in hits]
    assert hits[1].to_dict()["evidence"] == [{"left": [0, 17], "right": [0, 21]}]


def test_with_no_scores_the_words_rank(model):
    hits = model.rerank(QUERY, PASSAGES)
    assert (hits[0].relation, hits[-1].relation) == (AGREES, UNRELATED)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_one_contradiction_in_a_text_outweighs_its_agreement(model):
    left = "the lamp is cheap .\n\nmy kettle is quiet ."
    found = model.compare(left, "this chair is heavy .\n\nmy kettle is not quiet .\n\nthe lamp is cheap .")
    quoted = [(found.left[slice(*a)], found.right[slice(*b)]) for a, b in found.evidence]
    assert (found.relation, quoted) == (CONTRADICTS, [("my kettle is quiet", "my kettle is not quiet")])


def test_texts_with_other_quantities_never_agree(model, monkeypatch):
    runtime = model._reader.runtime
    relate = runtime.relate

    def agreeing(*sides):
        logits, *claims = relate(*sides)
        return np.zeros_like(logits) + np.log(sure_of(AGREES)), *claims

    monkeypatch.setattr(runtime, "relate", agreeing)
    assert [one.relation for one in model.compare("It costs 5.", ["It costs five.", "It costs 6."])] == [AGREES, UNSURE]


def assert_inside(evidence, *texts):
    for spans in evidence:
        for (start, end), text in zip(spans, texts, strict=True):
            assert 0 <= start < end <= len(text) and text[start:end].strip()


def assert_sound(model, left, right):
    found = model.compare(left, right)
    assert (found.relation is None) == (found.score is None)
    assert found.score is None or -1 <= found.score <= 1
    assert_inside(found.evidence, left, right)
    hits = model.rerank(f"lamp {left}", [right, QUERY])
    assert {hit.index: hit.text for hit in hits} == {0: right, 1: QUERY}
    for hit in hits:
        assert math.isfinite(hit.score) and hit.relation in RELATIONS
        assert_inside(hit.evidence, f"lamp {left}", hit.text)


@odd_texts
def test_an_odd_text_gets_a_sound_answer(model, text):
    assert_sound(model, text, text)
    assert_sound(model, QUERY, text)


mixed_texts = st.lists(st.sampled_from([*PASSAGES, *ODD[1:11], "\n\n"]), max_size=4).map(" ".join)


@settings(max_examples=30)
@given(mixed_texts, mixed_texts)
@example(f"<b>{QUERY}</b>", f"🙂\n\n{PASSAGES[0]}")
def test_evidence_lies_inside_its_texts(model, left, right):
    assert_sound(model, left, right)


def test_an_empty_text_has_no_relation_and_an_empty_passage_is_kept(model):
    assert [(one.relation, one.score, one.evidence) for one in model.compare(["", QUERY], "")] == [(None, None, [])] * 2
    assert [(hit.text, hit.relation) for hit in model.rerank(QUERY, ["", " "])] == [("", UNRELATED), (" ", UNRELATED)]


@pytest.mark.parametrize("scores", [None, []])
def test_no_passages_give_no_hits(model, scores):
    assert list(model.rerank(QUERY, [], scores)) == []


def test_scores_may_be_any_numbers(model):
    expected = model.rerank(QUERY, PASSAGES, [4.0, 3.0, 2.0, 1.0])
    for scores in np.float32([4, 3, 2, 1]), range(4, 0, -1), iter([4, 3, 2, 1]):
        assert model.rerank(QUERY, iter(PASSAGES), scores) == expected


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([1], "1 scores for 2 passages"),
        ([1, 2, 3], "3 scores for 2 passages"),
        *(([1, score], "score 1 is .* give a finite number") for score in (math.nan, -math.inf)),
        *((one, "list of numbers") for one in (1, "12", {0: 1, 1: 2}, [1, None], [1, "a"], [1, [2]], [1, 10**400])),
    ],
)
def test_bad_scores_are_refused(model, scores, message):
    with pytest.raises(InputError, match=message):
        model.rerank(QUERY, PASSAGES[:2], scores)


def test_a_set_of_scores_is_refused(model):
    with pytest.raises(InputError, match="list of numbers"):
        model.rerank(QUERY, PASSAGES[:2], {2, 1})


@pytest.mark.parametrize(
    ("query", "passages", "message"),
    [
        *((query, PASSAGES, "the query is empty") for query in ("", " \n")),
        *((query, PASSAGES, "one query at a time") for query in (None, [QUERY])),
        (QUERY, [QUERY, None], "item 1 is NoneType"),
        (QUERY, None, "expected a string"),
    ],
)
def test_bad_texts_are_refused(model, query, passages, message):
    with pytest.raises(InputError, match=message):
        model.rerank(query, passages)


def test_the_sentence_with_the_rarest_shared_word_is_the_first_partner():
    partners = Partners(list(map(split_words, ["It is not so.", "The lamp is red.", "A lamp fell.", "Bulbs break."])))
    assert partners.of(split_words("The lamp has no bulb."), 2) == [3, 1]
    assert partners.of(split_words("It rains."), 9) == [0, 1, 2, 3]


@pytest.mark.parametrize("blank", ["...", "\u200b", "— !"])
def test_a_text_of_no_words_claims_nothing(model, blank):
    assert [model.compare(blank, other).relation for other in (blank, QUERY)] == [UNRELATED, UNRELATED]


def test_a_yes_or_no_question_neither_repeats_nor_denies_a_statement(model):
    found = model.compare("the lamp is cheap ?", ["the lamp is cheap .", "the lamp is not cheap ."])
    assert {AGREES, CONTRADICTS}.isdisjoint(one.relation for one in found)
