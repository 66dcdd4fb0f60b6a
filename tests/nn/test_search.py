import pytest
import torch

from mightnot.nn.search import beam_search, draw, unroll
from mightnot.text.vocabulary import END, START

A, B, C = 3, 4, 5
# Greedy takes A, then C (0.6 x 0.4); the likeliest sentence is B alone (0.4 x 0.9).
CHAIN = {START: {A: 0.6, B: 0.4}, A: {C: 0.4, END: 0.35, B: 0.25}, B: {END: 0.9, C: 0.1}, C: {END: 1.0}, END: {A: 1.0}}


def chain(tokens, parents):
    return torch.tensor([[CHAIN.get(last, CHAIN[END]).get(n, 0.0) for n in range(6)] for last in tokens.tolist()]).log()


def test_greedy_takes_the_best_next_token():
    assert unroll(chain, torch.arange(2), max_length=5) == [[A, C], [A, C]]


def test_decoding_stops_at_the_length_limit():
    assert unroll(chain, torch.arange(1), max_length=1) == [[A]]


def test_beam_search_ranks_whole_sentences():
    assert beam_search(chain, torch.arange(2), max_length=5, width=3) == [[[B], [A, C], [A]]] * 2


def test_a_beam_wider_than_the_language_returns_each_sentence_once():
    (found,) = beam_search(chain, torch.arange(1), max_length=5, width=9)
    assert found == [[B], [A, C], [A], [A, B], [B, C], [A, B, C]]


def test_sampling_follows_the_probabilities_and_the_seed():
    def sampled():
        return unroll(chain, torch.arange(1500), 5, torch.Generator().manual_seed(1))

    assert sampled() == sampled()
    assert sampled().count([B]) / 1500 == pytest.approx(0.36, abs=0.04)


def test_an_impossible_token_is_never_drawn():
    probabilities = torch.tensor([[0.0, 0.5, 0.0, 0.5, 0.0]]).repeat(2000, 1)
    assert set(draw(probabilities, torch.Generator().manual_seed(0)).tolist()) == {1, 3}
