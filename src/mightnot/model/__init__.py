"""The Model class and its result records."""

from collections.abc import Mapping
from pathlib import Path

from mightnot.model.model import Model
from mightnot.model.records import (
    Analysis,
    Comparison,
    Encoding,
    Evidence,
    Finding,
    Hit,
    LabelledWord,
    Posterior,
    Rewrite,
    SentenceAnalysis,
)
from mightnot.model.results import Results
from mightnot.storage.folder import open_folder

__all__ = [
    "Analysis",
    "Comparison",
    "Encoding",
    "Evidence",
    "Finding",
    "Hit",
    "LabelledWord",
    "Model",
    "Posterior",
    "Results",
    "Rewrite",
    "SentenceAnalysis",
    "load",
]

ModelSource = Model | str | Path | None


def load(
    source: str | Path | None = None, *, device: str | None = None, read_as: Mapping[str, str] | None = None
) -> Model:
    """Open the shipped model, a model folder, or "hf://OWNER/NAME" on the Hugging Face Hub.

    An exported model runs on ONNX Runtime unless a PyTorch `device` is named. Any other runs on PyTorch.
    `read_as` spells out your own shorthand, as in {"w/o": "without"}.
    """
    return Model(open_folder(source), device, read_as)


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else load(source)
