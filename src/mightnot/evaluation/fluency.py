"""Perplexity under GPT-2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from mightnot.errors import UnsupportedError
from mightnot.evaluation.tokens import UNKNOWN
from mightnot.nn.matmul import has_fast_bfloat16
from mightnot.runtime.base import length_sorted_batches

GPT2 = "openai-community/gpt2"
_BATCH_TOKENS = 320
# So many rows of logits fit in the CPU's cache.
_CACHED_ROWS = 8
_PADDING = -100


class LanguageModel:
    """A causal language model of `transformers`, reading token lists joined by spaces."""

    def __init__(self, network: Any, tokenizer: Any, bfloat16: bool = False) -> None:
        if bfloat16:
            _round_to_bfloat16(network)
        self._network, self._bfloat16 = network.eval(), bfloat16
        self._tokenizer = tokenizer
        self._window = network.config.max_position_embeddings - 1

    @classmethod
    def load(cls, name: str, device: torch.device) -> "LanguageModel":
        """From a folder or the Hub's cache, and only then from the network."""
        try:
            try:
                return cls._load(name, device, local_files_only=True)
            except OSError:
                return cls._load(name, device, local_files_only=False)
        # Hub, HTTP and weight-file errors share no base class, and none should cost the other measures.
        except Exception as error:
            first_line = str(error).strip().partition("\n")[0] or type(error).__name__
            raise UnsupportedError(f"{name} could not be loaded: {first_line}") from error

    @classmethod
    def _load(cls, name: str, device: torch.device, local_files_only: bool) -> "LanguageModel":
        from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

        config = AutoConfig.from_pretrained(name, local_files_only=local_files_only)
        if getattr(config, "activation_function", None) == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # the same function in one pass
        network = AutoModelForCausalLM.from_pretrained(name, config=config, local_files_only=local_files_only)
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
        if device.type != "cpu":
            return cls(network.to(device), tokenizer)
        # Other kinds of model may bend their logits, and then centring them is not free.
        return cls(network, tokenizer, bfloat16=config.model_type == "gpt2" and has_fast_bfloat16(device))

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
        tallies = np.zeros((len(sequences), 2))
        tallies[:, 1] = lengths = [len(ids) for ids in sequences]
        for batch in length_sorted_batches(lengths, _BATCH_TOKENS):
            tallies[batch, 0] = self._surprisals([sequences[row] for row in batch])
        return tallies

    @torch.inference_mode()
    def _surprisals(self, sequences: list[list[int]]) -> list[float]:
        device, start = self._network.device, self._network.config.bos_token_id
        # No token attends to those after it, so padding on the right needs no mask.
        padded = pad_sequence([torch.tensor([start, *ids]) for ids in sequences], True, _PADDING).to(device)
        inputs, targets = padded[:, :-1].clamp(min=0), padded[:, 1:]
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            logits = self._network(inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        parts = zip(logits.flatten(0, 1).split(_CACHED_ROWS), targets.flatten().split(_CACHED_ROWS), strict=True)
        surprisals = [cross_entropy(part.float(), ids, ignore_index=_PADDING, reduction="none") for part, ids in parts]
        return torch.cat(surprisals).view_as(targets).sum(dim=1).tolist()


def _round_to_bfloat16(network: Any) -> None:
    """Round the matrices alone. The residual stream and the layer norms stay in float32."""
    from transformers.pytorch_utils import Conv1D

    # GPT-2's logits lie near -100, where bfloat16 counts in halves. Centring them changes no probability.
    head = network.get_output_embeddings()
    head.weight = torch.nn.Parameter(head.weight - head.weight.mean(dim=0))
    for module in network.modules():
        if isinstance(module, torch.nn.Linear | Conv1D):
            module.to(torch.bfloat16)


def perplexity_of(totals: np.ndarray) -> float:
    surprisal, tokens = totals
    return float(np.exp(surprisal / tokens)) if tokens else float("nan")
