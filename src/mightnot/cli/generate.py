"""Commands that decode text from latents alone."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from mightnot.cli import options as shared
from mightnot.cli.groups import Loading, Reading, Writing, with_groups
from mightnot.errors import InputError
from mightnot.tables.records import Fields, Table

if TYPE_CHECKING:
    from mightnot.cli.streams import Destination

app = Typer(help="Write text from latents, by default with the model generative.", rich_markup_mode=None)

Method = Annotated[Literal["greedy", "sample", "beam"], Option(help="How each word is chosen.")]


@app.command()
@with_groups
def reconstruct(
    texts: shared.Texts = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    beam_size: Annotated[int, Option(min=1, metavar="N", help="Width of the beam.")] = 4,
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Encode texts and decode them again."""
    destination = _destination(writing, bool(texts))
    with reading.open(texts) as table:
        loaded = loading.load(generative=True)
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
    prior: Annotated[bool, Option("--prior", help="Draw from the prior, far from most sentences.")] = False,
    candidates: Annotated[
        int | None, Option(min=1, metavar="N", help="Keep the surest of so many draws for each text.")
    ] = None,
    spread: Annotated[float | None, Option(metavar="X", help="Scale the draws: more is more varied.")] = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    format: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Draw new texts from where the training sentences lie."""
    destination = _destination(Writing(format, output), typed=True)
    options = {name: value for name, value in (("candidates", candidates), ("spread", spread)) if value is not None}
    if prior and options:
        raise InputError("--prior keeps every draw as it is; leave out --candidates and --spread")
    wanted = shared.wanted_states(negated, affirmed, uncertain, certain, to)
    loaded = shared.load_model(model, device, generative=True)
    states: dict[str, Any] = shared.factor_states(loaded, wanted) | options
    draw = loaded.sample_prior if prior else loaded.sample
    _write_all(draw(count, method=method, seed=seed, **states), destination)


@app.command()
@with_groups
def interpolate(
    start: Annotated[str, Argument(help="The first text.")],
    end: Annotated[str, Argument(help="The last text.")],
    steps: Annotated[int, Option(min=2, metavar="N", help="How many points, both ends included.")] = 5,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    format: shared.Format = None,
    output: shared.Output = None,
    *,
    loading: Loading,
) -> None:
    """Decode points on the line between two texts."""
    destination = _destination(Writing(format, output), typed=True)
    loaded = loading.load(generative=True)
    _write_all(loaded.interpolate(start, end, steps=steps, method=method, seed=seed), destination)


@app.command()
@with_groups
def transfer(
    source: Annotated[str, Option(metavar="TEXT", help="The text that gives the factors.")],
    texts: shared.Texts = None,
    factor: Annotated[list[str] | None, Option(metavar="NAME", help="A factor to take; by default all.")] = None,
    method: Method = "greedy",
    seed: shared.Seed = 0,
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Decode the content of texts with another text's factors."""
    destination = _destination(writing, bool(texts))
    with reading.open(texts) as table:
        loaded = loading.load(generative=True)
        _write_each(
            table,
            lambda chunk: loaded.transfer(chunk, source, factors=factor, method=method, seed=seed),
            destination,
        )


def _destination(writing: Writing, typed: bool) -> "Destination":
    from mightnot.cli.display import output_text

    return writing.destination({"text": output_text}, typed)


def _write_each(table: Table, decode: Callable[[list[str]], Iterable[str]], destination: "Destination") -> None:
    def compute(chunk: list[str]) -> list[Fields]:
        return [{"text": text, "output": output} for text, output in zip(chunk, decode(chunk), strict=True)]

    destination.fill(table, compute)


def _write_all(outputs: Iterable[str], destination: "Destination") -> None:
    destination.write({"output": output} for output in outputs)
