"""The BiLSTM encoder and the LSTM decoder as ONNX graphs. Their matrices are stored in int8, and run in float."""

from collections.abc import Mapping

import numpy as np

from mightnot.nn.lstm import BiLstmEncoder, LstmDecoder
from mightnot.schema.recipe import Recipe
from mightnot.storage.graph import GraphWriter
from mightnot.text.vocabulary import START
from mightnot.training.latents_graph import posterior_outputs

EPSILON = 1e-5
# The name under which `Vae.weights` holds a table that several modules share.
SHARED_TABLE = "decoder.embedding"


def _embed(graph: GraphWriter, module: str, scale: float) -> str:
    return graph.op("Mul", graph.int8_lookup("ids", module), graph.constant(scale, np.float32))


def bilstm_graph(parameters: Mapping[str, np.ndarray], encoder: BiLstmEncoder, recipe: Recipe) -> bytes:
    """Mirrors `BiLstmEncoder` and `Latents`, time-major."""
    graph, finals = GraphWriter(parameters), []
    table = "encoder.embedding" if "encoder.embedding.weight" in parameters else SHARED_TABLE
    states = _embed(graph, table, encoder.embedding.scale)
    for layer in range(encoder.lstm.num_layers):
        states, final, _ = graph.lstm(states, "lengths", "encoder.lstm", layer, int8=True)
        finals.append(final)
    summary = graph.side_by_side(finals)
    if "encoder.norm.weight" in parameters:
        summary = graph.layer_norm(summary, "encoder.norm", EPSILON)
    inputs = {"ids": (np.int64, ["tokens", "sentences"]), "lengths": (np.int32, ["sentences"])}
    return graph.serialize(inputs, posterior_outputs(graph, summary, recipe))


def lstm_step_graph(parameters: Mapping[str, np.ndarray], decoder: LstmDecoder) -> bytes:
    """Mirrors `LstmDecoder.step`. A row's state is its hidden states and then its cells; at START, z sets it."""
    graph, config = GraphWriter(parameters), decoder.config
    op, size, first_axis = graph.op, config.hidden_size, graph.constant([0])
    begins = op("Unsqueeze", op("Equal", "ids", graph.constant(START)), graph.constant([1]))
    state = op("Unsqueeze", op("Where", begins, op("Tanh", graph.linear("z", "decoder.initial")), "state"), first_axis)
    before = [graph.columns(state, at * size, (at + 1) * size) for at in range(2 * config.layers)]
    embedded = _embed(graph, SHARED_TABLE, decoder.embedding.scale)
    x = op("Unsqueeze", op("Concat", embedded, "z", axis=1) if config.feed_latents else embedded, first_axis)
    hidden, cells = [], []
    for layer in range(config.layers):
        x, last, cell = graph.lstm(x, "", "decoder.lstm", layer, before[layer :: config.layers], int8=True)
        hidden.append(last)
        cells.append(cell)
    x = op("Squeeze", x, first_axis)
    if config.layer_norm:
        x = graph.layer_norm(x, "decoder.norm", EPSILON)
    table = graph.int8_parameter(f"{SHARED_TABLE if config.tie_embeddings else 'decoder.output'}.weight")
    inputs: dict[str, tuple[type, list[str | int]]] = {
        "ids": (np.int64, ["rows"]),
        "z": (np.float32, ["rows", decoder.initial.in_features]),
        "state": (np.float32, ["rows", decoder.initial.out_features]),
    }
    logits = op("Gemm", x, table, graph.parameter("decoder.output.bias"), transB=1)
    return graph.serialize(inputs, {"logits": logits, "next_state": graph.side_by_side([*hidden, *cells])})
