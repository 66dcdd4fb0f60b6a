"""Results for people. Texts come last on each line, so that rows print as they come and none is cut."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from typer import style

from mightnot.cli.messages import say
from mightnot.tables.escaping import printable
from mightnot.tables.records import Fields, Record

if TYPE_CHECKING:
    from mightnot.schema.factors import Factor

Results = Iterable[tuple[Record, Fields]]
_COLOURS = ("red", "yellow", "cyan", "magenta", "green")


def _line(stream: TextIO, cells: Sequence[str], widths: Sequence[int]) -> None:
    padded = [cell.ljust(width) for cell, width in zip(cells[:-1], widths, strict=True)]
    stream.write("  ".join([*padded, cells[-1]]).rstrip(" ") + "\n")


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else printable(str(value))


def analysis_table(factors: Sequence["Factor"], results: Results, stream: TextIO) -> None:
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    colours = {factor.name: _COLOURS[index % len(_COLOURS)] for index, factor in enumerate(factors)}
    widths = [max(len(factor.field), *(len(_shown(known)) + 5 for known in factor.classes)) for factor in factors]
    for index, (_, result) in enumerate(results):
        if not index:
            _line(stream, [*(factor.field for factor in factors), "text"], widths)
        text, cues = result["text"], result["cues"] or ()
        if coloured:
            text = highlighted(text, cues, colours)
        else:
            text = printable(text + (f"  [{', '.join(cue['text'] for cue in cues)}]" if cues else ""))
        _line(stream, [*(_verdict(factor, result) for factor in factors), text], widths)


def _verdict(factor: "Factor", result: Fields) -> str:
    probability = result[factor.name]
    label = _shown(result[factor.field])
    return f"{label:<3} {probability:.2f}" if isinstance(probability, float) else label


def highlighted(text: str, cues: Iterable[Fields], colours: dict[str, str]) -> str:
    parts, done = [], 0
    for cue in sorted(cues, key=lambda cue: cue["start"]):
        start = max(cue["start"], done)  # One word can be a cue of two factors.
        if start < cue["end"]:
            marked = style(printable(text[start : cue["end"]]), fg=colours[cue["factor"]], bold=True)
            parts += [printable(text[done:start]), marked]
            done = cue["end"]
    return "".join([*parts, printable(text[done:])])


def _alternatives(result: Fields) -> list[str]:
    return [text for text in result.get("alternatives") or () if text != result["rewrite"]]


def rewrite_text(results: Results, stream: TextIO) -> None:
    for record, result in results:
        if result["status"] == "refused":
            stream.flush()
            say(f"{record.place} is left as it is: {result['reason']}")
        for text in (result["rewrite"], *_alternatives(result)):
            stream.write(printable(text, keep_layout=True) + "\n")


def rewrite_table(results: Results, stream: TextIO) -> None:
    widths = [len("unchanged")]
    for index, (_, result) in enumerate(results):
        if not index:
            _line(stream, ["status", "rewrite"], widths)
        reason = f"  [{result['reason']}]" if result["reason"] else ""
        _line(stream, [_shown(result["status"]), printable(result["rewrite"] + reason)], widths)
        for text in _alternatives(result):
            _line(stream, ["or", printable(text)], widths)


def comparison_table(results: Results, stream: TextIO) -> None:
    for index, (_, result) in enumerate(results):
        measures = [name for name in result if name not in ("left", "right")]
        widths = [len(name) for name in measures]
        if not index:
            _line(stream, [*measures, "texts"], widths)
        texts = printable(f"{result['left']}  |  {result['right']}")
        _line(stream, [*(_shown(result[name]) for name in measures), texts], widths)


def output_text(results: Results, stream: TextIO) -> None:
    for _, result in results:
        stream.write(printable(result["output"]) + "\n")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for name in header:
        table.add_column(printable(name), overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(printable(title), style="bold")
    console.print(table)
