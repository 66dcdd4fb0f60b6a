"""One call that runs an `nn.LSTM` over packed sentences, quickly on any device.

On a GPU that is the library's fused kernel. On the CPU PyTorch has none for packed input: it builds a graph
node for every gate of every step, and a weight gradient for every step. Here a layer is one node, and its
weight gradient one matmul.
"""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

State = tuple[Tensor, Tensor]


class _Recurrence(torch.autograd.Function):
    """From each token's projected input to its hidden and cell state. Without a first state, it is zero."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, h0: Tensor | None, c0: Tensor | None, sizes: list[int]
    ) -> State:
        width = weight.shape[1]
        gates = inputs.clone()
        hidden, cells, squashed = inputs.new_empty(3, len(inputs), width)
        h, c = h0, c0
        for start, stop in pairwise([0, *accumulate(sizes)]):
            step = gates[start:stop]
            if h is not None:
                step.addmm_(h[: stop - start], weight.T)
            enter, keep, new, show = step.chunk(4, dim=1)
            cell = torch.mul(enter.sigmoid_(), new.tanh_(), out=cells[start:stop])
            keep.sigmoid_()
            c = cell if c is None else cell.addcmul_(keep, c[: stop - start])
            h = torch.mul(show.sigmoid_(), torch.tanh(c, out=squashed[start:stop]), out=hidden[start:stop])
        ctx.save_for_backward(weight, gates, hidden, cells, squashed, h0, c0)
        ctx.sizes = sizes
        return hidden, cells

    @staticmethod
    def backward(ctx: Any, d_hidden: Tensor, d_cells: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        weight, gates, hidden, cells, squashed, h0, c0 = ctx.saved_tensors
        sizes, first = ctx.sizes, ctx.sizes[0]
        offsets = [0, *accumulate(sizes)]
        earlier = torch.from_numpy(np.arange(first, len(gates)) - np.repeat(sizes[:-1], sizes[1:]).astype(np.int64))
        previous_cells = torch.cat([torch.zeros_like(cells[:first]) if c0 is None else c0, cells[earlier]])
        enter, keep, new, show = gates.chunk(4, dim=1)
        through_sigmoid, through_tanh = torch.ops.aten.sigmoid_backward, torch.ops.aten.tanh_backward
        # Each gate's local slope; the loop scales it by the gradient that arrives.
        slopes = [
            through_sigmoid(new, enter),
            through_sigmoid(previous_cells, keep),
            through_tanh(enter, new),
        ]
        d_gates = torch.stack([*slopes, through_sigmoid(squashed, show)], dim=1)
        hidden_to_cell = through_tanh(show, squashed)
        d_hidden, d_cells = d_hidden.clone(), d_cells.clone()
        for step in reversed(range(len(sizes))):
            span = slice(offsets[step], offsets[step + 1])
            d_cell = d_cells[span].addcmul_(d_hidden[span], hidden_to_cell[span])
            d_gates[span, :3] *= d_cell[:, None]
            d_gates[span, 3] *= d_hidden[span]
            if step:
                before = slice(offsets[step - 1], offsets[step - 1] + sizes[step])
                d_hidden[before].addmm_(d_gates[span].flatten(1), weight)
                d_cells[before].addcmul_(d_cell, keep[span])
        d_gates = d_gates.flatten(1)
        if h0 is None:
            return d_gates, d_gates[first:].T @ hidden[earlier], None, None, None
        d_weight = d_gates.T @ torch.cat([h0, hidden[earlier]])
        return d_gates, d_weight, d_gates[:first] @ weight, d_cells[:first] * keep[:first], None


def run_lstm(lstm: nn.LSTM, inputs: Tensor, batch_sizes: Tensor, state: State | None = None) -> tuple[Tensor, State]:
    """Like `lstm(PackedSequence(inputs, batch_sizes), state)`, with the outputs left packed."""
    if inputs.device.type != "cpu":
        outputs, final = lstm(PackedSequence(inputs, batch_sizes), state)
        return outputs.data, final
    sizes = batch_sizes.numpy()
    offsets = sizes.cumsum() - sizes
    real = np.arange(sizes[0]) < sizes[:, None]
    (times, rows), lengths = real.nonzero(), real.sum(0)
    mirrored = torch.from_numpy(offsets[lengths[rows] - 1 - times] + rows)
    last = torch.from_numpy(offsets[lengths - 1] + np.arange(sizes[0]))
    finals: list[State] = []
    for layer in range(lstm.num_layers):
        inputs = functional.dropout(inputs, lstm.dropout, lstm.training and layer > 0)
        directions = []
        for backwards in range(1 + lstm.bidirectional):
            input_weight, weight, input_bias, bias = lstm.all_weights[len(finals)]
            source = inputs.index_select(0, mirrored) if backwards else inputs
            first = (state[0][len(finals)], state[1][len(finals)]) if state else (None, None)
            projected = functional.linear(source, input_weight, input_bias + bias)
            hidden, cells = _Recurrence.apply(projected, weight, *first, sizes.tolist())
            finals.append((hidden.index_select(0, last), cells.index_select(0, last)))
            directions.append(hidden.index_select(0, mirrored) if backwards else hidden)
        inputs = torch.cat(directions, dim=1)
    return inputs, (torch.stack([h for h, _ in finals]), torch.stack([c for _, c in finals]))
