"""From a file's bytes to its lines: gzip, byte-order marks and legacy encodings."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import IO, Any

from mightnot.errors import InputError
from mightnot.tables.records import MAX_ROW_CHARACTERS, too_long, warn

_HEAD_BYTES = 4096
# UTF-32 comes first because its mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
# As in browsers, the five bytes that Windows-1252 leaves undefined keep their Latin-1 meaning.
_WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 160)}


class _Replay(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes] | gzip.GzipFile, name: str) -> None:
        self._head, self._rest, self._name = head, rest, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._head[: len(buffer)] or _read(self._rest, len(buffer), self._name)
        self._head = self._head[len(buffer) :]
        buffer[: len(block)] = block
        return len(block)


def _read(stream: IO[bytes] | gzip.GzipFile, size: int, name: str) -> bytes:
    try:
        return stream.read(size)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a damaged or cut gzip file; copy or compress it again") from None


def unpack(stream: IO[bytes], name: str) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and a stream of all of it, both without any gzip layer."""
    head = stream.read(_HEAD_BYTES)
    whole = io.BufferedReader(_Replay(head, stream, name))
    if not head.startswith(b"\x1f\x8b"):
        return head, whole
    inner = gzip.GzipFile(fileobj=whole)
    head = _read(inner, _HEAD_BYTES, name)
    return head, io.BufferedReader(_Replay(head, inner, name))


def decode(stream: IO[bytes], head: bytes, name: str, encoding: str | None) -> Iterator[str]:
    """Lines with their endings. One past the row limit comes in pieces, so that memory stays bounded."""
    encoding = encoding or _wide_encoding(head, name)
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8", None if encoding else "surrogateescape", "")
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding; use a name such as utf-8 or cp1252") from None
    number, warned = 0, False
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 3), ""), 1):
            # Line by line, because the first such byte may come late, and joined files mix encodings.
            if not line.isascii() and _UNDECODED.search(line):
                line = line.encode("utf-8", "surrogateescape").decode("latin-1").translate(_WINDOWS_1252)
                if not warned:
                    warn(f"{name} line {number} is not UTF-8; reading it as Windows-1252 (see --encoding)")
                    warned = True
            yield line.lstrip("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{name} is not valid {encoding} after line {number}; name its encoding with --encoding"
        ) from None


def _wide_encoding(head: bytes, name: str) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(re.findall(rb"[\x00-\x06\x0e-\x19]", head)) > max(8, len(head) / 50):
        raise InputError(f"{name} is not a text file; save it as plain text, CSV, JSON or xlsx")
    return None


def numbered(lines: Iterator[str], name: str) -> Iterator[tuple[int, str]]:
    """Number the lines, refusing one past the row limit."""
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ROW_CHARACTERS and len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
            raise too_long(f"{name} line {number}")
        # DOS programs end a file with Ctrl-Z.
        if line != "\x1a":
            yield number, line
