"""The paper's BiLSTM encoder and LSTM decoder."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import Batch, PackedTokens
from mightnot.nn.latents import Encoded, Encoder
from mightnot.nn.matmul import linear
from mightnot.nn.recurrence import State, run_lstm
from mightnot.nn.text_decoder import NextLogits, TextDecoder
from mightnot.nn.word_loss import WordLoss
from mightnot.schema.recipe import BiLstmConfig, LstmConfig
from mightnot.text.vocabulary import UNKNOWN


class _DenseGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor) -> Tensor:
        return table.view_as(table)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:  # type: ignore[override]
        return gradient.to_dense()


class WordEmbedding(nn.Embedding):
    """A table that also serves as output layer is stored small, as logits need, and scaled up on the way in."""

    def __init__(self, words: int, size: int, tied: bool = False) -> None:
        super().__init__(words, size)
        self.scale = size**0.5 if tied else 1.0
        nn.init.normal_(self.weight, std=1 / self.scale)

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids) * self.scale

    def for_many_calls(self) -> Callable[[Tensor], Tensor]:
        """A lookup whose calls share one table of gradients, where each would else fill and add its own."""
        table = _DenseGradient.apply(self.weight)
        return lambda ids: functional.embedding(ids, table, sparse=True) * self.scale


def _lstm(input_size: int, config: BiLstmConfig | LstmConfig, bidirectional: bool) -> nn.LSTM:
    dropout = config.dropout if config.layers > 1 else 0.0
    lstm = nn.LSTM(input_size, config.hidden_size, config.layers, dropout=dropout, bidirectional=bidirectional)
    for name, bias in lstm.named_parameters():
        if name.startswith("bias_hh"):
            # An open forget gate lets the first gradients reach the far end of the sentence.
            nn.init.ones_(bias[config.hidden_size : 2 * config.hidden_size])
    return lstm


def draw(probabilities: Tensor) -> Tensor:
    """One token a row. Inverting the CDF takes one random number where `multinomial` takes one a word."""
    cumulative = probabilities.cumsum(1, dtype=torch.float32)
    point = torch.rand(len(cumulative), 1, device=cumulative.device) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, point, right=True)[:, 0].clamp(max=cumulative.shape[1] - 1)


class BiLstmEncoder(Encoder):
    def __init__(self, config: BiLstmConfig, embedding: WordEmbedding) -> None:
        super().__init__()
        self.embedding = embedding
        self.embedding_dropout = nn.Dropout(config.embedding_dropout)
        self.lstm = _lstm(config.embedding_size, config, bidirectional=True)
        self.summary_size = 2 * config.layers * config.hidden_size
        self.norm = nn.LayerNorm(self.summary_size) if config.layer_norm else nn.Identity()

    def forward(self, batch: Batch, mixed: bool = False) -> Encoded:
        tokens = batch.source
        assert tokens is not None
        embedded = self.embedding_dropout(self.embedding(tokens.ids))
        with torch.autocast(tokens.ids.device.type, torch.bfloat16, enabled=mixed):
            _, (final, _) = run_lstm(self.lstm, embedded, tokens.batch_sizes)
        return Encoded(self.norm(final.transpose(0, 1).flatten(1).float())[tokens.restore])


class LstmDecoder(TextDecoder):
    def __init__(self, config: LstmConfig, words: int, latent_size: int) -> None:
        super().__init__()
        self.config = config
        self.embedding = WordEmbedding(words, config.embedding_size, config.tie_embeddings)
        self.embedding_dropout = nn.Dropout(config.embedding_dropout)
        self.initial = nn.Linear(latent_size, 2 * config.layers * config.hidden_size)
        self.lstm = _lstm(config.embedding_size + latent_size * config.feed_latents, config, False)
        self.norm = nn.LayerNorm(config.hidden_size) if config.layer_norm else nn.Identity()
        self.output = nn.Linear(config.hidden_size, words)
        if config.tie_embeddings:
            self.output.weight = self.embedding.weight
            # Words are numbered by frequency, so Zipf's law is a good first guess.
            self.output.bias.data = -torch.arange(1.0, words + 1).log()

    def start(self, z: Tensor) -> State:
        states = self.initial(z).tanh().view(len(z), 2, self.config.layers, -1).permute(1, 2, 0, 3)
        return states[0].contiguous(), states[1].contiguous()

    def _inputs(self, embedded: Tensor, z: Tensor) -> Tensor:
        embedded = self.embedding_dropout(embedded)
        return torch.cat([embedded, z], dim=1) if self.config.feed_latents else embedded

    def step(self, ids: Tensor, z: Tensor, state: State) -> tuple[Tensor, State]:
        """The next token's logits."""
        hidden, state = run_lstm(self.lstm, self._inputs(self.embedding(ids), z), torch.tensor([len(ids)]), state)
        return linear(self.norm(hidden), self.output.weight, self.output.bias), state

    def next_logits(self, z: Tensor) -> NextLogits:
        state = self.start(z)

        def advance(tokens: Tensor, parents: Tensor) -> Tensor:
            nonlocal z, state
            z = z[parents]
            logits, state = self.step(tokens, z, (state[0][:, parents], state[1][:, parents]))
            return logits

        return advance

    def loss(self, tokens: PackedTokens, z: Tensor) -> Tensor:
        """Negative log-likelihood, summed over tokens. Each stretch of forced steps is one LSTM call."""
        z = z[tokens.order]
        sizes = tokens.batch_sizes.tolist()
        offsets = [0, *accumulate(sizes)]
        hidden, cell = self.start(z)
        loss, sampled = WordLoss(self.output, tokens.ids), tokens.previous[: sizes[0]]
        stretches = self._stretches(len(sizes))
        embed = self.embedding.for_many_calls() if len(stretches) > 2 and z.is_cpu else self.embedding
        for first, stop in pairwise(stretches):
            span, rows = slice(offsets[first], offsets[stop]), sizes[first]
            previous = torch.cat([sampled, tokens.previous[span][rows:]])
            if tokens.hidden is not None:
                previous = previous.masked_fill(tokens.hidden[span], UNKNOWN)
            inputs = self._inputs(embed(previous), z.index_select(0, tokens.rank[span]))
            state = (hidden[:, :rows].contiguous(), cell[:, :rows].contiguous())
            states, (hidden, cell) = run_lstm(self.lstm, inputs, tokens.batch_sizes[first:stop], state)
            probabilities = loss.add(self.norm(states.float()))
            if stop < len(sizes):
                sampled = draw(probabilities[-sizes[stop - 1] :][: sizes[stop]])
        return loss.total()

    def _stretches(self, steps: int) -> list[int]:
        """The steps whose input is not forced, by one coin a step, between 0 and `steps`."""
        if not self.training or self.config.teacher_forcing == 1:
            return [0, steps]
        coins = torch.rand(steps).tolist()
        return [0, *(step for step in range(1, steps) if coins[step] >= self.config.teacher_forcing), steps]
