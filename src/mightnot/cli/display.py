"""Results for people. Texts come last on each line, so that rows print as they come and none is cut."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any, TextIO

from typer import style

from mightnot.cli.messages import say
from mightnot.schema.relations import AGREES, CONTRADICTS, RELATIONS, UNSURE
from mightnot.schema.word_labels import HEDGING
from mightnot.tables.escaping import printable
from mightnot.tables.records import Fields, Record

if TYPE_CHECKING:
    from mightnot.schema.factors import Factor

Results = Iterable[tuple[Record, Fields]]
_COLOURS = ("red", "yellow", "cyan", "magenta", "green")
_STATUS_COLOURS = {"absent": "red", "possible": "yellow", "hypothetical": "cyan"}
_RELATION_COLOURS = {AGREES: "green", CONTRADICTS: "red", UNSURE: "yellow"}
_RELATION_WIDTH = max(map(len, RELATIONS))
# Columns fit the first rows; a longer cell pushes the rest of its line to the right.
_MEASURED_ROWS, _WIDEST_COLUMN = 200, 24


def _line(stream: TextIO, cells: Sequence[str], widths: Sequence[int]) -> None:
    padded = [cell.ljust(width) for cell, width in zip(cells[:-1], widths, strict=True)]
    stream.write("  ".join([*padded, cells[-1]]).rstrip(" ") + "\n")


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else printable(str(value))


def _is_coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def analysis_table(factors: Sequence["Factor"], results: Results, stream: TextIO) -> None:
    coloured = _is_coloured(stream)
    colours = {factor.name: _COLOURS[index % len(_COLOURS)] for index, factor in enumerate(factors)}
    widths = [max(len(factor.field), *(len(_shown(known)) + 5 for known in factor.classes)) for factor in factors]
    own = {name for factor in factors for name in (factor.name, factor.field)}
    hedging: list[str] = []
    for index, (_, result) in enumerate(results):
        if not index:
            hedging = [name for name in HEDGING if name in result and name not in own]
            widths += map(len, hedging)
            _line(stream, [*(factor.field for factor in factors), *hedging, "text"], widths)
        text, cues = result["text"], result["cues"] or ()
        shown = highlighted(text, cues, colours) if coloured else printable(text + _listed_cues(text, cues))
        verdicts = [*(_verdict(factor, result) for factor in factors), *(_shown(result[name]) for name in hedging)]
        _line(stream, [*verdicts, shown], widths)


def _verdict(factor: "Factor", result: Fields) -> str:
    probability = result[factor.name]
    label = _shown(result[factor.field])
    return f"{label:<3} {probability:.2f}" if isinstance(probability, float) else label


def words_at(text: str, spans: Iterable[Sequence[int]]) -> str:
    """On one line, as in "neither … nor"."""
    return " … ".join(" ".join(text[start:end].split()) for start, end in spans)


def _listed_cues(text: str, cues: Sequence[Fields]) -> str:
    listed = [
        words_at(text, cue["parts"]) + (f" → {words_at(text, cue['scope'])}" if cue["scope"] else "") for cue in cues
    ]
    # A scope may hold commas.
    separator = "; " if any(cue["scope"] for cue in cues) else ", "
    return f"  [{separator.join(listed)}]" if cues else ""


def highlighted(text: str, cues: Sequence[Fields], colours: dict[str, str]) -> str:
    """Cues are bold and their scopes underlined. A scope shows over a wider one, and a cue over any scope."""
    scopes = [(start, end, colours[cue["factor"]], False) for cue in cues for start, end in cue["scope"]]
    parts = [(start, end, colours[cue["factor"]], True) for cue in reversed(cues) for start, end in cue["parts"]]
    looks: list[tuple[str, bool] | None] = [None] * len(text)
    for start, end, colour, is_cue in [*sorted(scopes, key=lambda scope: scope[0] - scope[1]), *parts]:
        looks[start:end] = [(colour, is_cue)] * (end - start)
    return "".join(
        style(piece, look[0], bold=look[1] or None, underline=not look[1] or None) if look else piece
        for look, piece in _runs(text, looks)
    )


def _runs(text: str, looks: Sequence[Any]) -> Iterator[tuple[Any, str]]:
    """Each printable piece whose characters have one look."""
    done = 0
    for look, run in groupby(looks):
        yield look, printable(text[done : (done := done + len(list(run)))])


def findings_table(results: Results, stream: TextIO) -> None:
    names, coloured = ("row", "status", "term", "cue_words", "context"), _is_coloured(stream)
    rows = ([_shown(result[name] or None) for name in names] for _, result in results)
    if not (first := list(islice(rows, _MEASURED_ROWS))):
        return
    first.insert(0, ["row", "status", "term", "cues", "context"])
    widths = [min(max(len(cells[at]) for cells in first), _WIDEST_COLUMN) for at in range(len(names) - 1)]
    for row, status, *others in chain(first, rows):
        if coloured and status in _STATUS_COLOURS:
            status = style(status.ljust(widths[1]), _STATUS_COLOURS[status], bold=True)
        _line(stream, [row, status, *others], widths)


def _alternatives(result: Fields) -> list[str]:
    return [text for text in result.get("alternatives") or () if text != result["rewrite"]]


def rewrite_text(results: Results, stream: TextIO) -> None:
    for record, result in results:
        if result["status"] == "refused":
            stream.flush()
            say(f"{record.place} is left as it is: {result['reason']}")
        stream.write(printable(result["rewrite"], keep_layout=True) + _confidence_note(result, stream) + "\n")
        for text in _alternatives(result):
            stream.write(printable(text, keep_layout=True) + "\n")


def _confidence_note(result: Fields, stream: TextIO) -> str:
    """A pipe or a file gets the text alone."""
    if not stream.isatty() or result["confidence"] is None:
        return ""
    note = f"  [confidence {_shown(result['confidence'])}]"
    return style(note, dim=True) if _is_coloured(stream) else note


def rewrite_table(results: Results, stream: TextIO) -> None:
    widths = [len("unchanged"), len("confidence")]
    for index, (_, result) in enumerate(results):
        if not index:
            _line(stream, ["status", "confidence", "rewrite"], widths)
        reason = f"  [{result['reason']}]" if result["reason"] else ""
        _line(stream, [result["status"], _shown(result["confidence"]), printable(result["rewrite"] + reason)], widths)
        for text in _alternatives(result):
            _line(stream, ["or", "", printable(text)], widths)


def comparison_table(relates: bool, results: Results, stream: TextIO) -> None:
    measures, coloured = ["similarity", "score", "same_polarity", "same_certainty"], _is_coloured(stream)
    widths = [*map(len, measures), *[_RELATION_WIDTH] * relates]
    for index, (_, result) in enumerate(results):
        if not index:
            _line(stream, [*measures, *["relation"] * relates, "texts"], widths)
        cells = [*(_shown(result[name]) for name in measures), *[_relation(result, coloured)] * relates]
        texts = (_with_evidence(result[side], side, result, coloured) for side in ("left", "right"))
        _line(stream, [*cells, "  |  ".join(texts)], widths)


def hits_table(results: Results, stream: TextIO) -> None:
    coloured = _is_coloured(stream)
    rows = [
        [
            f"{hit['score']:g}",
            str(hit["index"]),
            _relation(hit, coloured),
            _with_evidence(hit["text"], "right", hit, coloured),
        ]
        for _, hit in results
    ]
    if rows:
        rows.insert(0, ["score", "index", "relation", "text"])
        widths = [*(max(len(cells[at]) for cells in rows) for at in (0, 1)), _RELATION_WIDTH]
        for cells in rows:
            _line(stream, cells, widths)


def _relation(result: Fields, coloured: bool) -> str:
    shown, colour = _shown(result["relation"]).ljust(_RELATION_WIDTH), _RELATION_COLOURS.get(result["relation"])
    return style(shown, colour, bold=True) if coloured and colour else shown


def _with_evidence(text: str, side: str, result: Fields, coloured: bool) -> str:
    """Underlined, or else in brackets. Spans may overlap, since several claims may meet one."""
    inside = [False] * len(text)
    for start, end in (evidence[side] for evidence in result["evidence"]):
        inside[start:end] = [True] * (end - start)

    def marked(piece: str) -> str:
        return style(piece, _RELATION_COLOURS[result["relation"]], underline=True) if coloured else f"[{piece}]"

    return "".join(marked(piece) if is_evidence else piece for is_evidence, piece in _runs(text, inside))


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
