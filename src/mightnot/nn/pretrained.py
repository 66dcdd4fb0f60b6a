"""A pretrained encoder. A plain BERT reads packed lanes; `foreign` has the others."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from mightnot.nn.batch import Batch, PackedPieces
from mightnot.nn.foreign import FOREIGN, build_foreign, layers_of, require_bert, run_foreign
from mightnot.nn.latents import Encoded, Encoder

SIGNALS = 32
FAR_BELOW = -1e4


def build_transformer(config: dict[str, Any]) -> Any:
    from transformers import BertConfig, BertModel  # slow to import, and LSTM models do without

    require_bert(config, "a part with further layers, such as a rewriter,")
    quiet = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    return BertModel(BertConfig(**config | quiet), add_pooling_layer=False)


def further_layers(config: dict[str, Any], count: int) -> Any:
    """Layers of the encoder's shape, with no embeddings of their own."""
    return build_transformer(
        config | {"num_hidden_layers": count, "vocab_size": 1, "max_position_embeddings": 1}
    ).encoder


@contextmanager
def _precision(device: torch.device, mixed: bool) -> Iterator[None]:
    # On the CPU, the fused kernel's backward pass takes a third of a bfloat16 step.
    attention = sdpa_kernel(SDPBackend.MATH) if mixed and device.type == "cpu" else nullcontext()
    with torch.autocast(device.type, torch.bfloat16, enabled=mixed), attention:
        yield


def run_transformer(transformer: Any, pieces: PackedPieces, mixed: bool, foreign: bool) -> Tensor:
    """The state of each piece, flat. A piece attends to its own sentence only."""
    if foreign:
        with _precision(pieces.ids.device, mixed):
            return run_foreign(transformer, pieces)
    states = transformer.embeddings(
        input_ids=pieces.ids, position_ids=pieces.positions, token_type_ids=torch.zeros_like(pieces.ids)
    )
    return run_layers(transformer.encoder, states, pieces, mixed)


def run_layers(layers: Any, states: Tensor, pieces: PackedPieces, mixed: bool) -> Tensor:
    apart = pieces.sentence[:, None, :, None] != pieces.sentence[:, None, None, :]
    with _precision(states.device, mixed):
        states = layers(states, attention_mask=apart * FAR_BELOW).last_hidden_state
    return states.float().flatten(0, 1)


def weighted_mean(states: Tensor, weights: Tensor) -> Tensor:
    return (weights[:, None] @ states)[:, 0] / weights.sum(1, keepdim=True)


class PretrainedEncoder(Encoder):
    """The summary joins a gated mean of the pieces, for content, and the peaks of a few signals, for factors.

    A mean alone dilutes one cue in a long sentence. The first signals are the cue logits, and the last
    is the gate, which lets the mean leave cue words out.
    """

    def __init__(self, transformer: dict[str, Any], factors: int, frozen_layers: int) -> None:
        super().__init__()
        self.factors, self.foreign = factors, FOREIGN in transformer
        self.transformer = (build_foreign if self.foreign else build_transformer)(transformer)
        # Most words are seen too seldom to move, and the optimiser's pass over them is costly.
        self.transformer.get_input_embeddings().requires_grad_(False)
        if frozen_layers:
            self.transformer.embeddings.requires_grad_(False)
            layers_of(self.transformer)[:frozen_layers].requires_grad_(False)
        self.state_size: int = self.transformer.config.hidden_size
        self.signals = nn.Linear(self.state_size, factors + SIGNALS)
        self.summary_size = self.state_size + factors + SIGNALS
        with torch.no_grad():
            self.signals.weight[-1] = 0
            self.signals.bias[:factors] = -3.0

    def forward(self, batch: Batch, mixed: bool = False) -> Encoded:
        pieces = batch.pieces
        assert pieces is not None
        states = run_transformer(self.transformer, pieces, mixed, self.foreign)
        signals = self.signals(states)
        masked = signals[pieces.grid] + ~pieces.real[..., None] * FAR_BELOW
        summary = torch.cat([weighted_mean(states[pieces.grid], masked[..., -1].sigmoid()), masked.amax(1)], 1)
        return Encoded(summary, states[pieces.words], signals[pieces.words, : self.factors], states)
