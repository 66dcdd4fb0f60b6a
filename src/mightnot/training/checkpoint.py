"""A run's whole state in one safetensors file."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from mightnot.files import damaged, parse_versioned_json, write_bytes

FORMAT_VERSION = 2
CHECKPOINT = "checkpoint.safetensors"


@dataclass
class RunState:
    """`data` holds the corpus's hashes, and `history` one entry for each dev evaluation."""

    recipe: dict[str, Any]
    data: dict[str, str]
    steps: int = 0
    rows: int = 0
    seconds: float = 0.0
    evaluations: int = 0
    best_step: int | None = None
    best_loss: float | None = None
    history: list[dict[str, Any]] = field(default_factory=list)


def _digest(tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def save_checkpoint(path: Path, state: RunState, tensors: dict[str, Tensor]) -> None:
    record = {"format_version": FORMAT_VERSION, "sha256": _digest(tensors), "state": asdict(state)}
    # Through bytes, since the library's own writer hides a full disk in an error type of its own.
    write_bytes(path, safetensors.torch.save(tensors, {"mightnot": json.dumps(record)}))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    try:
        with safetensors.safe_open(path, "pt") as stored:
            yield parse_versioned_json((stored.metadata() or {}).get("mightnot", ""), path, FORMAT_VERSION), stored
    except safetensors.SafetensorError:
        raise damaged(path, "it is not a whole safetensors file") from None


def stored_recipe(path: Path) -> tuple[dict[str, Any], bool]:
    """The run's recipe, and whether the checkpoint is of an earlier format."""
    with _opened(path) as (record, _):
        return record["state"]["recipe"], record["format_version"] < FORMAT_VERSION


def load_checkpoint(path: Path) -> tuple[RunState, dict[str, Tensor]]:
    with _opened(path) as (record, stored):
        tensors = {name: stored.get_tensor(name).clone() for name in stored.keys()}  # noqa: SIM118
    if _digest(tensors) != record.get("sha256"):
        raise damaged(path, "its checksum is wrong")
    return RunState(**record["state"]), tensors
