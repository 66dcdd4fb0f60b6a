"""One table: rows of figures, with the same columns for each run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mightnot.report.runs import Run, dig

KeyPath = tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    text: str = ""
    interval: str = ""
    published: str = ""
    flagged: bool = False


@dataclass(frozen=True)
class Table:
    """A row is its labels, then for each run one cell a column."""

    title: str
    caption: str
    headings: Sequence[str]
    columns: Sequence[str]
    rows: list[tuple[Sequence[str], list[list[Cell]]]]


def cell_at(run: Run, path: KeyPath) -> Cell:
    *parents, key = path
    value = run.get(*path)
    interval = run.get(*parents, f"{key}_interval")
    return Cell(
        text="" if value is None else _format(key, value),
        interval=" to ".join(_format(key, end) for end in interval) if interval and None not in interval else "",
        published=dig({"paper": run.published}, *path) or "",
        flagged=value is not None and bool(run.get(*parents, "exceeds_entropy")) and key != "entropy",
    )


def table_of(
    runs: Sequence[Run],
    title: str,
    caption: str,
    headings: Sequence[str],
    rows: Mapping[KeyPath, KeyPath],
    columns: Mapping[str, str],
) -> Table | None:
    """`rows` maps labels to a path in the results, and `columns` a heading to the dotted rest of it.

    Rows and columns for which no run has a figure are left out.
    """
    cells = {
        (labels, heading): [cell_at(run, (*path, *filter(None, rest.split(".")))) for run in runs]
        for labels, path in rows.items()
        for heading, rest in columns.items()
    }
    filled = {place for place, found in cells.items() if any(cell.text for cell in found)}
    headed = [heading for heading in columns if any((labels, heading) in filled for labels in rows)]
    lines = [
        (labels, [[cells[labels, heading][index] for heading in headed] for index in range(len(runs))])
        for labels in rows
        if any((labels, heading) in filled for heading in headed)
    ]
    return Table(title, caption, headings, headed, list(lines)) if lines else None


def record_rows(runs: Sequence[Run], section: KeyPath, depth: int) -> dict[KeyPath, KeyPath]:
    """Every path of `depth` keys under `section` in any run, in the order first met."""
    paths: list[KeyPath] = [()]
    for _ in range(depth):
        paths = [(*path, key) for path in paths for run in runs for key in run.get(*section, *path) or {}]
        paths = list(dict.fromkeys(paths))
    return {path: (*section, *path) for path in paths}


def _format(key: str, value: float) -> str:
    if key.endswith("rows"):
        return f"{value:,}"
    text = f"{value:.1f}" if key.endswith("perplexity") else f"{round(value, 3) + 0.0:.3f}"
    return text.replace("-", "−")
