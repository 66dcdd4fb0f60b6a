"""Perplexity under GPT-2."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mightnot.errors import UnsupportedError
from mightnot.evaluation.tokens import UNKNOWN

GPT2 = "openai-community/gpt2"
_BATCH_TOKENS = 512


class LanguageModel:
    """A causal language model of `transformers`, reading token lists joined by spaces."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        self._network = network.eval()
        self._tokenizer = tokenizer
        self._window = network.config.max_position_embeddings - 1

    @classmethod
    def load(cls, name: str) -> "LanguageModel":
        """From a folder or the Hub's cache, and only then from the network."""
        try:
            try:
                return cls._load(name, local_files_only=True)
            except OSError:
                return cls._load(name, local_files_only=False)
        # Hub, HTTP and weight-file errors share no base class, and none should cost the other measures.
        except Exception as error:
            first_line = str(error).strip().partition("\n")[0] or type(error).__name__
            raise UnsupportedError(f"{name} could not be loaded: {first_line}") from error

    @classmethod
    def _load(cls, name: str, local_files_only: bool) -> "LanguageModel":
        from transformers import AutoModelForCausalLM, AutoTokenizer

        network = AutoModelForCausalLM.from_pretrained(name, local_files_only=local_files_only)
        return cls(network, AutoTokenizer.from_pretrained(name, local_files_only=local_files_only))

    def document_tallies(self, sentences: Sequence[list[str]]) -> np.ndarray:
        """`[windows, 2]`: summed surprisal and token count of the sentences joined as one document."""
        ids = self._ids([token for sentence in sentences for token in sentence])
        return self._tallies([ids[at : at + self._window] for at in range(0, len(ids), self._window)])

    def sentence_tallies(self, sentences: Sequence[list[str]]) -> np.ndarray:
        """`[n, 2]`: the same for each sentence, read with no other before it."""
        whole = np.zeros((len(sentences), 2))
        pieces = [
            (row, ids[at : at + self._window])
            for row, ids in enumerate(map(self._ids, sentences))
            for at in range(0, len(ids), self._window)
        ]
        for (row, _), tally in zip(pieces, self._tallies([ids for _, ids in pieces]), strict=True):
            whole[row] += tally
        return whole

    def _ids(self, tokens: list[str]) -> list[int]:
        # GPT-2 would spell UNKNOWN out, and soon learn to expect it.
        text = " ".join(token for token in tokens if token != UNKNOWN)
        return self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]

    def _tallies(self, sequences: list[list[int]]) -> np.ndarray:
        import torch

        tallies = np.zeros((len(sequences), 2))
        lengths = np.array([len(ids) for ids in sequences])
        start = self._network.config.bos_token_id
        # Batches of one length need no padding.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            step = max(1, _BATCH_TOKENS // length)
            for batch in np.split(rows, range(step, len(rows), step)):
                ids = torch.tensor([[start, *sequences[row]] for row in batch])
                with torch.inference_mode():
                    logits = self._network(ids[:, :-1], use_cache=False).logits
                    surprisal = torch.nn.functional.cross_entropy(
                        logits.flatten(0, 1).float(), ids[:, 1:].flatten(), reduction="none"
                    )
                tallies[batch, 0] = surprisal.view(len(batch), -1).sum(dim=1).numpy()
                tallies[batch, 1] = length
        return tallies


def perplexity_of(totals: np.ndarray) -> float:
    surprisal, tokens = totals
    return float(np.exp(surprisal / tokens)) if tokens else float("nan")
