"""CSV and TSV, with whatever delimiter."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mightnot.errors import InputError
from mightnot.tables.header import GridRow, header_index, is_clause, looks_like_header, named_header, shape, width
from mightnot.tables.records import MAX_ROW_CHARACTERS, SAMPLE_ROWS, Line, ReadOptions, warn

ONE_COLUMN = "\x1f"
_SENTENCE_CASE = re.compile("[A-Z][a-z ]+[,;] [a-z]")


class Dialect(NamedTuple):
    """`padded` files have a space after each delimiter."""

    delimiter: str
    padded: bool = False


def split_rows(lines: Iterable[Line], dialect: Dialect, name: str | None = None) -> Iterator[GridRow]:
    """Each row that is not blank, with the number of its first line. A trial has no `name`, and never fails."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    source, delimiter = iter(lines), dialect.delimiter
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

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=dialect.padded, strict=True):
                if name and len(taken) > 1 and all(0 < line.count(delimiter) == len(cells) - 1 for _, line in taken):
                    _doubt_joined_rows(taken, delimiter, name)
                if width(cells) or (delimiter == ONE_COLUMN and '"' in taken[0][1]):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            # Tab-separated files and lists of sentences are often written with no quoting at all.
            if name and delimiter not in ("\t", ONE_COLUMN):
                raise InputError(
                    f"{name} line {number} has a quote that is stray, or not closed within the limit of "
                    f'{MAX_ROW_CHARACTERS:,} characters; close it, and write a quote inside a cell as ""'
                ) from None
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield number, line.rstrip("\r\n").split(delimiter)


def _doubt_joined_rows(lines: list[Line], delimiter: str, name: str) -> None:
    """Each line of a quoted cell would be a whole row. Texts seldom hold tabs, but often commas."""
    doubt = f"{name} line {lines[0][0]} has a quote that joins {len(lines)} lines, which look like rows, into one"
    if delimiter == "\t":
        raise InputError(f"{doubt}; remove the quote if it is stray, or else the tabs inside it")
    if len({shape(line.partition(delimiter)[0]) for _, line in lines}) == 1:
        warn(f"{doubt}; remove the quote if it is stray")


def sniff(head: Sequence[Line], delimiters: str, options: ReadOptions, declared: bool) -> Dialect:
    """The dialect that fits best. A file not `declared` to be a table needs a clear header."""
    scores = {Dialect(ONE_COLUMN): (False, 0.5, 0)}
    for dialect in map(Dialect, delimiters):
        if not (sample := list(islice(split_rows(head, dialect), SAMPLE_ROWS))):
            continue
        start, named = header_index(sample, options), named_header(sample, options) is not None
        body = [cells for _, cells in sample[start:]]
        spaced = [[cell.startswith(" ") for cell in cells[1:] if cell] for cells in body]
        if all(spaced[0]) and sum(map(sum, spaced)) > sum(map(len, spaced)) / 2:
            # Sentences have a space after each comma too, so only a header makes this a table.
            first = dialect.delimiter.join(body[0])
            is_prose = len(body) == 1 or is_clause(first) or _SENTENCE_CASE.match(first)
            if not (options.header and looks_like_header(body[0])) or (is_prose and (start or not declared)):
                continue
            dialect = Dialect(dialect.delimiter, padded=True)
            body = [cells for _, cells in islice(split_rows(head, dialect), start, SAMPLE_ROWS)]
        even = sum(len(cells) == len(body[0]) or width(cells) == width(body[0]) for cells in body) / len(body)
        if len(body[0]) > 1 and (declared or (named and even > 0.7 and looks_like_header(body[0]))):
            scores[dialect] = (named, even, len(body[0]))
    return max(scores, key=scores.__getitem__)
