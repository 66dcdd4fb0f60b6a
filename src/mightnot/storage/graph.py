"""Writing ONNX graphs whose weights keep their PyTorch names, and reading those weights back."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

OPSET = 18
IR_VERSION = 9
SCALE = ":scale"
TRANSPOSED = ":transposed"
# Seven bits: x86 without VNNI adds two byte products in 16 bits, and full bytes would overflow them.
MATRIX_RANGE = 63
BYTE_RANGE = 127


def _quantize(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12).astype(np.float32) / limit
    return np.round(matrix / scale[:, None]).astype(np.int8), scale


def stored_parameters(graph: bytes) -> dict[str, np.ndarray]:
    """The float weights that a graph of `GraphWriter` holds, by PyTorch name."""
    stored = {one.name: numpy_helper.to_array(one) for one in onnx.load_from_string(graph).graph.initializer}
    parameters = {}
    for key, array in stored.items():
        name = key.removesuffix(TRANSPOSED)
        if not key.startswith("_") and not key.endswith(SCALE):
            array = array.T if key.endswith(TRANSPOSED) else array
            parameters[name] = array * stored[name + SCALE][:, None] if name + SCALE in stored else array
    return parameters


class GraphWriter:
    """Methods take and return the names of values."""

    def __init__(self, parameters: Mapping[str, np.ndarray]) -> None:
        self._parameters = parameters
        self._nodes: list[Any] = []
        self._stored: dict[str, np.ndarray] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"_{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _store(self, name: str, array: np.ndarray) -> str:
        self._stored[name] = np.asarray(array, order="C")
        return name

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        return self._store(f"_constant{len(self._stored)}", np.array(value, dtype=dtype))

    def parameter(self, name: str) -> str:
        return self._store(name, self._parameters[name])

    def _store_int8(self, name: str) -> tuple[str, str]:
        matrix, scale = _quantize(self._parameters[name], BYTE_RANGE)
        return self._store(name, matrix), self._store(name + SCALE, scale)

    def _widen(self, rows: str, scales: str) -> str:
        floats = self.op("Cast", rows, to=TensorProto.FLOAT)
        return self.op("Mul", floats, self.op("Unsqueeze", scales, self.constant([-1])))

    def int8_parameter(self, name: str) -> str:
        """A matrix that is small in the file, and turns to floats as the graph loads."""
        return self._widen(*self._store_int8(name))

    def keep(self, prefix: str) -> None:
        """Store a part's weights whole, so that PyTorch gets back those that no node uses."""
        for name in self._parameters:
            if name.startswith(prefix):
                self.parameter(name)

    def columns(self, x: str, start: int, stop: int, axis: int = -1) -> str:
        return self.op("Slice", x, self.constant([start]), self.constant([stop]), self.constant([axis]))

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain="com.microsoft")

    def layer_norm(self, x: str, module: str, epsilon: float) -> str:
        weight, bias = self.parameter(f"{module}.weight"), self.parameter(f"{module}.bias")
        return self.op("LayerNormalization", x, weight, bias, epsilon=epsilon)

    def linear(self, x: str, module: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.parameter(f"{module}.weight")))
        return self.op("Add", product, self.parameter(f"{module}.bias"))

    def lstm(
        self, x: str, lengths: str, module: str, layer: int = 0, start: Sequence[str] = (), int8: bool = False
    ) -> tuple[str, str, str]:
        """One layer over time-major input: its outputs, and its last hidden state and cell, [ways, rows, size].

        The gates are put in ONNX's order as the graph loads.
        """
        ways = [way for way in ("", "_reverse") if f"{module}.weight_hh_l{layer}{way}" in self._parameters]
        size = self._parameters[f"{module}.weight_hh_l{layer}"].shape[1]
        order = self.constant(np.arange(4 * size).reshape(4, size)[[0, 3, 1, 2]].ravel())

        def stacked(name: str) -> str:
            stored = self.int8_parameter if int8 and name.startswith("weight") else self.parameter
            ordered = (self.op("Gather", stored(f"{module}.{name}_l{layer}{way}"), order) for way in ways)
            return self.op("Concat", *(self.op("Unsqueeze", one, self.constant([0])) for one in ordered), axis=0)

        bias = self.op("Concat", stacked("bias_ih"), stacked("bias_hh"), axis=1)
        inputs = (x, stacked("weight_ih"), stacked("weight_hh"), bias, lengths, *start)
        outputs = self.op("LSTM", *inputs, direction="bidirectional" if ways[1:] else "forward", hidden_size=size)
        self._nodes[-1].output.extend([hidden := f"{outputs}hidden", cell := f"{outputs}cell"])
        joined = self.op("Reshape", self.op("Transpose", outputs, perm=[0, 2, 1, 3]), self.constant([0, 0, -1]))
        return joined, hidden, cell

    def side_by_side(self, states: Sequence[str]) -> str:
        """The last states of some LSTM layers, in one row for each sentence."""
        return self.op("Flatten", self.op("Transpose", self.op("Concat", *states, axis=0), perm=[1, 0, 2]))

    def int8_lookup(self, ids: str, module: str) -> str:
        return self._widen(*(self.op("Gather", stored, ids) for stored in self._store_int8(f"{module}.weight")))

    def int8_linears(self, x: str, modules: Sequence[str]) -> list[str]:
        """Each token is scaled by its own peak. One scale for the batch would let texts change each other's results."""
        peak = self.op("ReduceMax", self.op("Abs", x), self.constant([-1]))
        peak = self.op("Max", peak, self.constant(1e-12, np.float32))
        step, zero = self.constant(1 / BYTE_RANGE, np.float32), self.constant(128, np.uint8)
        quantized = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)
        outputs = []
        for module in modules:
            name = f"{module}.weight"
            matrix, scale = _quantize(self._parameters[name], MATRIX_RANGE)
            inputs = (
                quantized,
                self._store(name + TRANSPOSED, matrix.T),
                step,
                self._store(name + SCALE, scale),
                zero,
            )
            product = self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
            outputs.append(self.op("Add", self.op("Mul", product, peak), self.parameter(f"{module}.bias")))
        return outputs

    def serialize(self, inputs: Mapping[str, tuple[type, Sequence[str | int]]], outputs: Mapping[str, str]) -> bytes:
        graph = helper.make_graph(
            [
                *self._nodes,
                *(helper.make_node("Identity", [value], [name]) for name, value in outputs.items()),
            ],
            "mightnot",
            [
                helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
                for name, (dtype, shape) in inputs.items()
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            [numpy_helper.from_array(array, name) for name, array in self._stored.items()],
        )
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=IR_VERSION, opset_imports=opsets).SerializeToString()
