"""The corpus `rewrites`, from made-up sentences and verdicts."""

from importlib.util import find_spec
from itertools import product

import pytest

from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite
from mightnot.corpus.sieve import text_key
from mightnot.corpus.store import load_corpus
from mightnot.editing.teacher import parsing
from mightnot.preparation.public import prepare_public, rewrites
from mightnot.schema.moves import Move

pytestmark = pytest.mark.skipif(find_spec(parsing.MODEL) is None, reason=f"needs spaCy's {parsing.MODEL}")

PLAIN = [f"The {noun} is {trait}." for noun, trait in product(["lid", "pan", "cord", "dial"], ["red", "thin", "warm"])]
SCORED, HELD_OUT, CASE = "The hose is long.", "The tray is flat.", "Cats cannot fly."
JUDGED = [
    JudgedRewrite("written", text, "NEGATE", None, "corrected", text.replace(" is ", " isn't "))
    for text in [*PLAIN, SCORED, HELD_OUT]
] + [JudgedRewrite("written", CASE, "AFFIRM", None, "fixed", None)]
UNJUDGED = [*PLAIN, *map(str.lower, PLAIN), "The knob may turn.", "The strap doesn't hold.", SCORED.lower(), CASE]


@pytest.fixture(scope="module")
def prepare(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rewrites, "judged_rewrites", lambda: JUDGED)
        patch.setattr(rewrites, "TEXTS", dict.fromkeys(rewrites.TEXTS, list) | {"ewt": lambda: UNJUDGED})
        patch.setattr(rewrites, "scoring_keys", lambda: {text_key(SCORED)})
        patch.setattr(rewrites, "held_out_review_keys", lambda seed: {text_key(HELD_OUT)})
        patch.setattr(rewrites, "DEV_EVERY", 3)

        def prepared(seed):
            folder = tmp_path_factory.mktemp("rewrites")
            prepare_public("rewrites", folder, seed=seed)
            return load_corpus(folder)

        yield prepared


@pytest.fixture(scope="module")
def corpus(prepare):
    return prepare(0)


def keys(rows):
    return {text_key(row.text) for row in rows}


def test_dev_is_judged_and_none_of_its_sentences_is_in_train(corpus):
    train, dev = corpus.splits["train"], corpus.splits["dev"]
    assert dev and all(row.gold for row in dev)
    assert {row.gold for row in train} == {True, False}
    assert keys(dev).isdisjoint(keys(train))


def test_reserved_sentences_are_left_out_and_counted(corpus):
    rows = corpus.splits["train"] + corpus.splits["dev"]
    assert keys(rows).isdisjoint(map(text_key, (SCORED, HELD_OUT, CASE)))
    assert corpus.info["counts"]["written"] == {"read": len(JUDGED), "kept": len(PLAIN), "reserved": 3}


def test_a_verdict_is_taught_and_the_teacher_is_silent_on_its_move(corpus):
    rows = corpus.splits["train"] + corpus.splits["dev"]
    assert len({row.id for row in rows}) == len(rows) and all(row.lessons for row in rows)
    for judged in JUDGED[: len(PLAIN)]:
        own = [row for row in rows if row.text == judged.text]
        (lesson,) = [one for row in own for one in row.lessons if one.move == Move("negation", 1)]
        assert (lesson.tags, lesson.good) == ({2: "NOT"}, (judged.target,))


def test_the_seed_decides_the_corpus(prepare, corpus):
    assert prepare(0).hashes == corpus.hashes != prepare(1).hashes
