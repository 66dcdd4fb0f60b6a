import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_sequence

from mightnot.nn import recurrence
from mightnot.nn.recurrence import run_fused, run_lstm


@pytest.mark.parametrize("run", [run_lstm, run_fused])
@pytest.mark.filterwarnings("ignore:dropout option")
@settings(max_examples=25)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(1, 2), st.booleans(), st.booleans())
def test_outputs_and_gradients_equal_pytorchs_lstm(run, lengths, layers, bidirectional, with_state):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(3, 4, layers, dropout=0.5, bidirectional=bidirectional).eval()
    packed = pack_sequence([torch.randn(n, 3) for n in sorted(lengths, reverse=True)])
    shape = (layers * (1 + bidirectional), len(lengths), 4)
    state = tuple(torch.randn(shape).requires_grad_() for _ in range(2)) if with_state else None
    leaves = [packed.data.requires_grad_(), *lstm.parameters(), *(state or ())]

    def results(outputs, final):
        loss = outputs.sin().sum() + final[0].cos().sum() + final[1].square().sum()
        return [outputs, *final, *torch.autograd.grad(loss, leaves)]

    expected, final = lstm(packed, state)
    ours = run(lstm, packed.data, packed.batch_sizes, state)
    torch.testing.assert_close(results(*ours), results(expected.data, final))


def test_the_gpus_route_drops_between_layers_by_the_seed_and_never_inside_the_kernel(monkeypatch):
    lstm, packed = torch.nn.LSTM(3, 4, 2, dropout=0.5), pack_sequence([torch.ones(5, 3)])
    rates, forward = [], torch.nn.LSTM.forward
    monkeypatch.setattr(torch.nn.LSTM, "forward", lambda *given: rates.append(given[0].dropout) or forward(*given))

    def final_states(seed):
        torch.manual_seed(seed)
        return run_fused(lstm, packed.data, packed.batch_sizes, None)[1][0]

    first, again, other = map(final_states, (0, 0, 1))
    assert torch.equal(first, again)
    assert torch.equal(first[0], other[0]) and not torch.equal(first[1], other[1])
    assert rates == [0] * 6


def test_a_decoding_step_builds_no_index(monkeypatch):
    lstm, inputs = torch.nn.LSTM(3, 4, 2), torch.ones(5, 3)
    monkeypatch.delattr(recurrence._Packing, "_layout")
    torch.testing.assert_close(run_lstm(lstm, inputs, torch.tensor([5]))[1], lstm(inputs[None])[1])
