"""The pretrained encoder as published: the start of ours, and the reference for similarity."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mightnot.errors import DownloadError, RecipeError
from mightnot.nn.batch import pack_pieces
from mightnot.nn.pretrained import run_transformer, weighted_mean
from mightnot.text.pieces import MAX_PIECES, PieceTokenizer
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


class ReferenceEncoder:
    def __init__(self, source: str, device: torch.device, mixed: bool = False) -> None:
        import transformers  # slow to import, and LSTM models do without

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(source)
            usable = config.model_type == "bert" and config.hidden_act == "gelu"
            if usable and config.max_position_embeddings >= MAX_PIECES:
                self.transformer = transformers.BertModel.from_pretrained(source, add_pooling_layer=False)
                tokenizer = transformers.AutoTokenizer.from_pretrained(source)
            else:
                raise RecipeError(f"encoder.source {source} is no BERT of {MAX_PIECES} positions; name one that is")
        except OSError as error:
            cause = str(error).splitlines()[0]
            raise DownloadError(f"cannot load {source} ({cause}); set encoder.source to a local copy") from error
        self.transformer.to(device).eval()
        self.tokenizer = PieceTokenizer(tokenizer.backend_tokenizer.to_str())
        self.shape: dict[str, Any] = {key: getattr(config, key) for key in _SHAPE}
        self.size: int = config.hidden_size
        self._device, self._mixed = device, mixed

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit-length means of the last layer."""
        pieces = pack_pieces([self.tokenizer.pieces(split_words(text)) for text in texts], self._device)
        states = run_transformer(self.transformer, pieces, self._mixed)[pieces.grid]
        return torch.nn.functional.normalize(weighted_mean(states, pieces.real.float()))
