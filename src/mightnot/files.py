"""Atomic writes and versioned JSON."""

import errno
import hashlib
import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mightnot.errors import FormatError, InputError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def resolved(path: Path) -> Path:
    """`path.resolve()`, which before Python 3.13 reports a loop of links as a RuntimeError."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


@contextmanager
def output_path(path: Path) -> Iterator[Path]:
    """Where to write so that a file that the user named ends up whole or untouched."""
    target = resolved(path)
    mode = path.stat().st_mode if path.exists() else None
    if mode is not None and stat.S_ISDIR(mode):
        raise InputError(f"{path} is a folder; name a file to write")
    # Renaming would replace it all the same, since that takes only the folder's permission.
    if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    try:
        if mode is not None and not stat.S_ISREG(mode):
            yield path  # Renaming over a pipe or /dev/null would destroy it.
            return
        with atomic_path(target) as scratch:
            scratch.touch()
            if mode is not None:
                scratch.chmod(mode | 0o600)
            yield scratch
    except OSError as error:
        if error.errno and (error.filename is None or target.name in str(error.filename)):
            error.filename = str(path)
        raise


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_versioned_json(path: Path, content: Mapping[str, Any], version: int) -> None:
    record = {"format_version": version, **content}
    write_text(path, json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_versioned_json(path: Path, newest: int) -> dict[str, Any]:
    """Read a file of `write_versioned_json`, refusing a format newer than `newest`."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise FormatError(f"{path} is missing; check the path, or make the file again") from None
    return parse_versioned_json(content, path, newest)


def parse_versioned_json(content: str | bytes, origin: Path, newest: int) -> dict[str, Any]:
    try:
        record = json.loads(content)
    except ValueError:
        raise damaged(origin, "it is not valid JSON") from None
    version = record.get("format_version") if isinstance(record, dict) else None
    if not isinstance(version, int):
        raise damaged(origin, "it has no format_version")
    if version > newest:
        raise FormatError(
            f"{origin} has format version {version}, and this mightnot reads up to {newest}; upgrade mightnot"
        )
    return record


def damaged(path: Path, why: str) -> FormatError:
    return FormatError(f"{path} is damaged ({why}); restore it from a copy, or make it again")


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
