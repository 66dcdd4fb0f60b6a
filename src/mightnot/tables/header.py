"""Which row of a CSV file or a sheet is the header."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from mightnot.tables.columns import count_words, fold, is_text_name
from mightnot.tables.records import ReadOptions

Cells = list[Any]
GridRow = tuple[int, Cells]
_NUMBER = re.compile(r"[+-]?\d[\d\s.,:/+-]*")
_YEAR = re.compile(r"(19|20)\d\d")  # A column may be named so.
_CLAUSE = re.compile(r"\b(i|it|is|was|are|not|no)\s|n['’]t\b", re.IGNORECASE)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def width(cells: Cells) -> int:
    """The number of cells up to the last one that holds something."""
    return next((count for count in range(len(cells), 0, -1) if not is_blank(cells[count - 1])), 0)


def shape(cell: object) -> str:
    """What "A1" and "A20" have in common."""
    return _NUMBER.sub("9", str(cell).strip()[:40])


def is_wordy(cell: object) -> bool:
    return isinstance(cell, str) and count_words(cell) >= 3


def is_clause(cell: Any) -> bool:
    return is_wordy(cell) and "?" not in cell and bool(_CLAUSE.search(cell))


def is_sentence(cell: Any) -> bool:
    return is_wordy(cell) and cell.rstrip().endswith((".", "!"))


def looks_like_header(cells: Cells) -> bool:
    first = next((str(cell).strip() for cell in cells if not is_blank(cell)), ":")
    return shape(first) != "9" and not first.endswith(":") and not any(map(is_sentence, cells))


def looks_like_data(cells: Cells, below: Sequence[GridRow], options: ReadOptions) -> bool:
    """Whether a row is like the rows below it, so that taking it for their header would lose it."""
    if names := [fold(cell) for cell in cells if is_text_name(cell, options)]:
        return "text" not in names and any(is_sentence(cell) and is_clause(cell) for cell in cells)
    if any(map(is_sentence, cells)) or (width(cells) <= 2 and any(map(is_wordy, cells))):
        return True
    columns = [(cell, [shape(row[at]) for _, row in below if at < len(row)]) for at, cell in enumerate(cells)]
    columns = [(cell, shapes) for cell, shapes in columns if shapes and not _YEAR.fullmatch(str(cell))]
    numeric = [shape(cell) in shapes for cell, shapes in columns if all("9" in one for one in shapes)]
    if numeric:
        # pandas numbers the columns that have no names.
        return all(numeric) and [str(cell) for cell in cells if cell != ""][:2] not in (["0"], ["0", "1"])
    return any(is_clause(cell) or (count_words(str(cell)) > 4 and "?" not in cell) for cell in cells)


def named_header(sample: Sequence[GridRow], options: ReadOptions) -> int | None:
    """The index of the row that names a text column, if what stands above it can be a title."""
    found, widest = None, 0
    for index, (_, cells) in enumerate(sample):
        if named := [at for at, cell in enumerate(cells) if is_text_name(cell, options)]:
            is_first = found is None and (not index or options.columns or _heads_its_column(sample, index, named))
            if is_first or (width(cells) > widest and looks_like_header(cells)):
                found = index
        widest = max(widest, width(cells))
    return found


def _heads_its_column(sample: Sequence[GridRow], index: int, named: list[int]) -> bool:
    """Under a row of the same width, "review" may as well be a value."""
    wordy = [{at for at, cell in enumerate(cells) if is_wordy(cell)} for _, cells in sample]
    (last_number, last), (number, cells) = sample[index - 1 : index + 1]
    after_gap = number > last_number + 1 + sum(str(cell).count("\n") for cell in last)
    apart = after_gap or not any(looks_like_header(above) for _, above in sample[:index])
    if apart and any(fold(cells[at]) == "text" for at in named):
        return not any(map(is_sentence, cells))
    texts_start = set().union(*wordy[index + 1 :]).difference(*wordy[apart:index])
    only_short_texts = apart and index + 1 < len(sample) and not any(wordy[1:])
    return only_short_texts or ((apart or index == 1) and not texts_start.isdisjoint(named))


def header_index(sample: Sequence[GridRow], options: ReadOptions) -> int:
    """The row that names a text column, or else the first that is as wide as most."""
    if not options.header:
        return 0
    if (named := named_header(sample, options)) is not None:
        return named
    counts = Counter(width(cells) for _, cells in sample)
    usual = max(counts, key=lambda size: (counts[size], size))
    return next(index for index, (_, cells) in enumerate(sample) if width(cells) >= min(usual, 2 + usual // 2))
