import numpy as np
import pytest
import torch

from mightnot.model.search import beam_search, drawn, likeliest, sureness, unroll
from mightnot.text.vocabulary import END, START

A, B, C = 3, 4, 5
# Greedy takes A, then C (0.6 x 0.4); the likeliest sentence is B alone (0.4 x 0.9).
CHAIN = {START: {A: 0.6, B: 0.4}, A: {C: 0.4, END: 0.35, B: 0.25}, B: {END: 0.9, C: 0.1}, C: {END: 1.0}, END: {A: 1.0}}


def chain(tokens, parents):
    rows = [CHAIN.get(last, CHAIN[END]) for last in tokens.tolist()]
    return np.float32([[np.log(row[n]) if n in row else -np.inf for n in range(6)] for row in rows])


def test_greedy_takes_the_best_next_token():
    assert unroll(chain, 2, 5, likeliest) == [[A, C], [A, C]]


def test_decoding_stops_at_the_length_limit():
    assert unroll(chain, 1, 1, likeliest) == [[A]]


def test_beam_search_ranks_whole_sentences():
    assert beam_search(chain, 2, max_length=5, width=3) == [[[B], [A, C], [A]]] * 2


def test_a_beam_wider_than_the_language_returns_each_sentence_once():
    (found,) = beam_search(chain, 1, max_length=5, width=9)
    assert found == [[B], [A, C], [A], [A, B], [B, C], [A, B, C]]


def test_sampling_follows_the_probabilities_and_the_seed():
    def sampled():
        return unroll(chain, 1500, 5, drawn(1))

    assert sampled() == sampled()
    assert sampled().count([B]) / 1500 == pytest.approx(0.36, abs=0.04)


def test_an_impossible_token_is_never_drawn():
    assert set(drawn(0)(np.tile(np.float32([-np.inf, 0, -np.inf, 0, -np.inf]), (2000, 1)))) == {1, 3}


@pytest.mark.parametrize("seed", [0, -3, 2**40 + 1])
def test_a_seed_draws_what_pytorchs_generator_does(seed):
    points = torch.rand(50, generator=torch.Generator().manual_seed(seed))
    assert drawn(seed)(np.zeros((50, 64), np.float32)).tolist() == (64 * points).long().tolist()


def test_sureness_is_the_mean_log_probability_of_each_rows_own_tokens():
    def from_own_starts(tokens, parents):
        return chain(np.array([B, START, A]) if tokens[0] == START else tokens, parents)

    expected = [np.log(0.9), np.log(0.6 * 0.4) / 3, np.log(0.4) / 2]
    assert sureness(from_own_starts, 3, 5) == pytest.approx(expected, abs=1e-6)
    assert sureness(chain, 1, 1) == pytest.approx([np.log(0.6)])
