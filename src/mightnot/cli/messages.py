"""Everything that goes to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from mightnot.tables.escaping import printable

_CLEAR_LINE = "\r\x1b[K"
# A terminal redraws one line; a log gets a new line each time.
TERMINAL_SECONDS, LOG_SECONDS = 1.0, 10.0


def say(message: str) -> None:
    print((_CLEAR_LINE if sys.stderr.isatty() else "") + printable(message), file=sys.stderr, flush=True)


class RowCounter:
    """Reports how far a job has come, once it has proved to be a long one."""

    def __init__(self) -> None:
        self._rows = 0
        self._started = self._shown = monotonic()
        self._in_place = sys.stderr.isatty()
        self._line = ""

    @contextmanager
    def working_on(self, rows: int) -> Iterator[None]:
        """In a terminal the line shows only inside the block, so that results never land on it."""
        if self._line:
            print(_CLEAR_LINE + self._line, end="", file=sys.stderr, flush=True)
        try:
            yield
        finally:
            if self._line:
                print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
        self._rows += rows
        now = monotonic()
        if now - self._shown > (TERMINAL_SECONDS if self._in_place else LOG_SECONDS):
            self._shown = now
            line = f"{self._rows:,} rows done, {self._rows / (now - self._started):,.0f} a second"
            if self._in_place:
                self._line = line
            else:
                say(line)
