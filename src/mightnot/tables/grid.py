"""From rows of cells, of a CSV file or a sheet, to named fields."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from mightnot.errors import InputError
from mightnot.tables.columns import listed
from mightnot.tables.header import Cells, GridRow, header_index, is_blank, is_wordy, looks_like_data, width
from mightnot.tables.records import SAMPLE_ROWS, Fields, Parsed, ReadOptions, warn


def parse_grid(rows: Iterator[GridRow], options: ReadOptions, name: str, unit: str) -> Parsed:
    """`rows` holds no blank rows."""
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        return Parsed((), iter(()), unit)
    start = header_index(sample, options)
    if options.header and not options.columns and looks_like_data(sample[start][1], sample[start + 1 :], options):
        place = f"{name} {unit} {sample[start][0]} ({listed(sample[start][1])})"
        cure = "quote any text that holds the delimiter, or add a header" if start else "add --no-header"
        raise InputError(f"{place} may be data, not a header; {cure}, or name a column with --column")
    if start:
        warn(f"{name}: the header is {unit} {sample[start][0]}; skipped {start} title {unit}(s) above it")
    header = sample[start][1] if options.header else [None] * max(len(cells) for _, cells in sample)
    body = sample[start + options.header :]
    names, usual = _column_names(header, body, name), min((len(cells) for _, cells in body), default=0)
    needed, titled = max(names, default=-1) + 1, width(header)

    def fields() -> Iterator[tuple[int, Fields]]:
        warned, last = False, sample[start][0]
        for number, cells in chain(body, rows):
            suspects = cells if len(cells) > len(header) else cells[titled - 1 :]
            split = unit == "line" and titled and _has_split_text(suspects, len(cells) > max(len(header), usual))
            if split or any(index not in names and not is_blank(cell) for index, cell in enumerate(cells)):
                cure = "put quotes around a text that holds the delimiter, or " if unit == "line" else ""
                raise InputError(
                    f"{name} {unit} {number} has a cell outside the header's {len(names)} column(s); "
                    f"{cure}give that column a name"
                )
            # Some programs leave out trailing empty cells, but so does a line break without quotes.
            if len(cells) < needed and unit == "line" and not warned:
                warn(f"{name} line {number} has {len(cells)} of {needed} cells; taking the rest as empty")
                warned = True
            if unit == "row" and len(names) == 1:  # Here a blank row is an empty cell.
                yield from ((blank, dict.fromkeys(names.values(), "")) for blank in range(last + 1, number))
            yield number, {column: cells[index] if index < len(cells) else "" for index, column in names.items()}
            last = number

    return Parsed(tuple(names.values()), fields(), unit, "the title above its header" if start else "")


def _has_split_text(cells: Cells, uneven: bool) -> bool:
    """Whether a text's own comma has pushed cells to the right, though only empty ones left the table."""
    return any(right[0] == " " or (uneven and is_wordy(left)) for left, right in pairwise(cells) if right.strip())


def _column_names(header: Cells, body: Sequence[GridRow], name: str) -> dict[int, str]:
    """Each column's distinct name by position, leaving out the empty margins of a sheet."""
    used = {index for _, cells in body for index, cell in enumerate(cells) if not is_blank(cell)}
    given = ["" if is_blank(cell) else str(cell).strip() for cell in header]
    titles = set(given)
    places: dict[str, int] = {}
    for index, title in enumerate(given):
        if title or index in used:
            distinct = title or f"column_{index + 1}"
            while distinct in places or (distinct != title and distinct in titles):
                distinct += f"_{index + 1}"
            if title and distinct != title:
                warn(f"{name} has two columns named {title!r}; calling the second {distinct!r}")
            places[distinct] = index
    return {index: distinct for distinct, index in places.items()}
