"""CSV and TSV, with whatever delimiter."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from mightnot.errors import InputError
from mightnot.tables.grid import Cells, GridRow, header_index, looks_like_header, named_header, width
from mightnot.tables.records import MAX_ROW_CHARACTERS, SAMPLE_ROWS, ReadOptions

Line = tuple[int, str]
_DELIMITERS = "\t,;|"


@dataclass(frozen=True, slots=True)
class Dialect:
    """No `delimiter` means one column. `padded` files have a space after each delimiter."""

    delimiter: str | None
    padded: bool = False


def split_rows(lines: Iterable[Line], dialect: Dialect, name: str, lenient: bool = False) -> Iterator[GridRow]:
    """Each row that is not blank, with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    source = iter(lines)
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := (again.popleft() if again else next(source, None)):
            size = size + len(line[1]) if taken else len(line[1])
            taken.append(line)
            if size > MAX_ROW_CHARACTERS + 2:
                raise csv.Error
            yield line[1]

    # A line break cannot occur inside a line, so it stands for "no delimiter" in `split`.
    separator = dialect.delimiter or "\n"
    while True:
        reader = csv.reader(feed(), delimiter=dialect.delimiter or "\x1f", skipinitialspace=dialect.padded, strict=True)
        try:
            for cells in reader:
                if width(cells) or (dialect.delimiter is None and '"' in taken[0][1]):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            # Tab-separated files and lists of sentences are often written with no quoting at all.
            if not lenient and dialect.delimiter not in ("\t", None):
                raise InputError(
                    f"{name} line {number} has a quote that is stray, or not closed within the limit of "
                    f'{MAX_ROW_CHARACTERS:,} characters; close it, and write a quote inside a cell as ""'
                ) from None
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield number, line.rstrip("\r\n").split(separator)


def sniff(head: Sequence[Line], options: ReadOptions, declared: bool) -> Dialect | None:
    """The dialect that fits best. A file not `declared` to be a table needs a clear header, or gets None."""
    best, best_score = Dialect(None), (False, 0.5, 0)
    for delimiter in "\t" if options.format == "tsv" else _DELIMITERS:
        dialect = Dialect(delimiter)
        sample = _sample(head, dialect)
        if not sample:
            continue
        start = header_index(sample, options)
        body = [cells for _, cells in sample[start:]]
        if _is_padded(body):
            # Sentences have a space after each comma too, so only a header makes this a table.
            if not (options.header and looks_like_header(body[0])):
                continue
            dialect = replace(dialect, padded=True)
            sample = _sample(head, dialect)
            body = [cells for _, cells in sample[start:]]
        named = named_header(sample, options) is not None
        even = sum(len(cells) == len(body[0]) or width(cells) == width(body[0]) for cells in body) / len(body)
        clear = named and even > 0.7 and looks_like_header(body[0]) and (len(body) > 1 or not dialect.padded)
        if len(body[0]) > 1 and (declared or clear) and (named, even, len(body[0])) > best_score:
            best, best_score = dialect, (named, even, len(body[0]))
    return best if declared or best.delimiter else None


def _is_padded(body: Sequence[Cells]) -> bool:
    spaced = [[cell.startswith(" ") for cell in cells[1:] if cell] for cells in body]
    return all(spaced[0]) and sum(map(sum, spaced)) > sum(map(len, spaced)) / 2


def _sample(head: Sequence[Line], dialect: Dialect) -> list[GridRow]:
    rows = split_rows(head, dialect, "", lenient=True)
    return list(islice(rows, SAMPLE_ROWS))
