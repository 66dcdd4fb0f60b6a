"""The Model class and its result records."""

from collections.abc import Mapping
from pathlib import Path

from mightnot.errors import UnsupportedError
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
from mightnot.storage.folder import GENERATIVE, PACKAGED, open_folder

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
    source: str | Path | None = None,
    *,
    device: str | None = None,
    read_as: Mapping[str, str] | None = None,
    generative: bool = False,
) -> Model:
    """Open the shipped model, a model folder, or "hf://OWNER/NAME" on the Hugging Face Hub.

    An exported model runs on ONNX Runtime unless a PyTorch `device` is named. Any other runs on PyTorch.
    `read_as` spells out your own shorthand, as in {"w/o": "without"}.
    `generative` asks for a model that writes from its latents: with no `source`, the one in the package.
    """
    folder = open_folder(PACKAGED[GENERATIVE] if generative and source is None else source)
    if generative and not folder.manifest.recipe.generative:
        raise UnsupportedError(f"{source} edits, and writing from latents needs an LSTM decoder; name no model")
    return Model(folder, device, read_as)


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else load(source)
