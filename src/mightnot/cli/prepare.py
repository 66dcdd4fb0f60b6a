"""Making a corpus."""

from typing import Annotated

from typer import Argument, Option

from mightnot.cli import options as shared
from mightnot.cli.research import Out
from mightnot.errors import InputError


def prepare(
    out: Out,
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="NAME|FILE...",
            help="A public corpus, such as sfu-amazon; or your files of labels or rewrites, or corpus folders.",
        ),
    ] = None,
    unlabelled: Annotated[
        list[str] | None, Option("--unlabelled", metavar="FILE", help="More text, to label weakly. May be repeated.")
    ] = None,
    factor: Annotated[
        list[str] | None,
        Option(metavar="NAME[=COLUMN]", help="A label column, such as tense or negated=neg. May be repeated."),
    ] = None,
    labeller: Annotated[
        str, Option(metavar="WHICH", help="What fills in labels: model, naive-bayes, none, or a model folder.")
    ] = "model",
    device: shared.Device = None,
    code: shared.Code = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The column that holds the text.")] = None,
    input_format: shared.InputKind = None,
    encoding: shared.Encoding = None,
    no_header: shared.NoHeader = False,
    sheet: shared.Sheet = None,
    seed: shared.Seed = 0,
    overwrite: shared.Overwrite = False,
) -> None:
    """Build a labelled corpus from your own files, or from public data."""
    from mightnot import preparation
    from mightnot.cli.display import print_table
    from mightnot.cli.messages import RowCounter, say
    from mightnot.preparation.saving import LEFT_OUT_FILE
    from mightnot.preparation.summary import recipe_factors, summary_tables
    from mightnot.tables.escaping import printable

    info = preparation.prepare(
        sources or (),
        out,
        seed=seed,
        overwrite=overwrite,
        unlabelled=unlabelled or (),
        factors=_columns(factor or []),
        labeller=labeller,
        device=device,
        column=column,
        input_format=input_format,
        encoding=encoding,
        header=not no_header,
        sheet=sheet,
        progress=RowCounter().working_on,
    )
    for table in summary_tables(info):
        print_table(table.title, table.header, table.rows)
    if lines := recipe_factors(info):
        print("For a recipe, keep those that you want:", *map(printable, lines), sep="\n", flush=True)
    if (out / LEFT_OUT_FILE).exists():
        count = sum(counts["read"] - counts["kept"] for counts in info["counts"].values())
        say(f"{count:,} row(s) were left out; {out / LEFT_OUT_FILE} gives each one's place and reason")
    say(f"the corpus is in {out}")


def _columns(settings: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for setting in settings:
        name, _, column = setting.partition("=")
        if columns.setdefault(name, column or name) != (column or name):
            raise InputError(f"two columns are given for {name}; give only one")
    return columns
