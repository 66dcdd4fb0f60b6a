"""Running an `nn.LSTM` over packed sentences, quickly on any device.

On a GPU that is the library's fused kernel. On the CPU PyTorch has none for packed input: it builds a graph
node for every gate of every step, and a weight gradient for every step. Here a layer is one node, and its
weight gradient one matmul.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from mightnot.nn.matmul import add_product, compute_type, linear, product, weight_gradient

State = tuple[Tensor, Tensor]
_LAYERS: WeakKeyDictionary[nn.LSTM, list[nn.LSTM]] = WeakKeyDictionary()


def _tanh(values: Tensor, out: Tensor) -> Tensor:
    if values.dtype == torch.bfloat16:  # too coarse for the subtraction below
        return torch.tanh(values, out=out)
    # MKL's tanh takes nine times as long as a sigmoid on AMD's CPUs.
    return torch.add(values, values, out=out).sigmoid_().mul_(2).sub_(1)


def _steps(sizes: Sequence[int], *tensors: Tensor) -> list[tuple[Tensor, ...]]:
    return list(zip(*(tensor.split_with_sizes(sizes) for tensor in tensors), strict=True))


class _Recurrence(torch.autograd.Function):
    """From each token's projected input, which it overwrites, to its hidden and cell state.

    Without a first state, that is zero.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, h0: Tensor | None, c0: Tensor | None, sizes: list[int]
    ) -> State:
        gates, transposed = inputs.data, weight.T
        hidden, cells, squashed = (inputs.new_empty(len(inputs), weight.shape[1]) for _ in range(3))
        h, c = h0, c0
        for step, enter, keep, new, show, next_h, next_c, squash in _steps(
            sizes, gates, *gates.chunk(4, dim=1), hidden, cells, squashed
        ):
            rows = step.shape[0]
            if h is not None:
                add_product(step, h[:rows], transposed)
            torch.mul(enter.sigmoid_(), _tanh(new, new), out=next_c)
            keep.sigmoid_()
            c = next_c if c is None else next_c.addcmul_(keep, c[:rows])
            h = torch.mul(show.sigmoid_(), _tanh(c, squash), out=next_h)
        ctx.save_for_backward(weight, gates, hidden, cells, squashed, h0, c0)
        ctx.sizes = sizes
        return hidden, cells

    @staticmethod
    def backward(ctx: Any, d_hidden: Tensor, d_cells: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        weight, gates, hidden, cells, squashed, h0, c0 = ctx.saved_tensors
        sizes, first = ctx.sizes, ctx.sizes[0]
        earlier = torch.from_numpy(np.arange(first, len(gates)) - np.repeat(sizes[:-1], sizes[1:]).astype(np.int64))
        first_cells = torch.zeros_like(cells[:first]) if c0 is None else c0
        enter, keep, new, show = gates.chunk(4, dim=1)
        through_sigmoid = torch.ops.aten.sigmoid_backward.grad_input
        through_tanh = torch.ops.aten.tanh_backward.grad_input
        # Each gate's local slope; the loop scales it by the gradient that arrives.
        d_gates = torch.empty_like(gates)
        slopes = d_gates.view(len(gates), 4, -1)
        through_sigmoid(new, enter, grad_input=slopes[:, 0])
        through_sigmoid(torch.cat([first_cells, cells.index_select(0, earlier)]), keep, grad_input=slopes[:, 1])
        through_tanh(enter, new, grad_input=slopes[:, 2])
        through_sigmoid(squashed, show, grad_input=slopes[:, 3])
        hidden_to_cell = torch.ops.aten.tanh_backward(show, squashed)
        d_hidden, d_cells = d_hidden.clone(), d_cells.clone()
        steps = _steps(sizes, d_hidden, d_cells, d_gates, slopes[:, :3], slopes[:, 3], hidden_to_cell, keep)
        for step in reversed(range(len(sizes))):
            d_h, d_c, d_step, into_cell, into_hidden, through, kept = steps[step]
            into_cell *= d_c.addcmul_(d_h, through)[:, None]
            into_hidden *= d_h
            if step:
                add_product(steps[step - 1][0][: sizes[step]], d_step, weight)
                steps[step - 1][1][: sizes[step]].addcmul_(d_c, kept)
        before = hidden.index_select(0, earlier)
        if h0 is None:
            return d_gates, weight_gradient(d_gates[first:], before), None, None, None
        d_weight = weight_gradient(d_gates, torch.cat([h0, before]))
        return d_gates, d_weight, product(d_gates[:first], weight), d_cells[:first] * keep[:first], None


def run_lstm(lstm: nn.LSTM, inputs: Tensor, batch_sizes: Tensor, state: State | None = None) -> tuple[Tensor, State]:
    """Like `lstm(PackedSequence(inputs, batch_sizes), state)`, with the outputs left packed."""
    if not inputs.is_cpu:
        return run_fused(lstm, inputs, batch_sizes, state)
    kind, packing = compute_type(inputs), _Packing(batch_sizes.tolist())
    finals: list[State] = []
    weights = lstm.all_weights
    for layer in range(lstm.num_layers):
        inputs = functional.dropout(inputs.to(kind), lstm.dropout, lstm.training and layer > 0)
        directions = []
        for backwards in range(1 + lstm.bidirectional):
            input_weight, weight, input_bias, bias = weights[len(finals)]
            source = packing.mirror(inputs) if backwards else inputs
            first = [part[len(finals)].to(kind) for part in state] if state else [None, None]
            projected = linear(source, input_weight, input_bias + bias)
            hidden, cells = _Recurrence.apply(projected, weight.to(kind), *first, packing.sizes)
            finals.append((packing.last(hidden), packing.last(cells)))
            directions.append(packing.mirror(hidden) if backwards else hidden)
        inputs = torch.cat(directions, dim=1) if lstm.bidirectional else hidden
    return inputs, (torch.stack([h for h, _ in finals]), torch.stack([c for _, c in finals]))


def run_fused(lstm: nn.LSTM, inputs: Tensor, batch_sizes: Tensor, state: State | None) -> tuple[Tensor, State]:
    """By PyTorch's own kernel, but with no dropout inside it.

    cuDNN's dropout has a random state of its own. No checkpoint can hold that, and after each new seed, which every
    step takes, PyTorch waits for the device and builds it anew.
    """
    parts = _layers(lstm) if lstm.dropout else [lstm]
    firsts = zip(*(half.float().chunk(len(parts)) for half in state), strict=True) if state else [None] * len(parts)
    finals: list[State] = []
    # Autocast would pick float16 for cuDNN, whose gradients underflow without a loss scale.
    with torch.autocast(inputs.device.type, enabled=False):
        for part, first in zip(parts, firsts, strict=True):
            inputs = functional.dropout(inputs.float(), lstm.dropout, lstm.training and bool(finals))
            outputs, final = part.train(lstm.training)(PackedSequence(inputs, batch_sizes), first)
            inputs = outputs.data
            finals.append(final)
    return inputs, (torch.cat([h for h, _ in finals]), torch.cat([c for _, c in finals]))


def _layers(lstm: nn.LSTM) -> list[nn.LSTM]:
    """An LSTM for each layer, on the same parameters."""
    if lstm not in _LAYERS:
        _LAYERS[lstm] = []
        for layer in range(lstm.num_layers):
            size = getattr(lstm, f"weight_ih_l{layer}").shape[1]
            part = nn.LSTM(size, lstm.hidden_size, bidirectional=lstm.bidirectional, device="meta")
            for name in dict(part.named_parameters()):
                setattr(part, name, getattr(lstm, name.replace("_l0", f"_l{layer}")))
            part.flatten_parameters()
            _LAYERS[lstm].append(part)
    return _LAYERS[lstm]


class _Packing:
    """Places among packed tokens. Each index is built once, when first needed; a decoding step needs none."""

    def __init__(self, sizes: list[int]) -> None:
        self.sizes = sizes

    def last(self, values: Tensor) -> Tensor:
        return values if len(self.sizes) == 1 else values.index_select(0, self._last)

    def mirror(self, values: Tensor) -> Tensor:
        return _Mirror.apply(values, self._mirrored)

    @cached_property
    def _layout(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each time step begins, and which rows it has."""
        sizes = np.array(self.sizes)
        return sizes.cumsum() - sizes, np.arange(sizes[0]) < sizes[:, None]

    @cached_property
    def _last(self) -> Tensor:
        offsets, real = self._layout
        return torch.from_numpy(offsets[real.sum(0) - 1] + np.arange(self.sizes[0]))

    @cached_property
    def _mirrored(self) -> Tensor:
        offsets, real = self._layout
        times, rows = real.nonzero()
        return torch.from_numpy(offsets[real.sum(0)[rows] - 1 - times] + rows)


class _Mirror(torch.autograd.Function):
    """Reverses each sentence. That is its own inverse, so the gradient needs no scatter."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, mirrored: Tensor) -> Tensor:
        ctx.mirrored = mirrored
        return values.index_select(0, mirrored)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return gradient.index_select(0, ctx.mirrored), None
