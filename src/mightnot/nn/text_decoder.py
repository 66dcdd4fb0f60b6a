"""A decoder that writes a sentence from the latents, one token at a time."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import PackedTokens
from mightnot.text.vocabulary import UNKNOWN

# (last tokens, the row of the previous call that each continues) -> logits
NextLogits = Callable[[Tensor, Tensor], Tensor]


class TextDecoder(nn.Module):
    """`forward` alone is enough. A decoder that keeps a state can replace the other two methods, for speed."""

    def forward(self, previous: Tensor, z: Tensor) -> Tensor:
        """The logits of the token after each of `previous`, [rows, time, vocabulary]. None may look ahead."""
        raise NotImplementedError

    def loss(self, tokens: PackedTokens, z: Tensor) -> Tensor:
        """Negative log-likelihood, summed over tokens."""
        previous = tokens.previous if tokens.hidden is None else tokens.previous.masked_fill(tokens.hidden, UNKNOWN)
        (ids, real), (inputs, _) = tokens.padded(), tokens.padded(previous)
        return functional.cross_entropy(self(inputs, z)[real].float(), ids[real], reduction="sum")

    def next_logits(self, z: Tensor) -> NextLogits:
        """The function that one search calls for each token."""
        written = torch.zeros(len(z), 0, dtype=torch.long, device=z.device)

        def advance(tokens: Tensor, parents: Tensor) -> Tensor:
            nonlocal z, written
            z, written = z[parents], torch.cat([written[parents], tokens[:, None]], dim=1)
            return self(written, z)[:, -1]

        return advance
