"""The command line. Commands import what they need when they run, so that --help answers at once."""

import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from mightnot.cli.standard_streams import prepare_standard_streams
from mightnot.errors import MightnotError

__all__ = ["main"]

BAD_INPUT, INTERRUPTED, TERMINATED = 2, 130, 143


def main() -> NoReturn:
    # Imports and results make many objects and hardly any cycles, so the usual 700 spends a tenth of a run in vain.
    gc.set_threshold(50_000)
    prepare_standard_streams()
    # An exception, unlike the default action, lets half-written files be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Python would flush again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # or Python searches every object for cycles as it exits
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(arguments: Sequence[str]) -> int:
    from typer import TyperException

    from mightnot.cli.app import app
    from mightnot.cli.messages import say

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            status = app(list(arguments) or ["--help"], prog_name="mightnot", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:
        return 0
    except MightnotError as error:
        message = str(error)
    except OSError as error:
        message = _explain(error)
    except TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "mightnot")
        message = f"{' '.join(error.format_message().split()).rstrip('.?')}; see {command} --help"
    say(f"error: {message}")
    return BAD_INPUT


def _explain(error: OSError) -> str:
    cure = "check the path and try again"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cure = "free some space or write elsewhere, then run the command again"
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        cure = "change its permissions, close any program that holds it, or choose another path"
    elif error.errno in (errno.EEXIST, errno.ENOTDIR):
        cure = "a file stands where a folder is needed, so choose another path"
    elif error.errno == errno.EBADF:
        cure = "standard input or output is closed, so name files with --input and --output"
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}; {cure}"
