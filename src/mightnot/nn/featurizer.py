"""Turning texts and rows into batches."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from mightnot.nn.batch import (
    IGNORED,
    WHOLE,
    Batch,
    EditTargets,
    PackedPieces,
    PackedTokens,
    Share,
    on_device,
    pack_pieces,
    pack_tokens,
)
from mightnot.nn.foreign import FOREIGN
from mightnot.nn.noise import corrupt, hidden_words
from mightnot.nn.word_targets import word_targets
from mightnot.schema.assets import Assets
from mightnot.schema.factors import MISSING
from mightnot.schema.recipe import BiLstmConfig, DecoderConfig, Recipe
from mightnot.schema.rows import Row
from mightnot.text.pieces import ForeignTokenizer, PieceTokenizer
from mightnot.text.vocabulary import Vocabulary
from mightnot.text.words import Word, split_words


class Featurizer:
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device) -> None:
        self.recipe, self.factors = recipe, recipe.factors
        self.device = device
        self.vocabulary = Vocabulary(assets.vocabulary)
        tokenizer = ForeignTokenizer if FOREIGN in assets.transformer else PieceTokenizer
        self.tokenizer = tokenizer(assets.tokenizer) if assets.tokenizer else None
        self._tags = {tag: index for index, tag in enumerate(assets.tags)}
        self._outcomes = {reason: index for index, reason in enumerate([None, *assets.refusals])}
        self._variants = assets.variants

    def of_texts(self, texts: Sequence[str], words: Sequence[Sequence[Word]] | None = None) -> Batch:
        tokens = pack_tokens(self._ids(texts), self.device) if len(self.vocabulary) else None
        pieces = self.pieces(words or [split_words(text) for text in texts]) if self.tokenizer else None
        return Batch(len(texts), tokens, tokens, pieces, texts=texts)

    def of_rows(self, rows: Sequence[Row], rng: np.random.Generator | None = None, share: Share = WHOLE) -> Batch:
        """Rows of one group must stand next to each other. `rng` draws the noise of training."""
        own, texts = share.of(len(rows)), [row.text for row in rows]
        words = [split_words(text) for text in texts[own]] if self.tokenizer else []
        labels = {factor.name: factor.indices(rows) for factor in self.factors}
        own_labels = {name: indices[own] for name, indices in labels.items()}
        pairs = [(at, at + 1) for at, (a, b) in enumerate(pairwise(rows)) if a.group and a.group == b.group]
        ids = self._ids(texts)
        lengths = [len(sentence) for sentence in ids] or [len(text.split()) for text in texts]
        width = sum(self.recipe.latent_sizes.values())
        pieces = self.pieces(words)
        return Batch(
            len(rows),
            *self._tokens(ids, own, rng),
            pieces=pieces,
            labels={name: on_device(indices, self.device) for name, indices in labels.items()},
            cues=on_device(self._cues(rows[own], words, own_labels), self.device) if words else None,
            edits=self._edits(rows[own], words, own_labels) if self._tags else None,
            pairs=on_device(np.array(pairs), self.device) if pairs else None,
            donors=self._donors(len(rows), pairs, rng) if rng and pairs else None,
            lengths=on_device(np.array(lengths, dtype=np.float32), self.device),
            noise=on_device(rng.random((len(rows), width), dtype=np.float32), self.device) if rng else None,
            texts=texts,
            share=share,
            words=word_targets(self.recipe.words, rows[own], words, pieces) if pieces else None,
        )

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.vocabulary.ids(text) for text in texts] if len(self.vocabulary) else []

    def pieces(self, sentences: Sequence[Sequence[Word]]) -> PackedPieces | None:
        if not self.tokenizer:
            return None
        return pack_pieces([self.tokenizer.pieces(sentence) for sentence in sentences], self.device)

    def _tokens(
        self, ids: list[list[int]], own: slice, rng: np.random.Generator | None
    ) -> tuple[PackedTokens | None, PackedTokens | None]:
        encoder, decoder = self.recipe.encoder, self.recipe.decoder
        if not isinstance(decoder, DecoderConfig):
            return None, None
        hidden = hidden_words(ids, decoder.word_dropout, rng)[own] if rng and decoder.word_dropout else []
        tokens = pack_tokens(ids[own], self.device, hidden)
        read = corrupt(ids, encoder, rng) if rng and isinstance(encoder, BiLstmConfig) else ids
        return tokens, tokens if read is ids else pack_tokens(read[own], self.device)

    def _donors(self, size: int, pairs: list[tuple[int, int]], rng: np.random.Generator) -> Tensor:
        donors, swap = np.arange(size), getattr(self.recipe.decoder, "swap", 0.0)
        for first, second in pairs:
            if rng.random() < swap:
                donors[[first, second]] = donors[[second, first]]
        return on_device(donors, self.device)

    def _cues(self, rows: Sequence[Row], words: list[list[Word]], labels: dict[str, np.ndarray]) -> np.ndarray:
        """For each word and factor: 1 in a cue, 0 outside, MISSING where the cues are not known."""
        columns = []
        for name, indices in labels.items():
            column: list[int] = []
            for row, sentence, label in zip(rows, words, indices, strict=True):
                spans = [cue for cue in row.cues or () if cue.factor == name]
                if label == MISSING or (label and not spans):
                    column += [MISSING] * len(sentence)
                else:
                    column += [any(c.start < w.end and w.start < c.end for c in spans) for w in sentence]
            columns.append(column)
        return np.array(columns, dtype=np.float32).T

    def _edits(self, rows: Sequence[Row], words: list[list[Word]], labels: dict[str, np.ndarray]) -> EditTargets:
        per_word: list[tuple[int, int, int]] = []
        per_edit: list[tuple[int, int, int, int]] = []
        first_word, names = 0, list(labels)
        for at, (row, sentence) in enumerate(zip(rows, words, strict=True)):
            for edit in row.edits:
                known = edit.factor in labels and labels[edit.factor][at] != MISSING
                if not (known and edit.refusal in self._outcomes and edit.variant < self._variants):
                    continue
                # An edit with a tag too rare to learn would teach half an edit.
                learnable = edit.refusal is None and all(tag in self._tags for tag in edit.tags.values())
                for index in range(len(sentence)):
                    tag = self._tags.get(edit.tags.get(index, ""), 0) if learnable else IGNORED
                    per_word.append((first_word + index, len(per_edit), tag))
                per_edit.append((at, names.index(edit.factor), edit.variant, self._outcomes[edit.refusal]))
            first_word += len(sentence)
        row_of, factor, variant, outcome = np.array(per_edit, dtype=np.int64).reshape(-1, 4).T
        flipped = np.eye(len(names), dtype=np.float32)[factor]
        arrays = (*np.array(per_word, dtype=np.int64).reshape(-1, 3).T, row_of, flipped, variant, outcome)
        return EditTargets(*(on_device(array, self.device) for array in arrays))
