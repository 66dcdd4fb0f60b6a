"""Large matrix products, by the fastest route that the device has."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_SMALLEST_MATRIX = 2**15


@cache
def _onednn() -> Callable[[Tensor, Tensor, Tensor | None], Tensor] | None:
    """PyTorch sends float32 to MKL, which leaves AVX-512 unused on AMD's CPUs. Without AVX-512, MKL is the faster.

    PyTorch's way to oneDNN is private, so it is taken only if it is still there and gets a small product right.
    """
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        return None

    def multiply(left: Tensor, right: Tensor, bias: Tensor | None) -> Tensor:
        return operator(left, right.T, bias, "none", [], "")

    try:
        operator = torch.ops.mkldnn._linear_pointwise
        square = torch.tensor([[1.0, 2.0], [3.0, 4.0]])
        return multiply if multiply(square, square, square[0]).tolist() == [[8, 12], [16, 24]] else None
    except (AttributeError, RuntimeError, TypeError):
        return None


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    # Older releases of PyTorch have only the private function.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    found = capabilities.get("avx512_bf16") or getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return device.type == "cpu" and bool(found)


def compute_type(like: Tensor) -> torch.dtype:
    """What autocast asks for, if it is on."""
    kind = like.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else like.dtype


def _suits_onednn(left: Tensor, right: Tensor, biased: bool = False) -> bool:
    """bfloat16 goes there anyway, but PyTorch first copies a bias to every row."""
    kind = compute_type(left)
    wanted = kind == torch.float32 or (biased and kind == torch.bfloat16 and has_fast_bfloat16(left.device))
    return wanted and left.is_cpu and right.numel() >= _SMALLEST_MATRIX and left.numel() > 0 and bool(_onednn())


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right + bias`, all of one type, for use where no gradient is recorded."""
    if _suits_onednn(left, right, bias is not None) and left.dtype == compute_type(left) and (multiply := _onednn()):
        return multiply(left, right, bias)
    return left @ right if bias is None else torch.addmm(bias, left, right)


def add_product(total: Tensor, left: Tensor, right: Tensor) -> None:
    if left.dtype == torch.float32 and _suits_onednn(left, right):
        total += product(left, right)
    else:
        total.addmm_(left, right)


def weight_gradient(d_outputs: Tensor, inputs: Tensor) -> Tensor:
    if _suits_onednn(inputs, d_outputs) and d_outputs.shape[1] > 8 * inputs.shape[1]:
        # oneDNN copies a transposed left side, and the output layer's is the largest tensor of a step.
        return product(inputs.T, d_outputs).T
    return product(d_outputs.T, inputs)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return product(inputs, weight.T, bias)

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor, ...]:  # type: ignore[override]
        inputs, weight = ctx.saved_tensors
        return product(d_outputs, weight), weight_gradient(d_outputs, inputs), d_outputs.sum(0)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    if _suits_onednn(inputs, weight, biased=True):
        return _Linear.apply(*(tensor.to(compute_type(inputs)) for tensor in (inputs, weight, bias)))
    return functional.linear(inputs, weight, bias)
