"""Making standard input and output behave alike on every system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class WindowsPipe(io.TextIOWrapper):
    """Windows reports a closed pipe as EINVAL. From any other file, that stays an error."""

    def write(self, text: str) -> int:
        with _as_broken_pipe():
            return super().write(text)

    def flush(self) -> None:
        with _as_broken_pipe():
            super().flush()


@contextmanager
def _as_broken_pipe() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


def prepare_standard_streams() -> None:
    # Python sets a closed stream to None. Opened the wrong way round, a stand-in fails only when it is used.
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        piped = not sys.stdout.isatty()
        if piped and sys.platform == "win32":
            sys.stdout = WindowsPipe(sys.stdout.detach())
        # Piped results are UTF-8 with their own line endings, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8" if piped else None, errors="backslashreplace", newline="")
