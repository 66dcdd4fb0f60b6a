"""The pretrained encoder as published: the start of ours, and the reference for similarity."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from mightnot.errors import DownloadError, RecipeError
from mightnot.nn.batch import pack_pieces
from mightnot.nn.foreign import FOREIGN, encoder_class, foreign_shape
from mightnot.nn.pretrained import run_transformer, weighted_mean
from mightnot.text.pieces import BERT_MARKS, MAX_PIECES, ForeignTokenizer, PieceTokenizer
from mightnot.text.words import split_words

_SHAPE = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
)


def _config_and_tokenizer(source: str) -> tuple[Any, Tokenizer]:
    import transformers  # slow to import, and LSTM models do without

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except (ValueError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        raise RecipeError(f"transformers cannot read {source} ({cause}); choose another encoder.source") from error
    if not tokenizer.is_fast:
        raise RecipeError(f"{source} has no fast tokenizer; choose an encoder.source with a tokenizer.json")
    return config, tokenizer.backend_tokenizer


class ReferenceEncoder:
    def __init__(self, source: str, device: torch.device, mixed: bool = False) -> None:
        try:
            config, pieces = _config_and_tokenizer(source)
            model_class, options = encoder_class(config)
            self.transformer = model_class.from_pretrained(source, **options).to(device).eval()
        except OSError as error:
            cause = str(error).splitlines()[0]
            raise DownloadError(f"cannot load {source} ({cause}); set encoder.source to a local copy") from error
        # RoBERTa and its kin count positions from after the padding's id.
        unused = getattr(getattr(self.transformer, "embeddings", None), "padding_idx", -1) + 1
        if getattr(config, "max_position_embeddings", math.inf) - unused < MAX_PIECES:
            raise RecipeError(f"encoder.source {source} reads fewer than {MAX_PIECES} pieces; name one that can")
        has_marks = None not in map(pieces.token_to_id, BERT_MARKS)
        if config.model_type == "bert" and config.hidden_act == "gelu" and has_marks:
            self.tokenizer = PieceTokenizer(pieces.to_str())
            self.shape: dict[str, Any] = {key: getattr(config, key) for key in _SHAPE}
        else:
            self.tokenizer, self.shape = ForeignTokenizer(pieces.to_str()), foreign_shape(self.transformer.float())
        self.size: int = config.hidden_size
        self._device, self._mixed = device, mixed

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit-length means of the last layer."""
        pieces = pack_pieces([self.tokenizer.pieces(split_words(text)) for text in texts], self._device)
        states = run_transformer(self.transformer, pieces, self._mixed, FOREIGN in self.shape)[pieces.grid]
        return torch.nn.functional.normalize(weighted_mean(states, pieces.real.float()))
