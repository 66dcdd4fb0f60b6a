"""The daily commands: analyze, encode and compare."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mightnot.cli import options as shared
from mightnot.cli.groups import Loading, Reading, ReadingPairs, Writing, with_groups
from mightnot.errors import InputError
from mightnot.tables.records import Fields, warn

if TYPE_CHECKING:
    from mightnot.model import Model


@with_groups
def analyze(
    texts: shared.Texts = None,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Say whether texts are negated, uncertain or hedged, and by which words."""
    from mightnot.cli import display

    with reading.open(texts) as table:
        loaded = loading.load()
        destination = writing.destination({"table": partial(display.analysis_table, loaded.factors)}, bool(texts))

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


@with_groups
def encode(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.npz", help="Where the arrays go.")],
    texts: shared.Texts = None,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
) -> None:
    """Save the latent vectors of texts as NumPy arrays."""
    from itertools import chain

    from mightnot.cli import streams
    from mightnot.cli.messages import say
    from mightnot.tables.arrays import write_npz

    if output.suffix.lower() != ".npz":
        raise InputError(f"encode writes NumPy arrays, not {output.name}; end --output in .npz")
    with reading.open(texts) as table:
        loaded = loading.load()
        batches = (arrays for _, arrays in streams.in_chunks(table, partial(loaded.encode, segment=segment)))
        # The empty batch gives the arrays their names and widths even if no row follows.
        rows = write_npz(chain([loaded.encode([])], batches), output)
    say(f"wrote {rows:,} row(s) to {output}")


@with_groups
def compare(
    texts: Annotated[list[str] | None, Argument(metavar="TEXT", help="Two texts in quotes.")] = None,
    segment: shared.Segment = "auto",
    *,
    reading: ReadingPairs,
    loading: Loading,
    writing: Writing,
) -> None:
    """Say whether two texts agree or contradict each other, and by which words."""
    from mightnot.cli import display

    with reading.open(texts) as table:
        loaded = loading.load()
        destination = writing.destination({"table": partial(display.comparison_table, loaded.relates)}, bool(texts))

        def compute(left: list[str], right: list[str]) -> list[Fields]:
            return [comparison.to_dict() for comparison in loaded.compare(left, right, segment=segment)]

        destination.fill(table, compute, echoes=("left", "right"))
