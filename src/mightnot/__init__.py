"""Negation, uncertainty and content as separate parts of a statement."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mightnot.errors import MightnotError, needs_extra

if TYPE_CHECKING:
    from mightnot import metrics
    from mightnot.evaluation import evaluate
    from mightnot.model import Analysis, Comparison, Encoding, Finding, Hit, Model, Results, Rewrite, load
    from mightnot.preparation import prepare
    from mightnot.registry import load_code
    from mightnot.training import export, train

__all__ = [
    "Analysis",
    "Comparison",
    "Encoding",
    "Finding",
    "Hit",
    "MightnotError",
    "Model",
    "Results",
    "Rewrite",
    "evaluate",
    "export",
    "load",
    "load_code",
    "metrics",
    "prepare",
    "train",
]

_HOMES = {
    "evaluate": "evaluation",
    "prepare": "preparation",
    "export": "training",
    "train": "training",
    "load_code": "registry",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that importing the package is instant and needs no extra."""
    if name == "__version__":
        return import_module("importlib.metadata").version("mightnot")
    if name not in __all__:
        raise AttributeError(f"module 'mightnot' has no attribute {name!r}")
    with needs_extra("train", f"mightnot.{name}"):
        if name == "metrics":
            return import_module("mightnot.metrics")
        return getattr(import_module(f"mightnot.{_HOMES.get(name, 'model')}"), name)


def __dir__() -> list[str]:
    return __all__
