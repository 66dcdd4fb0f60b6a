"""From rows of cells, of a CSV file or a sheet, to a header and named fields."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from mightnot.errors import InputError
from mightnot.tables.columns import count_words, is_text_name
from mightnot.tables.records import SAMPLE_ROWS, Fields, Parsed, ReadOptions, warn

Cells = list[Any]
GridRow = tuple[int, Cells]
_NUMERIC = re.compile(r"[\d\s.,:/+-]+")


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def width(cells: Cells) -> int:
    """The number of cells up to the last one that holds something."""
    return next((count for count in range(len(cells), 0, -1) if not is_blank(cells[count - 1])), 0)


def _is_sentence(cell: object) -> bool:
    return isinstance(cell, str) and count_words(cell) >= 3 and cell.rstrip().endswith((".", "!"))


def looks_like_header(cells: Cells) -> bool:
    filled = [str(cell).strip() for cell in cells if not is_blank(cell)]
    if not filled or _NUMERIC.fullmatch(filled[0]) or filled[0].endswith(":"):
        return False
    return not any(map(_is_sentence, filled))


def named_header(sample: Sequence[GridRow], options: ReadOptions) -> int | None:
    """The index of the row that names a text column, if what stands above it can be a title."""
    found, widest = None, 0
    for index, (number, cells) in enumerate(sample):
        if any(is_text_name(cell, options) for cell in cells):
            # Under a header of the same width, "review" is a value, unless a blank row sets the two apart.
            set_apart = found is None and (
                bool(options.columns)
                or (index > 0 and number > sample[index - 1][0] + 1 and looks_like_header(cells))
                or not any(looks_like_header(above) for _, above in sample[:index])
                or (index == 1 and _heads_prose(sample, options))
            )
            if set_apart or (width(cells) > widest and looks_like_header(cells)):
                found = index
        widest = max(widest, width(cells))
    return found


def _heads_prose(sample: Sequence[GridRow], options: ReadOptions) -> bool:
    """Whether the text starts below the second row's name, as under a header of two rows."""
    column = next(index for index, cell in enumerate(sample[1][1]) if is_text_name(cell, options))
    wordy = [column < len(cells) and count_words(str(cells[column])) >= 3 for _, cells in sample]
    return not wordy[0] and sum(wordy) > (len(sample) - 2) / 2


def header_index(sample: Sequence[GridRow], options: ReadOptions) -> int:
    """The row that names a text column, or else the first that is as wide as most."""
    if not options.header:
        return 0
    if (named := named_header(sample, options)) is not None:
        return named
    counts = Counter(width(cells) for _, cells in sample)
    usual = max(counts, key=lambda size: (counts[size], size))
    return next(index for index, (_, cells) in enumerate(sample) if width(cells) >= min(usual, 2 + usual // 2))


def parse_grid(rows: Iterator[GridRow], options: ReadOptions, name: str, unit: str) -> Parsed:
    """`rows` holds no blank rows."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return Parsed((), iter(()), unit)
    start = header_index(sample, options)
    number, header = sample[start]
    if options.header:
        if named_header(sample, options) is None:
            _refuse_text_as_header(header, options, f"{name} {unit} {number}")
        if start:
            warn(f"{name}: the header is {unit} {number}; skipped {start} title {unit}(s) above it")
        sample = sample[start + 1 :]
    else:
        header = [None] * max(len(cells) for _, cells in sample)
    names = _column_names(header, sample, name)
    return Parsed(tuple(names.values()), _fields(chain(sample, rows), names, name, unit), unit)


def _refuse_text_as_header(header: Cells, options: ReadOptions, place: str) -> None:
    """Taking a first row of text for the header would lose it."""
    wordy = any(count_words(str(cell)) >= 3 for cell in header)
    if not options.columns and (any(map(_is_sentence, header)) or (wordy and width(header) <= 2)):
        listed = ", ".join(repr(str(cell)[:40]) for cell in header[:8] if not is_blank(cell))
        raise InputError(
            f"{place} ({listed}) may be text, not a header; add --no-header, or name a column with --column"
        )


def _column_names(header: Cells, sample: Sequence[GridRow], name: str) -> dict[int, str]:
    """Each column's distinct name by position, leaving out the empty margins of a sheet."""
    used = {index for _, cells in sample for index, cell in enumerate(cells) if not is_blank(cell)}
    given = ["" if is_blank(cell) else str(cell).strip() for cell in header]
    names: dict[int, str] = {}
    taken: set[str] = set()
    for index, title in enumerate(given):
        if not title and index not in used:
            continue
        distinct = title or f"column_{index + 1}"
        while distinct in taken or (distinct != title and distinct in given):
            distinct += f"_{index + 1}"
        if title and distinct != title:
            warn(f"{name} has two columns named {title!r}; calling the second {distinct!r}")
        names[index] = distinct
        taken.add(distinct)
    return names


def _fields(rows: Iterator[GridRow], names: dict[int, str], name: str, unit: str) -> Iterator[tuple[int, Fields]]:
    needed = max(names, default=-1) + 1
    warned = False
    for number, cells in rows:
        if any(index not in names and not is_blank(cell) for index, cell in enumerate(cells)):
            cure = "put quotes around a text that holds the delimiter, or " if unit == "line" else ""
            raise InputError(
                f"{name} {unit} {number} has a cell outside the header's {len(names)} column(s); "
                f"{cure}give that column a name"
            )
        if len(cells) < needed:
            # Some programs leave out trailing empty cells, but so does a line break without quotes.
            if unit == "line" and not warned:
                warn(f"{name} line {number} has {len(cells)} of {needed} cells; taking the rest as empty")
                warned = True
            cells = cells + [""] * (needed - len(cells))
        yield number, {column: cells[index] for index, column in names.items()}
