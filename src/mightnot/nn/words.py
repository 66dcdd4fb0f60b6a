"""Each word's latents, and the word labels that a recipe declares."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import Anchors, Runs
from mightnot.nn.latents import LOGVAR_LIMIT, Gaussian
from mightnot.nn.recurrence import run_lstm
from mightnot.schema.recipe import Recipe, side_by_side

FIRST_LOGVAR = -4.0
SIDES = 3


def head_name(label: str) -> str:
    """A label's own name may be one that a module reserves."""
    return f"of_{label}"


@dataclass(frozen=True)
class WordInference:
    """`posterior` joins the factors' latents of each unit. An anchored label's logits follow `Anchors.unit`."""

    posterior: Gaussian
    logits: dict[str, Tensor]


class Context(nn.Module):
    """A BiLSTM whose output stands beside its input. It carries a cue down a list of any length."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size // 2, bidirectional=True)

    def forward(self, inputs: Tensor, runs: Runs) -> Tensor:
        outputs, _ = run_lstm(self.lstm, inputs.index_select(0, runs.pack), runs.batch_sizes)
        return torch.cat([inputs, outputs.index_select(0, runs.unpack)], dim=1)


class WordNetwork(nn.Module):
    def __init__(self, recipe: Recipe, state_size: int) -> None:
        super().__init__()
        self.config, size = recipe.words, recipe.words.hidden_size
        widths = {factor.name: factor.size for factor in recipe.factors}
        self.latent_columns = side_by_side(widths)
        self.project = nn.Linear(state_size, size)
        self.context = Context(size)
        self.mean = nn.Linear(2 * size, sum(widths.values()))
        self.logvar = nn.Linear(2 * size, sum(widths.values()))
        nn.init.zeros_(self.logvar.weight)
        nn.init.constant_(self.logvar.bias, FIRST_LOGVAR)
        self.heads = nn.ModuleDict()
        for name, label in self.config.labels.items():
            head = nn.Linear(widths[label.latent] if label.latent else 2 * size, len(label.classes))
            if label.latent and len(label.classes) == 2:
                # So the second class is the positive end, as it is for a sentence.
                head.weight.data = torch.tensor([[-1.0], [1.0]]).repeat(1, head.in_features)
            self.heads[head_name(name)] = head
        if self.config.columns(anchored=True):
            self.word = nn.Linear(2 * size, size)
            self.anchor = nn.Linear(2 * size, size)
            self.side = nn.Embedding(SIDES, size)
            self.anchored_context = Context(size)

    def forward(self, states: Tensor, runs: Runs, anchors: Anchors | None) -> WordInference:
        states = functional.dropout(states, self.config.dropout, self.training)
        features = self.context(functional.gelu(self.project(states)), runs)
        scale = (self.logvar(features).clamp(-LOGVAR_LIMIT, LOGVAR_LIMIT) / 2).exp()
        posterior = Gaussian(self.mean(features), scale)
        z = posterior.mean + scale * torch.randn_like(scale) if self.training else posterior.mean
        anchored = self._beside_anchors(features, anchors) if anchors else None
        logits = {}
        for name, label in self.config.labels.items():
            inputs = z[:, self.latent_columns[label.latent]] if label.latent else features
            if (read := anchored if label.anchored else inputs) is not None:
                logits[name] = self.heads[head_name(name)](read)
        return WordInference(posterior, logits)

    def _beside_anchors(self, features: Tensor, anchors: Anchors) -> Tensor:
        words = self.word(features).index_select(0, anchors.unit)
        cues = self.anchor(features).index_select(0, anchors.anchor)
        return self.anchored_context(functional.gelu(words + cues + self.side(anchors.side)), anchors.runs)
