"""Objectives, encoders and decoders by name: ours, and those that outside code adds."""

import difflib
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pydantic import ValidationError

from mightnot.errors import InputError, MightnotError, PartError
from mightnot.schema.recipe import DecoderConfig, EncoderConfig, Section, Weighted

ENTRY_POINTS = "mightnot.parts"

Factory = TypeVar("Factory", bound=Callable[..., Any])


@dataclass(frozen=True)
class Part:
    config: type[Section]
    factory: Callable[..., Any]


class Registry:
    """`base` is what an outside part's config must extend, since the trainer reads its keys."""

    def __init__(self, role: str, base: type[Section], reserved: tuple[str, ...] = ()) -> None:
        self.role, self.base, self._reserved = role, base, reserved
        self._parts: dict[str, Part] = {}

    def register(self, name: str, config: type[Section] | None = None) -> Callable[[Factory], Factory]:
        """Decorates a class or function, which gets its section of the recipe as a `config`, and a context."""
        if not name.isidentifier() or name in self._reserved:
            raise PartError(f"no {self.role} can be called {name!r}; choose another name, of letters, digits and _")

        def add(factory: Factory) -> Factory:
            # A module that runs again, as in a notebook, replaces its own parts.
            if (known := self._parts.get(name)) and known.factory.__module__ != factory.__module__:
                raise PartError(f"{known.factory.__module__} already has the {self.role} {name!r}; choose another name")
            self._parts[name] = Part(config or self.base, factory)
            return factory

        return add

    def part(self, name: str) -> Part:
        if name not in self._parts:
            _load_installed()
        if name not in self._parts:
            close = difflib.get_close_matches(name, self._parts, n=1, cutoff=0.75)
            raise PartError(
                f"the {self.role} {name!r} is not registered; {f'did you mean {close[0]}? Or ' if close else ''}"
                "give its file with --code FILE (in Python, mightnot.load_code), or install its package"
            )
        return self._parts[name]

    def build(self, name: str, section: Section, context: object) -> Any:
        part = self.part(name)
        try:
            config = part.config.model_validate(section.model_dump())
        except ValidationError as error:
            fault = error.errors()[0]
            raise PartError(
                f"the {self.role} {name!r} no longer takes this model's settings "
                f"({'.'.join(map(str, fault['loc']))}: {fault['msg']}); use the code that it was trained with"
            ) from None
        return part.factory(config, context)


# A checkpoint files its optimisers and the losses of other parts under the reserved names.
objectives = Registry("objective", Weighted, reserved=("vae", "matrices", "words", "screen"))
encoders = Registry("encoder", EncoderConfig)
decoders = Registry("decoder", DecoderConfig)

_files: dict[Path, None] = {}


def load_code(file: str | Path) -> None:
    """Run a Python file of your own, so that the objectives, encoders and decoders that it registers can be used."""
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"no such file: {file}; give the Python file that registers your parts")
    # A name of its own, so that a file called random.py hides no other module.
    module = ModuleType(f"{path.stem}_{sha256(os.fsencode(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except MightnotError:
        raise
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f" at line {lines[-1]}" if lines else ""
        raise InputError(f"{file} failed{place} ({_one_line(error)}); mend it and try again") from error
    _files[path] = None


def loaded_code() -> list[Path]:
    """The files that another process must load to have the same parts."""
    return list(_files)


def _load_installed() -> None:
    """All of them, so that a name in a model's files never chooses what is imported."""
    from importlib.metadata import entry_points  # slow, and seldom needed

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except Exception as error:
            warnings.warn(f"cannot load {entry.value} ({_one_line(error)}); mend or uninstall it", stacklevel=2)


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
