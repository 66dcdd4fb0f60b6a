"""Making a corpus folder from public data or from users' own files."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from mightnot.errors import InputError, needs_extra
from mightnot.preparation.own import prepare_own
from mightnot.preparation.own.labellers import MODEL, Progress
from mightnot.preparation.public import CORPORA, prepare_public
from mightnot.tables.records import InputFormat, ReadOptions

__all__ = ["prepare"]

Paths = str | Path | Iterable[str | Path]


def prepare(
    name: Paths,
    out: str | Path,
    *,
    seed: int = 0,
    overwrite: bool = False,
    unlabelled: Paths = (),
    factors: str | Iterable[str] | Mapping[str, str] = (),
    labeller: str | Path = MODEL,
    device: str | None = None,
    column: str | None = None,
    input_format: InputFormat | None = None,
    encoding: str | None = None,
    header: bool = True,
    sheet: str | None = None,
    progress: Progress = lambda _: nullcontext(),
) -> dict[str, Any]:
    """Write a corpus to `out` and return corpus.json's content. The same call again changes nothing.

    `name` is a public corpus, or your labelled files and folders. `factors` names more label columns, or maps
    factors' names to columns. `labeller` fills in missing labels: "model", "naive-bayes", "none" or a model folder.
    `device` is where that model runs. `progress(rows)` is entered around the labelling of each chunk of rows.
    """
    labelled, extra = _listed(name), _listed(unlabelled)
    if not isinstance(factors, Mapping):
        factors = {factor: factor for factor in ([factors] if isinstance(factors, str) else factors)}
    options = ReadOptions((column,) if column else (), 1, input_format, encoding, header, sheet)
    if public := [item for item in labelled if item in CORPORA]:
        if len(labelled) > 1 or extra or factors or labeller != MODEL or device or options != ReadOptions():
            raise InputError(
                f"{public[0]} is a public corpus, which takes no other files or options for files; "
                f"leave them out, or write ./{public[0]} for a path of that name"
            )
        with needs_extra("train", f"preparing {public[0]}"):
            return prepare_public(str(public[0]), out, seed=seed, overwrite=overwrite)

    return prepare_own(labelled, extra, Path(out), options, factors, labeller, device, seed, overwrite, progress)


def _listed(paths: Paths) -> list[str | Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable) else list(paths)
    if hasattr(paths, "columns") or not all(isinstance(path, str | os.PathLike) for path in listed):
        raise InputError(f"prepare reads files, not a {type(paths).__name__} of rows; save them and give the path")
    return listed
