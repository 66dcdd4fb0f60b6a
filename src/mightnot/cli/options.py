"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Context, Option

from mightnot.errors import InputError
from mightnot.tables.records import InputFormat

if TYPE_CHECKING:
    from mightnot.model import Model

OutputFormat = Literal["table", "text", "jsonl", "json", "csv", "tsv", "xlsx"]

Texts = Annotated[list[str] | None, Argument(metavar="TEXT", help="The texts, each in quotes.")]
Input = Annotated[
    str | None,
    Option("--input", "-i", metavar="FILE", help="Text, CSV, TSV, JSON(L), xlsx or Parquet; - is stdin."),
]
Column = Annotated[list[str] | None, Option(metavar="NAME", help="The column that holds the text.")]
InputKind = Annotated[InputFormat | None, Option(help="The input's format, where the guess is wrong.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as mac_roman.")]
NoHeader = Annotated[bool, Option("--no-header", help="The first row is data: columns are column_1, …")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet to read.")]

ModelSource = Annotated[
    str | None,
    Option("--model", "-m", metavar="MODEL", help="A folder, hf://OWNER/NAME, or a shipped one: default, generative."),
]
Device = Annotated[
    str | None,
    Option(metavar="NAME", help="Run PyTorch on cpu, cuda or mps; by default the best. An exported model needs none."),
]


def _load_code(context: Context, files: list[Path] | None) -> None:
    if files and not context.resilient_parsing:  # as when a shell completes the line
        from mightnot.registry import load_code

        for file in files:
            load_code(file)


# The callback does all the work, so a command only declares it.
Code = Annotated[
    list[Path] | None,
    Option(metavar="FILE", callback=_load_code, help="Run this Python file of your own parts first. May be repeated."),
]
ReadAs = Annotated[
    Path | None,
    Option(metavar="FILE", help="Your shorthand: a table of two columns, with rows such as w/o,without."),
]
Segment = Annotated[
    Literal["auto", "lines", "none"], Option(help="What a statement is: a sentence (auto), a line, or the whole text.")
]
Format = Annotated[OutputFormat | None, Option(help="By default it follows --output's suffix.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")]
OverwriteColumns = Annotated[
    bool, Option("--overwrite-columns", help="Let results replace input columns of the same name.")
]

Negated = Annotated[bool, Option("--negated", help="Make it negated.")]
Affirmed = Annotated[bool, Option("--affirmed", help="Make it not negated.")]
Uncertain = Annotated[bool, Option("--uncertain", help="Make it hedged.")]
Certain = Annotated[bool, Option("--certain", help="Make it not hedged.")]
To = Annotated[list[str] | None, Option(metavar="FACTOR=CLASS", help="Set any factor. May be repeated.")]

Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="Seed of the random choices.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what --out holds.")]


def load_model(
    source: str | None, device: str | None, read_as: Path | None = None, generative: bool = False
) -> "Model":
    from mightnot.cli.shorthand_file import read_shorthand
    from mightnot.model import load

    return load(source, device=device, read_as=read_shorthand(read_as) if read_as else None, generative=generative)


def wanted_states(
    negated: bool, affirmed: bool, uncertain: bool, certain: bool, to: list[str] | None
) -> list[tuple[str, str]]:
    """Each (factor, class) that the flags ask for, as spelled."""
    flags = {
        ("negated", "true"): negated,
        ("negated", "false"): affirmed,
        ("uncertain", "true"): uncertain,
        ("uncertain", "false"): certain,
    }
    wanted = [state for state, given in flags.items() if given]
    for setting in to or ():
        name, _, spelling = setting.partition("=")
        if not spelling.strip():
            raise InputError(f"--to {setting} names no class; write it as FACTOR=CLASS, such as tense=past")
        wanted.append((name.strip(), spelling))
    return wanted


def factor_states(model: "Model", wanted: list[tuple[str, str]]) -> dict[str, Any]:
    """The keyword arguments that ask `model` for those classes."""
    from mightnot.tables.labels import parse_label

    states: dict[str, Any] = {}
    for name, spelling in wanted:
        factor = next((factor for factor in model.factors if name in (factor.name, factor.field)), None)
        if factor is None:
            known = ", ".join(factor.name for factor in model.factors)
            raise InputError(f"this model has no factor {name!r}; use --to with one of {known}")
        state = parse_label(spelling, factor, "--to")
        if states.setdefault(factor.field, state) != state:
            raise InputError(f"two different states of {factor.name} are asked for; give only one")
    return states
