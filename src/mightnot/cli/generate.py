"""Commands that decode text from latents alone."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from mightnot.cli import options as shared
from mightnot.tables.records import Fields, ReadOptions, Table

if TYPE_CHECKING:
    from mightnot.cli.streams import Destination

app = Typer(help="Write text from latents, with an LSTM-decoder model.", rich_markup_mode=None)

Method = Annotated[Literal["greedy", "sample", "beam"], Option(help="How each word is chosen.")]


@app.command()
def reconstruct(
    texts: shared.Texts = None,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    beam_size: Annotated[int, Option(min=1, metavar="N", help="Width of the beam.")] = 4,
    input: shared.Input = None,
    column: shared.Column = None,
    format: shared.Format = None,
    output: shared.Output = None,
    overwrite_columns: shared.OverwriteColumns = False,
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
) -> None:
    """Encode texts and decode them again."""
    from mightnot.cli.streams import open_input

    destination = _destination(format, output, bool(texts), overwrite_columns)
    reading = ReadOptions(tuple(column or ()), 1, input_format, encoding, not no_header, sheet)
    with open_input(texts, input, reading) as table:
        loaded = shared.load_model(model, device, read_as)
        _write_each(
            table,
            lambda chunk: loaded.reconstruct(chunk, method=method, seed=seed, beam_size=beam_size),
            destination,
        )


@app.command()
def sample(
    count: Annotated[int, Option("--count", "-n", min=1, metavar="N", help="How many texts.")] = 10,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    negated: shared.Negated = False,
    affirmed: shared.Affirmed = False,
    uncertain: shared.Uncertain = False,
    certain: shared.Certain = False,
    to: shared.To = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    format: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Draw new texts from the prior."""
    destination = _destination(format, output, typed=True)
    wanted = shared.wanted_states(negated, affirmed, uncertain, certain, to)
    loaded = shared.load_model(model, device)
    states = shared.factor_states(loaded, wanted)
    _write_all(loaded.sample(count, method=method, seed=seed, **states), destination)


@app.command()
def interpolate(
    start: Annotated[str, Argument(help="The first text.")],
    end: Annotated[str, Argument(help="The last text.")],
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    steps: Annotated[int, Option(min=2, metavar="N", help="How many points, both ends included.")] = 5,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    format: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Decode points on the line between two texts."""
    destination = _destination(format, output, typed=True)
    loaded = shared.load_model(model, device, read_as)
    _write_all(loaded.interpolate(start, end, steps=steps, method=method, seed=seed), destination)


@app.command()
def transfer(
    source: Annotated[str, Option(metavar="TEXT", help="The text that gives the factors.")],
    texts: shared.Texts = None,
    factor: Annotated[list[str] | None, Option(metavar="NAME", help="A factor to take; by default all.")] = None,
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    input: shared.Input = None,
    column: shared.Column = None,
    format: shared.Format = None,
    output: shared.Output = None,
    overwrite_columns: shared.OverwriteColumns = False,
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
) -> None:
    """Decode the content of texts with another text's factors."""
    from mightnot.cli.streams import open_input

    destination = _destination(format, output, bool(texts), overwrite_columns)
    reading = ReadOptions(tuple(column or ()), 1, input_format, encoding, not no_header, sheet)
    with open_input(texts, input, reading) as table:
        loaded = shared.load_model(model, device, read_as)
        _write_each(
            table,
            lambda chunk: loaded.transfer(chunk, source, factors=factor, method=method, seed=seed),
            destination,
        )


def _destination(
    format: str | None, output: Path | None, typed: bool, overwrite_columns: bool = False
) -> "Destination":
    from mightnot.cli.display import output_text
    from mightnot.cli.streams import Destination

    return Destination.choose(format, output, {"text": output_text}, typed, overwrite_columns)


def _write_each(table: Table, decode: Callable[[list[str]], Iterable[str]], destination: "Destination") -> None:
    def compute(chunk: list[str]) -> list[Fields]:
        return [{"text": text, "output": output} for text, output in zip(chunk, decode(chunk), strict=True)]

    destination.fill(table, compute)


def _write_all(outputs: Iterable[str], destination: "Destination") -> None:
    destination.write({"output": output} for output in outputs)
