"""The report's tables as LaTeX, for a paper to take in."""

import re
from collections.abc import Sequence

from mightnot.report.grid import FLAG_NOTE, Cell, Table
from mightnot.report.runs import Run
from mightnot.report.tables import corpus_table, opening_tables, paper_tables, strict_tables

_HEADER = r"% Needs \usepackage{booktabs,graphicx} and \usepackage[T1]{fontenc}."
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # At the start of a row, the line break before it would take these as its own.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "−": "$-$",
        "≈": r"$\approx$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "²": "$^2$",
        "†": r"\dag{}",
        "–": r"\textendash{}",
        "…": r"\dots{}",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f]+")


def latex_tables(runs: Sequence[Run]) -> str:
    """One float a table. None holds text of the corpus."""
    sections: dict[str, Sequence[Table | None]] = {
        "": [*opening_tables(runs), corpus_table(runs)],
        "Paper protocol: ": paper_tables(runs),
        "Strict protocol: ": strict_tables(runs),
    }
    quick = "".join(f" {run.label} had a quick evaluation." for run in runs if run.get("settings", "quick"))
    floats = [_float(table, prefix, quick) for prefix, tables in sections.items() for table in tables if table]
    return "\n\n".join([_HEADER, *floats]) + "\n"


def _float(table: Table, prefix: str, warning: str) -> str:
    table = table.stacked()
    cells = [cell for _, by_run in table.rows for (cell,) in by_run]
    notes = {
        "The paper's values are in italics.": any(cell.published for cell in cells),
        "± is the standard deviation over training seeds.": any("±" in cell.spread for cell in cells),
        FLAG_NOTE: table.flagged,
    }
    caption = [f"{prefix}{table.title}.", table.caption, *(text for text, due in notes.items() if due)]
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{_text(' '.join(caption) + warning)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(table.headings)}{'r' * len(table.models)}}}",
            r"\toprule",
            _row([*map(_text, table.headings), *map(_text, table.models)]),
            r"\midrule",
            *(_row([*map(_text, labels), *(_cell(cell) for (cell,) in by_run)]) for labels, by_run in table.rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    )


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    return _text(str(cell)) + (rf" \textit{{({_text(cell.published)})}}" if cell.published else "")


def _text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", _BLANKS.sub(" ", text).strip().translate(_ESCAPES))
