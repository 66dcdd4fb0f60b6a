"""Which words an edit kept, and what the rewriter is told beside each."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.editing.differences import Alignment
from mightnot.editing.steering import KNOTS, judge_steering, steering, steering_width
from mightnot.schema.moves import Move
from mightnot.text.words import split_words

FACTORS = ["negation", "uncertainty"]
sentences = st.lists(st.sampled_from(["it", "is", "not", "new", ","]), min_size=1, max_size=9)


def aligned(old, new):
    return Alignment(split_words(old), split_words(new))


def targets(rows):
    """By word, factor, whose latent it is (the sentence's or the word's), and knot."""
    return rows[:, : 4 * len(KNOTS)].reshape(len(rows), 2, 2, len(KNOTS))


@given(sentences, sentences)
def test_every_word_is_kept_in_order_or_else_removed_or_added(old, new):
    alignment = aligned(" ".join(old), " ".join(new))
    kept = {origin: place for place, origin in enumerate(alignment.origins) if origin is not None}
    assert list(kept) == sorted(kept) and sorted([*kept, *alignment.removed]) == list(range(len(old)))
    assert sorted([*kept.values(), *alignment.added]) == list(range(len(new)))
    assert all(old[origin] == new[place] and alignment.follow(origin) == place for origin, place in kept.items())
    assert all(0 <= alignment.follow(index) < len(new) for index in range(len(old)))


@pytest.mark.parametrize(
    ("old", "new", "index", "heir"),
    [
        ("It broke today.", "It didn't break today.", 1, "break"),
        ("Maybe it’s new.", "It's new.", 2, "'s"),
        ("It never fits.", "It fits.", 1, "fits"),
        ("It fits maybe", "It fits", 2, "fits"),
    ],
)
def test_a_word_is_followed_through_an_edit(old, new, index, heir):
    assert split_words(new)[aligned(old, new).follow(index)].text == heir


@given(st.sampled_from(FACTORS), st.floats(0, 3), st.none() | st.integers(0, 4), st.booleans())
def test_the_target_can_be_read_back_from_the_latents_that_move(factor, target, at, mends):
    rows = steering(Move(factor, target, at=at, mends=mends), FACTORS, 5)
    assert rows.shape == (5, steering_width(2)) and rows.dtype == np.float32
    moved = np.zeros((5, 2, 2))
    moved[:, FACTORS.index(factor), 0] = at is None or mends
    moved[:, FACTORS.index(factor), 1] = [index == at for index in range(5)]
    np.testing.assert_allclose(targets(rows).sum(-1), moved, atol=1e-5)
    np.testing.assert_allclose(targets(rows) @ KNOTS, moved * min(target, KNOTS[-1]), atol=1e-5)


def test_no_two_moves_look_alike_and_nor_do_the_sides_of_an_aim():
    aims = [(None, False), (0, False), (1, False), (1, True)]
    moves = [Move(f, t, graded, *aim) for f in FACTORS for t in (0, 0.3, 1) for graded in (False, True) for aim in aims]
    assert len({steering(move, FACTORS, 3).tobytes() for move in moves}) == len(moves)
    assert len(np.unique(steering(Move("negation", 1, at=1), FACTORS, 3), axis=0)) == 3


def test_the_judge_is_told_which_words_were_kept_added_and_removed():
    rows = judge_steering(Move("negation", 1), FACTORS, aligned("It broke.", "It didn't break."))
    assert rows[:, -3:].argmax(1).tolist() == [0, 1, 1, 1, 0, 2]
    assert (rows[:, -3:].sum(1) == 1).all()


def test_the_judges_aim_follows_its_word():
    rows = judge_steering(Move("negation", 1, at=1), FACTORS, aligned("It broke.", "It didn't break."))
    assert targets(rows)[:, 0, 1].sum(1).tolist() == [0, 0, 0, 1, 0, 1]


def test_the_judge_is_not_told_how_strong_a_hedge_was_asked_for():
    alignment = aligned("It fits.", "It may fit.")
    weak, plain = (judge_steering(Move("uncertainty", *rest), FACTORS, alignment) for rest in ((1.7, True), (1,)))
    np.testing.assert_array_equal(weak, plain)
