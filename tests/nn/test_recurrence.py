import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_sequence

from mightnot.nn.recurrence import run_lstm


@settings(max_examples=25)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(1, 2), st.booleans(), st.booleans())
def test_outputs_and_gradients_equal_pytorchs_lstm(lengths, layers, bidirectional, with_state):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(3, 4, layers, bidirectional=bidirectional).double()
    packed = pack_sequence([torch.randn(n, 3).double() for n in sorted(lengths, reverse=True)])
    shape = (layers * (1 + bidirectional), len(lengths), 4)
    state = tuple(torch.randn(shape).double().requires_grad_() for _ in range(2)) if with_state else None
    leaves = [packed.data.requires_grad_(), *lstm.parameters(), *(state or ())]

    def results(outputs, final):
        loss = outputs.sin().sum() + final[0].cos().sum() + final[1].square().sum()
        return [outputs, *final, *torch.autograd.grad(loss, leaves)]

    expected, final = lstm(packed, state)
    ours = run_lstm(lstm, packed.data, packed.batch_sizes, state)
    torch.testing.assert_close(results(*ours), results(expected.data, final))
