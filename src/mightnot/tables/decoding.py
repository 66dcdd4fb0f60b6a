"""From a file's bytes to its lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any

from mightnot.errors import InputError
from mightnot.tables.records import MAX_ROW_CHARACTERS, Line, too_long, warn

_BLOCK_BYTES = 1 << 15
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_TO_FIRST_ACCENTED_LINE = re.compile(rb"[\x00-\x7f]*[^\r\n]*.?", re.DOTALL)


def read_blocks(source: IO[bytes], name: str) -> Iterator[bytes]:
    """The content, without any gzip layer."""
    # A pipe cannot seek back to the bytes that tell.
    mark = io.BytesIO(source.read(2))
    stream: Any = SimpleNamespace(read=lambda size: (start := mark.read(size)) + source.read(size - len(start)))
    if mark.getvalue() == b"\x1f\x8b":
        stream = gzip.GzipFile(fileobj=stream, mode="rb")
    try:
        yield from iter(lambda: stream.read(_BLOCK_BYTES), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a damaged or cut gzip file; copy or compress it again") from None


def decode(blocks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Lines with their endings. One past the row limit comes in pieces, so that memory stays bounded."""
    decoder, pending, count = _decoder(encoding or "ascii"), "", 0
    try:
        for block in blocks:
            # The first accent may come late, and until then there is nothing to tell encodings apart by.
            if not encoding and (not block.isascii() or 0 in block):
                block += next(blocks, b"")
                decoder = _decoder(encoding := _encoding_of(block, name))
            *lines, pending = io.StringIO(pending + decoder.decode(block), newline="").readlines() or [""]
            yield from (line.lstrip("\ufeff") for line in lines)
            count += len(lines)
            if len(pending) > MAX_ROW_CHARACTERS + 3:
                yield pending.lstrip("\ufeff")
                pending = ""
        yield (pending + decoder.decode(b"", final=True)).lstrip("\ufeff")
    except UnicodeError as error:
        count += pending.count("\n") + getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
        cure = "save the whole file as UTF-8, or name its encoding with --encoding"
        raise InputError(f"{name} line {count + 1} is not valid {encoding}; {cure}") from None


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Unlike the next line, this refuses codecs such as "hex".
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise InputError(f"{encoding!r} is not an encoding; use a name such as utf-8 or cp1252") from None


def _encoding_of(block: bytes, name: str) -> str:
    import chardet

    # One line decides, so that a stray byte in UTF-8 is an error and does not garble all the rest.
    # In capitals, "BMI" and "MZ twins" would pass for the signatures of binary formats.
    sample = _TO_FIRST_ACCENTED_LINE.findall(block)[0] if 0 not in block else block
    found = chardet.detect(sample.lower(), include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise InputError(f"{name} is not a text file; save it as plain text, CSV, JSON or xlsx, or give --encoding")
    if found == "cp1252":
        warn(f"{name} is not UTF-8; reading it as Windows-1252 (see --encoding)")
    return found


def numbered(lines: Iterator[str], name: str) -> Iterator[Line]:
    """Number the lines, refusing one past the row limit."""
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ROW_CHARACTERS and len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
            raise too_long(f"{name} line {number}")
        # DOS programs end a file with Ctrl-Z.
        if line not in ("", "\x1a"):
            yield number, line
