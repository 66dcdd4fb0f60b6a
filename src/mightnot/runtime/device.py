"""Choosing where PyTorch runs."""

import torch

from mightnot.errors import InputError


def pick_device(name: str | None = None) -> torch.device:
    """The named device, or the first of CUDA, MPS and the CPU that is present."""
    if name in (None, "auto"):
        accelerated = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else ""
        return torch.device(accelerated or "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"the device {name} is not available; use cpu, or cuda or mps where present") from None
