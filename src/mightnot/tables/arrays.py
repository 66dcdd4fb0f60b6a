"""Writing an .npz file from batches, without holding them all."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mightnot.files import output_path


def write_npz(batches: Iterable[Mapping[str, NDArray[Any]]], path: Path) -> int:
    """Join each name's arrays along the first axis, and return the number of rows."""
    with output_path(path) as scratch, ExitStack() as stack:
        spools: dict[str, IO[bytes]] = {}
        headers: dict[str, dict[str, Any]] = {}
        rows = 0
        for batch in batches:
            rows += len(next(iter(batch.values())))
            for name, array in batch.items():
                if name not in spools:
                    spools[name] = stack.enter_context(tempfile.TemporaryFile())
                spools[name].write(array.tobytes())
                shape = (rows, *array.shape[1:])
                headers[name] = {"descr": array.dtype.str, "fortran_order": False, "shape": shape}
        with zipfile.ZipFile(scratch, "w") as archive:
            for name, spool in spools.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, headers[name])
                    spool.seek(0)
                    shutil.copyfileobj(spool, member)
    return rows
