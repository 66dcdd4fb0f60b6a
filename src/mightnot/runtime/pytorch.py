"""Running a network with PyTorch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from mightnot.arrays import Floats, Ids
from mightnot.nn.batch import on_device, pack_anchors, pack_runs, pack_words
from mightnot.nn.comparer import Side
from mightnot.nn.featurizer import Featurizer
from mightnot.nn.text_decoder import TextDecoder
from mightnot.nn.vae import Vae
from mightnot.runtime.base import NextLogits, PieceStates, Reading, WordReading, in_input_order, length_sorted_batches
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.text.words import Word

CHARACTERS_PER_BATCH = 8000
WORDS_PER_BATCH = 4000


def _array(tensor: Tensor) -> Floats:
    return tensor.cpu().numpy()


class TorchRuntime:
    overlaps = False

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
        batch = self.featurizer.of_texts(texts, words)
        inference = self.vae.infer(batch)
        ends = np.cumsum([len(sentence) for sentence in words])[:-1]
        per_word = (inference.encoded.cue_logits, inference.encoded.word_states)
        cue_logits, word_states = ([] if values is None else np.split(_array(values), ends) for values in per_word)
        reading = Reading(
            _array(torch.cat([q.mean for q in inference.posteriors.values()], dim=1)),
            _array(torch.cat([q.scale for q in inference.posteriors.values()], dim=1)),
            cue_logits,
            word_states,
        )
        if not (batch.pieces and inference.encoded.piece_states is not None):
            return reading
        states = _array(inference.encoded.piece_states)
        if self.vae.comparer and self.featurizer.tokenizer:
            pieces, starts = map(self.featurizer.tokenizer.pieces, words), batch.pieces.grid[:, 0].tolist()
            whole = [PieceStates(one, states[at : at + len(one.ids)]) for one, at in zip(pieces, starts, strict=True)]
            reading = replace(reading, piece_states=whole)
        if not self.vae.words:
            return reading
        return replace(reading, unit_states=[states[places] for places in batch.pieces.units])

    @torch.inference_mode()
    def screen(self, words: Sequence[Sequence[Word]]) -> Floats:
        batches = length_sorted_batches([len(sentence) for sentence in words], WORDS_PER_BATCH)
        packed = (self.featurizer.pieces([words[at] for at in batch]) for batch in batches)
        logits = torch.cat([self.vae.screen_logits(pieces) for pieces in packed if pieces])
        return _array(logits)[np.argsort(np.concatenate(batches))]

    @torch.inference_mode()
    def label_words(self, unit_states: Sequence[Floats], anchors: Sequence[Sequence[int]]) -> list[WordReading]:
        network, lengths = self.vae.words, np.array([len(states) for states in unit_states])
        assert network
        has_anchored = bool(network.config.columns(anchored=True))
        packed = pack_anchors(lengths, anchors, self.device) if has_anchored else None
        inference = network(
            on_device(np.concatenate(unit_states), self.device), pack_runs(lengths, self.device), packed
        )
        copies = lengths * [len(places) for places in anchors]

        def joined(anchored: bool, sizes: np.ndarray) -> list[Floats]:
            columns = network.config.columns(anchored)
            found = [_array(inference.logits[name]) for name in columns if name in inference.logits]
            return np.split(np.hstack([np.zeros((sizes.sum(), 0), np.float32), *found]), sizes.cumsum()[:-1])

        means = np.split(_array(inference.posterior.mean), lengths.cumsum()[:-1])
        return [
            WordReading(mean, logits, about.reshape(len(places), len(mean), about.shape[1]))
            for mean, logits, about, places in zip(
                means, joined(False, lengths), joined(True, copies), anchors, strict=True
            )
        ]

    @torch.inference_mode()
    def edit_logits(self, word_states: Floats, steering: Floats) -> Floats:
        decoder = self.vae.decoder
        assert not isinstance(decoder, TextDecoder)
        states, features = (torch.from_numpy(array).to(self.device) for array in (word_states, steering))
        return _array(decoder(decoder.word(states), features))

    @torch.inference_mode()
    def rewriter_logits(self, word_states: Sequence[Floats], steering: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        assert self.vae.rewriter
        found: dict[int, tuple[Floats, Floats]] = {}
        for batch in length_sorted_batches([len(states) for states in word_states], WORDS_PER_BATCH):
            lengths = [len(word_states[at]) for at in batch]
            states, features = (np.concatenate([arrays[at] for at in batch]) for arrays in (word_states, steering))
            lanes = pack_words(lengths, self.device)
            output = self.vae.rewriter(on_device(states, self.device), on_device(features, self.device), lanes)
            tags, votes = (np.split(_array(one), np.cumsum(lengths)[:-1]) for one in (output.tags, output.votes))
            found |= dict(zip(batch, zip(tags, votes, strict=True), strict=True))
        return [found[at] for at in range(len(word_states))]

    @torch.inference_mode()
    def comparer_codes(self, piece_states: Sequence[Floats]) -> list[Floats]:
        assert self.vae.comparer
        found: dict[int, Floats] = {}
        for batch in length_sorted_batches(list(map(len, piece_states)), WORDS_PER_BATCH):
            lengths = [len(piece_states[at]) for at in batch]
            lanes = pack_words(lengths, self.device)
            states = on_device(np.concatenate([piece_states[at] for at in batch]), self.device)
            codes = self.vae.comparer.codes(states[lanes.ids.flatten()], lanes)[lanes.words]
            found |= dict(zip(batch, np.split(_array(codes), np.cumsum(lengths)[:-1]), strict=True))
        return [found[at] for at in range(len(piece_states))]

    @torch.inference_mode()
    def relate(self, left: tuple[Floats, Ids], right: tuple[Floats, Ids]) -> tuple[Floats, Floats, Floats]:
        assert self.vae.comparer
        first, second = (Side(*(on_device(array, self.device) for array in side)) for side in (left, right))
        relations, in_left, in_right = map(_array, self.vae.comparer.relate(first, second))
        return relations, in_left, in_right

    @torch.inference_mode()
    def next_logits(self, z: Floats) -> NextLogits:
        assert isinstance(self.vae.decoder, TextDecoder)
        advance = self.vae.decoder.next_logits(on_device(z, self.device))

        @torch.inference_mode()
        def in_numpy(tokens: Ids, parents: Ids) -> Floats:
            return _array(advance(on_device(tokens, self.device), on_device(parents, self.device)).float())

        return in_numpy
