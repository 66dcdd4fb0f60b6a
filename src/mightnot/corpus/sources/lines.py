"""Reading data files a line at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path


def filled_lines(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        with file.open(encoding="utf-8", newline="\n") as stream:
            yield from (line for line in stream if line.strip())
