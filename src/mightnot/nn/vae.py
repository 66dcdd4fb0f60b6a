"""The whole network: an encoder, the latents, their heads and a decoder."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mightnot.nn.batch import Batch, EditTargets, PackedPieces
from mightnot.nn.comparer import ComparerNetwork
from mightnot.nn.edit import EditDecoder
from mightnot.nn.foreign import embedding_size
from mightnot.nn.latents import Discrete, Encoded, Encoder, FactorHead, Gaussian, Latents
from mightnot.nn.parts import encoder_and_decoder
from mightnot.nn.pretrained import PretrainedEncoder
from mightnot.nn.rewriter import RewriterNetwork
from mightnot.nn.screen import Screen
from mightnot.nn.text_decoder import TextDecoder
from mightnot.nn.words import WordNetwork
from mightnot.schema.assets import Assets
from mightnot.schema.factors import CONTENT
from mightnot.schema.recipe import Recipe


@dataclass(frozen=True)
class Inference:
    """`z` is a sample in training and the posterior mean otherwise."""

    encoded: Encoded
    posteriors: dict[str, Gaussian | Discrete]
    z: dict[str, Tensor]


class Vae(nn.Module):
    """With `mixed`, the large products of encoder and decoder are in bfloat16. The latents never are."""

    encoder: Encoder
    decoder: TextDecoder | EditDecoder

    def __init__(self, recipe: Recipe, assets: Assets, mixed: bool = False) -> None:
        super().__init__()
        self.mixed = mixed
        for name, part in encoder_and_decoder(recipe, assets).items():
            self.add_module(name, part)
        self.latents = Latents(recipe.latents, self.encoder.summary_size, recipe.latent_sizes)
        # A list, since a factor's name may be one that a module reserves ("type", "training").
        self.head_list = nn.ModuleList(heads := [FactorHead(factor) for factor in recipe.factors])
        self.heads = {factor.name: head for factor, head in zip(recipe.factors, heads, strict=True)}
        self.words = WordNetwork(recipe, assets.transformer["hidden_size"]) if recipe.words.labels else None
        self.screen = Screen(recipe, embedding_size(assets.transformer)) if recipe.screen.threshold else None
        self.rewriter = RewriterNetwork(recipe, assets) if recipe.rewriter.layers else None
        self.comparer = ComparerNetwork(recipe, assets) if recipe.comparer.layers else None

    def infer(self, batch: Batch, gather: Callable[[Tensor, int], Tensor] | None = None) -> Inference:
        """`gather` joins the summaries of all processes, so that each holds the latents of the whole batch."""
        encoded = self.encoder(batch, self.mixed)
        posteriors = self.latents(gather(encoded.summary, batch.size) if gather else encoded.summary)
        if not self.training:
            return Inference(encoded, posteriors, {name: q.mean for name, q in posteriors.items()})
        for name, labels in batch.labels.items():
            self.heads[name].observe(posteriors[name].mean, labels)
        return Inference(encoded, posteriors, self.latents.sample(posteriors, batch.noise))

    def screen_logits(self, pieces: PackedPieces) -> Tensor:
        assert self.screen and isinstance(self.encoder, PretrainedEncoder)
        return self.screen(self.encoder.transformer.get_input_embeddings()(pieces.ids.flatten()), pieces)

    def reconstruction_loss(self, batch: Batch, inference: Inference) -> Tensor:
        """The decoder's negative log-likelihood: summed over tokens, averaged over rows."""
        if isinstance(self.decoder, TextDecoder):
            assert batch.tokens is not None
            swapped = {} if batch.donors is None else {CONTENT: inference.z[CONTENT].index_select(0, batch.donors)}
            z = torch.cat(list((inference.z | swapped).values()), dim=1)[batch.own]
            with torch.autocast(z.device.type, torch.bfloat16, enabled=self.mixed):
                return batch.per_row(self.decoder.loss(batch.tokens, z))
        assert batch.edits is not None and inference.encoded.word_states is not None
        shift = self._shift(batch, batch.edits)
        return batch.per_row(self.decoder.loss(inference.encoded.word_states, shift, batch.edits))

    def _shift(self, batch: Batch, edits: EditTargets) -> Tensor:
        """Each edit's move between its factor's class means, in units of their distance: +1 or -1."""
        labels = torch.stack([batch.labels[name] for name in self.heads], dim=1)[batch.own][edits.row]
        return edits.flipped * (1.0 - 2.0 * labels)

    def weights(self) -> dict[str, Tensor]:
        """A copy of every tensor on the CPU, tied ones once."""
        tensors = {**dict(self.named_parameters()), **dict(self.named_buffers())}
        stored = self.state_dict().keys()
        return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items() if name in stored}

    @torch.no_grad()
    def load_weights(self, weights: dict[str, Tensor]) -> None:
        shapes = {name: tensor.shape for name, tensor in self.weights().items()}
        if shapes != {name: tensor.shape for name, tensor in weights.items()}:
            raise ValueError("the weights do not fit the recipe")
        self.load_state_dict(weights, strict=False)
