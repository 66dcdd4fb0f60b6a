"""Running a network with PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from mightnot.arrays import Floats
from mightnot.nn.featurizer import Featurizer
from mightnot.nn.lstm import LstmDecoder
from mightnot.nn.search import beam_search, unroll
from mightnot.nn.vae import Vae
from mightnot.runtime.base import Method, Reading, in_input_order, length_sorted_batches
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.text.words import Word

CHARACTERS_PER_BATCH = 8000
HYPOTHESES_PER_BATCH = 256


def _array(tensor: Tensor) -> Floats:
    return tensor.cpu().numpy()


class TorchRuntime:
    def __init__(self, recipe: Recipe, assets: Assets, weights: dict[str, Tensor], device: torch.device) -> None:
        self.device = device
        self.featurizer = Featurizer(recipe, assets, device)
        with torch.random.fork_rng(devices=[]):  # loading a model must not move the caller's random state
            self.vae = Vae(recipe, assets)
        self.vae.load_weights(weights)
        self.vae.to(device).eval()

    def read(self, texts: Sequence[str], words: Sequence[Sequence[Word]]) -> Reading:
        batches = length_sorted_batches([len(text) + 10 for text in texts], CHARACTERS_PER_BATCH)
        readings = [self._read([texts[i] for i in batch], [words[i] for i in batch if words]) for batch in batches]
        return in_input_order(batches, readings)

    @torch.inference_mode()
    def _read(self, texts: list[str], words: list[Sequence[Word]]) -> Reading:
        inference = self.vae.infer(self.featurizer.of_texts(texts, words))
        ends = np.cumsum([len(sentence) for sentence in words])[:-1]
        per_word = (inference.encoded.cue_logits, inference.encoded.word_states)
        return Reading(
            _array(torch.cat([q.mean for q in inference.posteriors.values()], dim=1)),
            _array(torch.cat([q.scale for q in inference.posteriors.values()], dim=1)),
            *(np.split(_array(values), ends) for values in per_word if values is not None),
        )

    @torch.inference_mode()
    def edit_logits(self, word_states: Floats, steering: Floats) -> Floats:
        decoder = self.vae.decoder
        assert not isinstance(decoder, LstmDecoder)
        states, features = (torch.from_numpy(array).to(self.device) for array in (word_states, steering))
        return _array(decoder(decoder.word(states), features))

    @torch.inference_mode()
    def generate(self, z: Floats, method: Method, seed: int, beam_size: int) -> list[list[str]]:
        generator = torch.Generator().manual_seed(seed) if method == "sample" else None
        width = beam_size if method == "beam" else None
        chunks = torch.from_numpy(z).to(self.device).split(max(1, HYPOTHESES_PER_BATCH // (width or 1)))
        found = [hypotheses for chunk in chunks for hypotheses in self._search(chunk, width, generator)]
        return [[self.featurizer.vocabulary.text(ids) for ids in hypotheses] for hypotheses in found]

    def _search(self, z: Tensor, width: int | None, generator: torch.Generator | None) -> list[list[list[int]]]:
        decoder = self.vae.decoder
        assert isinstance(decoder, LstmDecoder)
        rows, state = torch.arange(len(z), device=self.device), decoder.start(z)

        def next_logits(tokens: Tensor, parents: Tensor) -> Tensor:
            nonlocal z, state
            z = z[parents]
            logits, state = decoder.step(tokens, z, (state[0][:, parents], state[1][:, parents]))
            return logits

        if width:
            return beam_search(next_logits, rows, decoder.config.max_length, width)
        return [[ids] for ids in unroll(next_logits, rows, decoder.config.max_length, generator)]
