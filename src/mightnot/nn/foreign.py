"""Hugging Face encoders other than plain BERT. They run through the library's own forward pass, on padded rows."""

import inspect
from typing import Any

from torch import Tensor, nn

from mightnot.errors import RecipeError, UnsupportedError
from mightnot.nn.batch import PackedPieces

# The key under which an encoder's shape holds the library's whole configuration. A plain BERT's has none.
FOREIGN = "foreign"


def require_bert(shape: dict[str, Any], purpose: str) -> None:
    if FOREIGN in shape:
        raise UnsupportedError(
            f"{purpose} needs a plain BERT encoder with word pieces, which this {shape[FOREIGN]['model_type']} model "
            "is not; do without, or train with such an encoder.source as sentence-transformers/all-MiniLM-L6-v2"
        )


def encoder_class(config: Any) -> tuple[Any, dict[str, bool]]:
    """The library's own class for this configuration, and the arguments that leave out its pooler."""
    import transformers  # slow to import, and LSTM models do without

    kind = type(config)
    has_more_parts = getattr(config, "is_encoder_decoder", False) or getattr(config, "sub_configs", None)
    if has_more_parts or kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        raise RecipeError(f"a {config.model_type} model is no text encoder; name one such as RoBERTa in encoder.source")
    found = transformers.MODEL_MAPPING[kind]
    return found, {"add_pooling_layer": False} if "add_pooling_layer" in inspect.signature(found).parameters else {}


def foreign_shape(transformer: Any) -> dict[str, Any]:
    config = transformer.config
    return {
        "hidden_size": config.hidden_size,
        "embedding_size": transformer.get_input_embeddings().embedding_dim,
        "num_hidden_layers": config.num_hidden_layers,
        FOREIGN: _plain(config.to_dict()),
    }


def embedding_size(shape: dict[str, Any]) -> int:
    return shape.get("embedding_size", shape["hidden_size"])


def _plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that can name code, which the library would fetch and run."""
    return {
        key: value
        for key, value in settings.items()
        if not (key.startswith("_") or key.endswith("implementation") or key == "auto_map")
    }


def build_foreign(shape: dict[str, Any]) -> Any:
    """With no dropout, as ours has none, and only the lowest `num_hidden_layers`."""
    from transformers import CONFIG_MAPPING

    settings = _plain(shape[FOREIGN])
    settings |= {key: 0.0 for key, value in settings.items() if "drop" in key and isinstance(value, float)}
    if settings["model_type"] not in CONFIG_MAPPING:
        raise UnsupportedError(f"this release of transformers has no {settings['model_type']!r} model; upgrade it")
    config = CONFIG_MAPPING[settings["model_type"]](**settings)
    for key, value in settings.items():
        if key in ("layer_types", "attention_window") and isinstance(value, list):  # one entry a layer
            setattr(config, key, value[: shape["num_hidden_layers"]])
    config.num_hidden_layers = shape["num_hidden_layers"]
    found, options = encoder_class(config)
    return found(config, **options)


def layers_of(transformer: Any) -> nn.ModuleList:
    config = transformer.config
    for module in transformer.modules():
        if isinstance(module, nn.ModuleList) and len(module) == config.num_hidden_layers:
            return module
    raise RecipeError(f"the layers of a {config.model_type} model share weights; set encoder.frozen_layers to 0")


def run_foreign(transformer: Any, pieces: PackedPieces) -> Tensor:
    """The state of each piece, flat, in the order of the lanes."""
    ids = pieces.ids.flatten()[pieces.grid].masked_fill(~pieces.real, transformer.config.pad_token_id or 0)
    states = transformer(input_ids=ids, attention_mask=pieces.real.long(), return_dict=True).last_hidden_state
    return states[pieces.sentence.flatten(), pieces.positions.flatten()].float()
