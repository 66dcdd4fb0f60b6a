"""Errors that users can act on. Each message is one line: the cause, then the cure."""

from collections.abc import Iterator
from contextlib import contextmanager


class MightnotError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(MightnotError, ValueError):
    """A text, file or argument cannot be used."""


class RecipeError(InputError):
    """A recipe is missing or has a wrong key or value."""


class FormatError(MightnotError):
    """A stored model, checkpoint, corpus or results file is missing, damaged or too new."""


class DownloadError(MightnotError):
    """A public file could not be fetched or has the wrong checksum."""


class UnsupportedError(MightnotError):
    """This model cannot serve the call."""


class PartError(MightnotError):
    """An objective, encoder or decoder is not registered, or does not fit."""


class TrainingError(MightnotError):
    """A run cannot start or go on."""


class MissingExtraError(MightnotError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("mightnot"):
            raise
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed; "
            f'run pip install ".[{extra}]" in a checkout of mightnot'
        ) from error
