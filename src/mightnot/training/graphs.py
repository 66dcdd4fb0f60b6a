"""The network's parts as ONNX graphs. Each mirrors a module of `nn/`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from mightnot.nn.lstm import BiLstmEncoder, LstmDecoder
from mightnot.nn.vae import Vae
from mightnot.nn.words import head_name
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe, side_by_side
from mightnot.storage.graph import GraphWriter, stored_parameters
from mightnot.training.latents_graph import posterior_outputs
from mightnot.training.lstm_graphs import bilstm_graph, lstm_step_graph
from mightnot.training.relations_graph import relations_graph

Parameters = Mapping[str, np.ndarray]
END = 2**31


def parameters_of(vae: Vae) -> dict[str, np.ndarray]:
    return {name: tensor.numpy() for name, tensor in vae.weights().items()}


@torch.no_grad()
def write_graphs(vae: Vae, recipe: Recipe, assets: Assets) -> dict[str, bytes]:
    parameters = parameters_of(vae)
    graphs = {
        "encoder": bilstm_graph(parameters, vae.encoder, recipe)
        if isinstance(vae.encoder, BiLstmEncoder)
        else encoder_graph(parameters, recipe, assets.transformer),
        "decoder": lstm_step_graph(parameters, vae.decoder)
        if isinstance(vae.decoder, LstmDecoder)
        else _decoder_graph(parameters),
    }
    if vae.words:
        graphs["words"] = _words_graph(parameters, recipe)
    if vae.screen:
        # From the rounded embeddings, so that a run which leaves them alone exports the same screen again.
        rounded = stored_parameters(graphs["encoder"])["encoder.transformer.embeddings.word_embeddings.weight"]
        table = vae.screen.table(torch.tensor(rounded))
        graphs["screen"] = _screen_graph(parameters | {"_table.weight": table.numpy()})
    if vae.rewriter:
        graphs["rewriter"] = _rewriter_graph(parameters, recipe, assets.transformer)
    if vae.comparer:
        graphs["comparer"] = _comparer_graph(parameters, recipe, assets.transformer)
        graphs["relations"] = relations_graph(parameters, recipe.comparer.size)
    return graphs


def encoder_graph(parameters: Parameters, recipe: Recipe, shape: dict[str, Any]) -> bytes:
    """Mirrors `PretrainedEncoder` and `Latents`, for sentences of one length: there is no padding to mask."""
    graph = GraphWriter(parameters)
    op, along_pieces = graph.op, graph.constant([1])
    states = _embeddings(graph, shape)
    for layer in range(shape["num_hidden_layers"]):
        states = _layer(graph, states, f"encoder.transformer.encoder.layer.{layer}", shape)
    signals = graph.linear(states, "encoder.signals")
    gate = op("Sigmoid", graph.columns(signals, -1, END))
    total = op("ReduceSum", op("Mul", states, gate), along_pieces, keepdims=0)
    pooled = op("Div", total, op("ReduceSum", gate, along_pieces, keepdims=0))
    summary = op("Concat", pooled, op("ReduceMax", signals, along_pieces, keepdims=0), axis=1)
    outputs = {
        **posterior_outputs(graph, summary, recipe),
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


def _rewriter_graph(parameters: Parameters, recipe: Recipe, shape: dict[str, Any]) -> bytes:
    """Mirrors `RewriterNetwork`, for statements of one length."""
    graph = GraphWriter(parameters)
    states = graph.op("Add", "states", graph.linear("steering", "rewriter.steer"))
    for layer in range(recipe.rewriter.layers):
        states = _layer(graph, states, f"rewriter.layers.layer.{layer}", shape)
    size, width = parameters["rewriter.steer.weight"].shape
    inputs = {
        "states": (np.float32, ["statements", "words", size]),
        "steering": (np.float32, ["statements", "words", width]),
    }
    return graph.serialize(inputs, {name: graph.linear(states, f"rewriter.{name}") for name in ("tags", "votes")})


def _comparer_graph(parameters: Parameters, recipe: Recipe, shape: dict[str, Any]) -> bytes:
    """Mirrors `ComparerNetwork.codes`, for statements of one length."""
    graph, states = GraphWriter(parameters), "states"
    for layer in range(recipe.comparer.layers):
        states = _layer(graph, states, f"comparer.layers.layer.{layer}", shape)
    heads = [f"comparer.{name}" for name in ("topic", "stance", "sign", "traits")]
    topic, stance, sign, traits = graph.int8_linears(states, heads)
    units = (graph.op("LpNormalization", one) for one in (topic, graph.op("Mul", stance, graph.op("Tanh", sign))))
    inputs = {"states": (np.float32, ["statements", "pieces", shape["hidden_size"]])}
    return graph.serialize(inputs, {"codes": graph.op("Concat", *units, traits, axis=2)})


def _words_graph(parameters: Parameters, recipe: Recipe) -> bytes:
    """Mirrors `WordNetwork`, time-major. Each row of `anchors` holds a place and a sentence."""
    graph, config = GraphWriter(parameters), recipe.words
    graph.keep("words.")
    op = graph.op

    def context(x: str, lengths: str, module: str) -> str:
        return op("Concat", x, graph.lstm(x, lengths, f"{module}.lstm")[0], axis=2)

    features = context(graph.gelu(graph.linear("states", "words.project")), "lengths", "words.context")
    mean = graph.linear(features, "words.mean")
    places, rows = (op("Gather", "anchors", graph.constant(column), axis=1) for column in (0, 1))
    if config.columns(anchored=True):
        times = op(
            "Range", graph.constant(0), op("Gather", op("Shape", "states"), graph.constant(0)), graph.constant(1)
        )
        sides = op("Add", op("Sign", op("Sub", op("Unsqueeze", times, graph.constant([1])), places)), graph.constant(1))
        words = op("Gather", graph.linear(features, "words.word"), rows, axis=1)
        cues = graph.linear(op("GatherND", features, "anchors"), "words.anchor")
        summed = op("Add", op("Add", words, cues), op("Gather", graph.parameter("words.side.weight"), sides))
        about = context(graph.gelu(summed), op("Gather", "lengths", rows), "words.anchored_context")
    else:
        about = op("Gather", features, rows, axis=1)
    latents = side_by_side({factor.name: factor.size for factor in recipe.factors})
    logits: dict[bool, list[str]] = {False: [], True: []}
    for name, label in config.labels.items():
        read = about if label.anchored else features
        if label.latent:
            read = graph.columns(mean, latents[label.latent].start, latents[label.latent].stop)
        logits[label.anchored].append(graph.linear(read, f"words.heads.{head_name(name)}"))
    outputs = {"mean": mean}
    for name, found, read in ("logits", logits[False], features), ("anchored", logits[True], about):
        outputs[name] = op("Concat", *found, axis=2) if found else graph.columns(read, 0, 0)
    inputs = {
        "states": (np.float32, ["units", "sentences", parameters["words.project.weight"].shape[1]]),
        "lengths": (np.int32, ["sentences"]),
        "anchors": (np.int64, ["anchors", 2]),
    }
    return graph.serialize(inputs, outputs)


def _screen_graph(parameters: Parameters) -> bytes:
    """Mirrors `Screen`, for any number of sentences laid end to end."""
    graph = GraphWriter(parameters)
    graph.keep("screen.")
    codes = graph.int8_lookup("ids", "_table")
    shifted = (graph.columns(codes, start, stop, axis=0) for start, stop in ((0, -2), (1, -1), (2, END)))
    hidden = graph.gelu(graph.linear(graph.op("Concat", *shifted, axis=1), "screen.window"))
    return graph.serialize({"ids": (np.int64, ["pieces"])}, {"logits": graph.linear(hidden, "screen.output")})
