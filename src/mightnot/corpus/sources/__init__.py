"""The public data sets. A module here that defines `SOURCE` is one; nothing else lists them."""

import pkgutil
from importlib import import_module

from mightnot.corpus.sources.source import PublicSource


def all_sources() -> list[PublicSource]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    modules = [import_module(f"{__name__}.{name}") for name in names]
    return [module.SOURCE for module in modules if hasattr(module, "SOURCE")]
