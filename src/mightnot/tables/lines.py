"""Plain text, a line or a paragraph to a row."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from mightnot.tables.records import MAX_ROW_CHARACTERS, Fields, Line, too_long, warn


def line_rows(lines: Iterator[Line]) -> Iterator[tuple[int, Fields]]:
    return ((number, {"text": line.rstrip("\r\n")}) for number, line in lines if line.strip())


def paragraph_rows(lines: Iterator[Line], name: str) -> Iterator[tuple[int, Fields]]:
    for paragraph in (group for blank, group in groupby(lines, lambda line: line[1].isspace()) if not blank):
        number, first = next(paragraph)
        parts, size = [first.strip()], len(first)
        for _, line in paragraph:
            parts.append(line.strip())
            if (size := size + len(line)) > MAX_ROW_CHARACTERS:
                raise too_long(f"{name} line {number}")
        yield number, {"text": " ".join(parts)}


def warn_if_wrapped(head: Sequence[str], name: str) -> None:
    lines = [line.strip() for line in head]
    cuts = sum(len(a) >= 30 and a[-1] not in ".!?" and b[:1].islower() for a, b in pairwise(lines))
    # Rows in lower case and without full stops, such as chat messages, tell nothing.
    if cuts > len(lines) / 5 and any(line[:1].isupper() for line in lines) and any("." in line for line in lines):
        warn(f"the lines of {name} look wrapped, yet each is read on its own; add --input-format paragraphs")
