"""The daily commands: analyze, encode and compare."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mightnot.cli import options as shared
from mightnot.errors import InputError
from mightnot.tables.records import Fields, ReadOptions, warn

if TYPE_CHECKING:
    from mightnot.model import Model


def analyze(
    texts: shared.Texts = None,
    input: shared.Input = None,
    column: shared.Column = None,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    segment: shared.Segment = "auto",
    format: shared.Format = None,
    output: shared.Output = None,
    overwrite_columns: shared.OverwriteColumns = False,
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
) -> None:
    """Say whether texts are negated, uncertain or hedged, and by which words."""
    from mightnot.cli import display, streams

    reading = ReadOptions(tuple(column or ()), 1, input_format, encoding, not no_header, sheet)
    with streams.open_input(texts, input, reading) as table:
        loaded = shared.load_model(model, device, read_as)
        displays: dict[str, streams.Display] = {"table": partial(display.analysis_table, loaded.factors)}
        destination = streams.Destination.choose(format, output, displays, bool(texts), overwrite_columns)

        def compute(chunk: list[str]) -> list[Fields]:
            results = [analysis.to_dict() for analysis in loaded.analyze(chunk, segment=segment)]
            return [_for_a_sheet(result, loaded) for result in results] if destination.format == "xlsx" else results

        destination.fill(table, compute)


def _for_a_sheet(result: Fields, model: "Model") -> Fields:
    """A list too long for a cell may still fit without what word labels add to each entry."""
    from mightnot.tables.writers import fits_a_sheet

    own = {name for factor in model.factors for name in (factor.name, factor.field)}
    for column, added in ("cues", {"kind", "scope", "parts"}), ("sentences", {"hedged", "certainty"} - own):
        if not fits_a_sheet(result[column]):
            warn(f"a cell of {column} is too long for a sheet, so it lacks {', '.join(sorted(added))}; CSV keeps them")
            result[column] = [{key: one[key] for key in one if key not in added} for one in result[column]]
    return result


def encode(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.npz", help="Where the arrays go.")],
    texts: shared.Texts = None,
    input: shared.Input = None,
    column: shared.Column = None,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    segment: shared.Segment = "auto",
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
) -> None:
    """Save the latent vectors of texts as NumPy arrays."""
    from itertools import chain

    from mightnot.cli import streams
    from mightnot.cli.messages import say
    from mightnot.tables.arrays import write_npz

    if output.suffix.lower() != ".npz":
        raise InputError(f"encode writes NumPy arrays, not {output.name}; end --output in .npz")
    reading = ReadOptions(tuple(column or ()), 1, input_format, encoding, not no_header, sheet)
    with streams.open_input(texts, input, reading) as table:
        loaded = shared.load_model(model, device, read_as)
        batches = (arrays for _, arrays in streams.in_chunks(table, partial(loaded.encode, segment=segment)))
        # The empty batch gives the arrays their names and widths even if no row follows.
        rows = write_npz(chain([loaded.encode([])], batches), output)
    say(f"wrote {rows:,} row(s) to {output}")


def compare(
    texts: Annotated[list[str] | None, Argument(metavar="TEXT", help="Two texts in quotes.")] = None,
    input: shared.Input = None,
    column: Annotated[list[str] | None, Option(metavar="NAME", help="A text column; give it twice.")] = None,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    segment: shared.Segment = "auto",
    format: shared.Format = None,
    output: shared.Output = None,
    overwrite_columns: shared.OverwriteColumns = False,
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
) -> None:
    """Say whether two texts share content, polarity and certainty."""
    from mightnot.cli import display, streams

    displays: dict[str, streams.Display] = {"table": display.comparison_table}
    destination = streams.Destination.choose(format, output, displays, bool(texts), overwrite_columns)
    reading = ReadOptions(tuple(column or ()), 2, input_format, encoding, not no_header, sheet)
    with streams.open_input(texts, input, reading) as table:
        loaded = shared.load_model(model, device, read_as)

        def compute(left: list[str], right: list[str]) -> list[Fields]:
            return [comparison.to_dict() for comparison in loaded.compare(left, right, segment=segment)]

        destination.fill(table, compute, echoes=("left", "right"))
