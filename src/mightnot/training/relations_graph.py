"""`ComparerNetwork.relate` as an ONNX graph."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np
from onnx import TensorProto

from mightnot.nn.comparer import FINDINGS, SHARPNESS, SIGN_TO_RELATION, SUMMARY_GAIN, TRAITS
from mightnot.nn.pretrained import FAR_BELOW
from mightnot.storage.graph import GraphWriter


def relations_graph(parameters: Mapping[str, np.ndarray], size: int) -> bytes:
    graph = GraphWriter(parameters)
    op, first, second = graph.op, graph.constant([1]), graph.constant([2])
    edges = list(accumulate([size, size, TRAITS, 1], initial=0))

    def times(factor: float | list[float], x: str) -> str:
        return op("Mul", x, graph.constant(factor, np.float32))

    def parts(codes: str) -> list[str]:
        return [graph.columns(codes, *span) for span in pairwise(edges)]

    def padding(side: str, axis: str) -> str:
        is_padding = op("Cast", op("Less", f"{side}_ids", graph.constant(0)), to=TensorProto.FLOAT)
        return op("Unsqueeze", times(FAR_BELOW, is_padding), axis)

    def seen_from(own: str, other: str) -> tuple[str, str, str]:
        topic, stance, traits, importance = parts(own)
        cosines = op("MatMul", topic, op("Transpose", parts(other)[0], perm=[0, 2, 1]))
        equal = op("Equal", op("Unsqueeze", f"{own}_ids", second), op("Unsqueeze", f"{other}_ids", first))
        same = op("Cast", equal, to=TensorProto.FLOAT)
        by_cosine, by_id = (graph.columns(graph.parameter("comparer.likeness"), at, at + 1) for at in (0, 1))
        likeness = times(SHARPNESS, op("Add", op("Mul", by_cosine, cosines), op("Mul", by_id, same)))
        shares = op("Softmax", op("Add", likeness, padding(other, first)))
        its_topic, its_stance, its_traits, _ = parts(op("MatMul", shares, other))
        topics, stances = op("Mul", topic, its_topic), op("Mul", stance, its_stance)
        sums = [op("ReduceSum", one, second) for one in (stances, topics, op("Mul", shares, same))]
        summary = times(SUMMARY_GAIN, op("Concat", *sums, axis=2))
        features = op("Concat", times(size, stances), times(size, topics), traits, its_traits, summary, axis=2)
        output = graph.linear(graph.gelu(graph.linear(features, "comparer.meet")), "comparer.find")
        found, claim = graph.columns(output, 0, FINDINGS), graph.columns(output, FINDINGS, FINDINGS + 1)
        outside = op("Softplus", op("Neg", claim))
        weights = op("Softmax", op("Add", op("Sub", importance, outside), padding(own, second)), axis=1)
        mean, sign = (op("ReduceSum", op("Mul", weights, one), first, keepdims=0) for one in (found, sums[0]))
        peak = op("ReduceMax", op("Add", found, padding(own, second)), first, keepdims=0)
        return op("Concat", mean, peak, axis=1), sign, op("Squeeze", claim, second)

    pooled, signs, claims = zip(seen_from("left", "right"), seen_from("right", "left"), strict=True)
    logits = graph.linear(graph.gelu(graph.linear(op("Concat", *pooled, axis=1), "comparer.weigh")), "comparer.decide")
    inputs: dict[str, tuple[type, list[str | int]]] = {}
    for side in "left", "right":
        shape = ["pairs", f"{side} pieces"]
        inputs |= {side: (np.float32, [*shape, edges[-1]]), f"{side}_ids": (np.int64, [*shape])}
    relations = op("Add", logits, times(SIGN_TO_RELATION, op("Add", *signs)))
    return graph.serialize(inputs, {"relations": relations, "in_left": claims[0], "in_right": claims[1]})
