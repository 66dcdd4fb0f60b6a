"""Choosing where PyTorch runs."""

import torch

from mightnot.errors import InputError
from mightnot.schema.recipe import Recipe


def pick_device(name: str | None = None, recipe: Recipe | None = None) -> torch.device:
    """The named device, or the first of CUDA, MPS and the CPU that is present and suits the recipe's network."""
    if name in (None, "auto"):
        if torch.cuda.is_available():
            return torch.device("cuda")
        # MPS has no LSTM kernel for packed input.
        has_lstm = recipe is not None and (recipe.encoder.kind == "bilstm" or recipe.decoder.kind == "lstm")
        return torch.device("mps" if torch.backends.mps.is_available() and not has_lstm else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"the device {name} is not available; use cpu, or cuda or mps where present") from None
