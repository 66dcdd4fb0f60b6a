"""An edit model as two int8 ONNX graphs, checked against PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mightnot.errors import InputError, UnsupportedError
from mightnot.files import resolved
from mightnot.nn.latents import LOGVAR_LIMIT
from mightnot.runtime.base import Runtime
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.runtime.pytorch import TorchRuntime
from mightnot.schema.recipe import Recipe
from mightnot.storage.folder import DECODER_GRAPH, ENCODER_GRAPH, MANIFEST, open_folder, write_folder
from mightnot.storage.graph import GraphWriter
from mightnot.storage.weights import read_weights
from mightnot.text.words import split_words

PARITY_TEXTS = (
    "The kettle doesn't whistle.",
    "it might rain on friday , but who knows ?",
    "Both samples were stored at 4 °C for 12 days before the second assay.",
    "Fine!",
)
MAX_RELATIVE_ERROR = 0.15

Parameters = Mapping[str, np.ndarray]


def export_folder(source: str | Path, out: Path, overwrite: bool) -> None:
    folder = open_folder(source)
    recipe, assets = folder.manifest.recipe, folder.assets()
    if recipe.decoder.kind != "edit":
        raise UnsupportedError(f"only an edit model can be exported, and {source} is none; train one with default")
    if resolved(out) == folder.path.resolve():
        raise InputError(f"exporting into {out} would replace the model itself; choose another --out")
    if (out / MANIFEST).exists() and not overwrite:
        raise InputError(f"{out} already holds a model; choose another --out, or pass --overwrite")
    weights = read_weights(folder)
    parameters = {name: tensor.numpy() for name, tensor in weights.items()}
    encoder, decoder = _encoder_graph(parameters, recipe, assets.transformer), _decoder_graph(parameters)
    features = parameters["decoder.gain.weight"].shape[1]
    exact = _outputs(TorchRuntime(recipe, assets, weights, torch.device("cpu")), features)
    rounded = _outputs(OnnxRuntime(encoder, decoder, assets), features)
    error = max(float(np.linalg.norm(a - b) / np.linalg.norm(a)) for a, b in zip(exact, rounded, strict=True))
    if not error <= MAX_RELATIVE_ERROR:
        raise UnsupportedError(f"int8 changes this model's outputs by {error:.0%}; keep using {source} with PyTorch")
    manifest = folder.manifest.model_copy(update={"training": folder.manifest.training | {"export_error": error}})
    write_folder(out, manifest, assets, {ENCODER_GRAPH: encoder, DECODER_GRAPH: decoder})


def _outputs(runtime: Runtime, features: int) -> list[np.ndarray]:
    reading = runtime.read(PARITY_TEXTS, [split_words(text) for text in PARITY_TEXTS])
    states = np.concatenate(reading.word_states)
    steering = np.eye(features, dtype=np.float32)[np.arange(len(states)) % features]
    return [
        reading.mean,
        reading.std,
        np.concatenate(reading.cue_logits),
        runtime.edit_logits(states, steering),
    ]


def _encoder_graph(parameters: Parameters, recipe: Recipe, shape: dict[str, Any]) -> bytes:
    """Mirrors `PretrainedEncoder` and `Latents`, for sentences of one length: there is no padding to mask."""
    graph = GraphWriter(parameters)
    op, along_pieces = graph.op, graph.constant([1])
    states = _embeddings(graph, shape)
    for layer in range(shape["num_hidden_layers"]):
        states = _layer(graph, states, f"encoder.transformer.encoder.layer.{layer}", shape)
    signals = graph.linear(states, "encoder.signals")
    gate = op("Sigmoid", graph.columns(signals, -1, 2**31))
    total = op("ReduceSum", op("Mul", states, gate), along_pieces, keepdims=0)
    pooled = op("Div", total, op("ReduceSum", gate, along_pieces, keepdims=0))
    summary = op("Concat", pooled, op("ReduceMax", signals, along_pieces, keepdims=0), axis=1)
    logvar = graph.linear(summary, "latents.logvar")
    if recipe.latents.tanh_logvar:
        logvar = op("Tanh", logvar)
    else:
        logvar = op("Clip", logvar, *(graph.constant(sign * LOGVAR_LIMIT, np.float32) for sign in (-1, 1)))
    outputs = {
        "mean": graph.linear(summary, "latents.mean"),
        "std": op("Sqrt", op("Exp", logvar)),
        "cue_logits": graph.columns(signals, 0, len(recipe.factors)),
        "states": states,
    }
    return graph.serialize({"ids": (np.int64, ["sentences", "pieces"])}, outputs)


def _embeddings(graph: GraphWriter, shape: dict[str, Any]) -> str:
    op, module = graph.op, "encoder.transformer.embeddings"
    length = op("Gather", op("Shape", "ids"), graph.constant(1))
    positions = graph.int8_lookup(
        op("Range", graph.constant(0), length, graph.constant(1)), f"{module}.position_embeddings"
    )
    segment = op("Gather", graph.parameter(f"{module}.token_type_embeddings.weight"), graph.constant(0))
    summed = op("Add", graph.int8_lookup("ids", f"{module}.word_embeddings"), op("Add", positions, segment))
    return graph.layer_norm(summed, f"{module}.LayerNorm", shape["layer_norm_eps"])


def _layer(graph: GraphWriter, states: str, module: str, shape: dict[str, Any]) -> str:
    def residual(update: str, base: str, block: str) -> str:
        (projected,) = graph.int8_linears(update, [f"{block}.dense"])
        return graph.layer_norm(graph.op("Add", projected, base), f"{block}.LayerNorm", shape["layer_norm_eps"])

    parts = graph.int8_linears(states, [f"{module}.attention.self.{part}" for part in ("query", "key", "value")])
    attended = graph.op("MultiHeadAttention", *parts, num_heads=shape["num_attention_heads"], domain="com.microsoft")
    states = residual(attended, states, f"{module}.attention.output")
    (widened,) = graph.int8_linears(states, [f"{module}.intermediate.dense"])
    return residual(graph.gelu(widened), states, f"{module}.output")


def _decoder_graph(parameters: Parameters) -> bytes:
    """Mirrors `EditDecoder`. It is small, so it keeps its precision."""
    graph = GraphWriter(parameters)
    scaled = graph.op("Mul", graph.linear("states", "decoder.word"), graph.linear("steering", "decoder.gain"))
    hidden = graph.gelu(graph.op("Add", scaled, graph.linear("steering", "decoder.offset")))
    inputs = {
        "states": (np.float32, ["words", parameters["decoder.word.weight"].shape[1]]),
        "steering": (np.float32, ["words", parameters["decoder.gain.weight"].shape[1]]),
    }
    return graph.serialize(inputs, {"logits": graph.linear(hidden, "decoder.output")})
