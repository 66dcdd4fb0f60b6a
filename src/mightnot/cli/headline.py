"""The few figures of an evaluation that are printed; the report has the rest."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mightnot.schema.factors import CONTENT

Keys = tuple[str, ...]


def headline(results: Mapping[str, Any]) -> tuple[str, list[str], list[list[str]]]:
    """A title, a header and rows, with one column for each protocol that was run."""
    protocols = [name for name in ("paper", "strict") if name in results]
    measures: dict[str, Keys] = {}
    for factor in (factor["name"] for factor in results["factors"]):
        measures[f"{factor}: F1 from its own latent"] = ("informativeness", factor, factor, "f1")
        measures[f"{factor}: F1 from content"] = ("informativeness", CONTENT, factor, "f1")
        measures[f"{factor}: MIG"] = ("mig", factor, "signed")
        for protocol in protocols:
            for direction in results[protocol].get("flips", {}).get(factor, {}):
                measures[f"{factor}: flip success, {direction}"] = ("flips", factor, direction, "success")
    measures["self-BLEU"] = ("reconstruction", results["split"], "self_bleu")
    rows = []
    for name, keys in measures.items():
        figures = [_figure(results[protocol], keys) for protocol in protocols]
        if any(figure is not None for figure in figures):
            marks = ["†" * bool(_figure(results[protocol], (*keys[:-1], "exceeds_entropy"))) for protocol in protocols]
            cells = zip(figures, marks, strict=True)
            rows.append([name, *("-" if figure is None else f"{figure:.3f}{mark}" for figure, mark in cells)])
    title = f"{results['recipe']['name']} on {results['corpus']['name']}, {results['split']} split{_legend(rows)}"
    return title, ["Measure", *(f"{protocol} protocol" for protocol in protocols)], rows


def comparison(folder: Path) -> tuple[str, list[str], list[list[str]]]:
    """The same for every model in a folder, under the paper's protocol, with its figures in brackets."""
    from mightnot.report.runs import read_runs
    from mightnot.report.tables import overview

    table = overview(read_runs([folder]))
    assert table
    rows = [
        [
            f"{measure}, {subject}",
            *(str(cell) + (f" ({cell.published})" if cell.published else "") for (cell,) in cells),
        ]
        for (protocol, measure, subject), cells in table.rows
        if protocol == "paper"
    ]
    return f"The paper's protocol, with its figures in brackets{_legend(rows)}", ["Measure", *table.models], rows


def _legend(rows: list[list[str]]) -> str:
    return "; † marks a gap not to be trusted" if any("†" in cell for row in rows for cell in row) else ""


def _figure(section: Any, keys: Keys) -> float | None:
    for key in keys:
        # The strict protocol has two probes; the linear one is the paper protocol's counterpart.
        section = (section or {}).get("linear", section or {}).get(key)
    return section
