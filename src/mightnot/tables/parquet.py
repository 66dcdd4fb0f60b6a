"""Parquet files, which need the `parquet` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from mightnot.errors import InputError, needs_extra
from mightnot.tables.records import Fields, Parsed

with needs_extra("parquet", "Reading Parquet"):
    import pyarrow
    import pyarrow.parquet

_BATCH_ROWS = 2000


def parse_parquet(file: IO[bytes], name: str) -> Parsed:
    with _readable(name):
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)

    def rows() -> Iterator[Fields]:
        with _readable(name):
            for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from batch.to_pylist()

    return Parsed(tuple(table.schema_arrow.names), enumerate(rows(), 1), "row")


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"{name} is not a readable Parquet file; copy or export it again") from None
