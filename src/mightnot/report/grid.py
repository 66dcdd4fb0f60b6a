"""One table: rows of figures, with the same columns for each run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from mightnot.report.published import published_statistics
from mightnot.report.runs import Run, dig

KeyPath = tuple[str, ...]
FLAG_NOTE = "† A latent's summed MI passed the label's entropy in some resample, so do not trust this gap."


@dataclass(frozen=True)
class Cell:
    """Several seeds give a `spread` and each one's figure. One seed may give an `interval` over rows."""

    text: str = ""
    spread: str = ""
    by_seed: str = ""
    interval: str = ""
    published: str = ""
    flagged: bool = False

    def __str__(self) -> str:
        return f"{self.text or '–'}{'†' * self.flagged} {self.spread}".strip()


@dataclass(frozen=True)
class Table:
    """A row is its labels, then for each of `models` one cell a column."""

    title: str
    caption: str
    headings: Sequence[str]
    models: Sequence[str]
    columns: Sequence[str]
    rows: list[tuple[Sequence[str], list[list[Cell]]]]

    @property
    def flagged(self) -> bool:
        return any(cell.flagged for _, by_run in self.rows for cells in by_run for cell in cells)

    @property
    def width(self) -> int:
        """Of the figures, in characters, roughly."""
        return sum(
            2 + max(map(len, [*column.split(), *(text for cell in cells for text in (cell.text, cell.interval))]))
            for model in range(len(self.models))
            for index, column in enumerate(self.columns)
            for cells in [[by_run[model][index] for _, by_run in self.rows]]
        )

    def stacked(self) -> "Table":
        """The same figures with a row for each column, so that a model has one column."""
        if self.columns == [""]:
            return self
        rows: list[tuple[Sequence[str], list[list[Cell]]]] = [
            ((*labels, column), [[cells[index]] for cells in by_run])
            for labels, by_run in self.rows
            for index, column in enumerate(self.columns)
            if any(cells[index].text for cells in by_run)
        ]
        return replace(self, headings=(*self.headings, "Measure"), columns=[""], rows=rows)


def cell_at(run: Run, path: KeyPath) -> Cell:
    *parents, key = path
    statistics = published_statistics(run.get("corpus", "name"))
    published = dig({"paper": run.published, "corpus": {"statistics": statistics}}, *path) or ""
    if not (values := run.each(*path)):
        return Cell(published=published)
    flagged = key != "entropy" and any(run.each(*parents, "exceeds_entropy"))
    cell = Cell(_format(key, fmean(values)), published=published, flagged=flagged)
    if len(run.seeds) == 1:
        interval = run.get(*parents, f"{key}_interval") or [None]
        return cell if None in interval else replace(cell, interval=" to ".join(_format(key, end) for end in interval))
    # A count of rows or a label's entropy is no result, and is the same for every seed.
    fixed = len(set(values)) == 1 and (key.endswith("rows") or key == "entropy")
    spread = "" if fixed or len(values) == 1 else f"± {_format(key, stdev(values))}"
    if len(values) < len(run.seeds):
        spread = f"{spread} ({len(values)} of {len(run.seeds)} seeds)".strip()
    return replace(cell, spread=spread, by_seed=", ".join(_format(key, value) for value in values))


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
    return Table(title, caption, headings, [run.heading for run in runs], headed, list(lines)) if lines else None


def record_rows(runs: Sequence[Run], section: KeyPath, depth: int) -> dict[KeyPath, KeyPath]:
    """Every path of `depth` keys under `section` in any run, in the order first met."""
    paths: list[KeyPath] = [()]
    for _ in range(depth):
        paths = [
            (*path, key) for path in paths for run in runs for record in run.each(*section, *path) for key in record
        ]
        paths = list(dict.fromkeys(paths))
    return {path: (*section, *path) for path in paths}


def _format(key: str, value: float) -> str:
    if key.endswith("rows"):
        return f"{value:,.0f}"
    if key == "median_length":
        return f"{value:g}"
    text = f"{value:.1f}" if key.endswith("perplexity") else f"{round(value, 3) + 0.0:.3f}"
    return text.replace("-", "−")
