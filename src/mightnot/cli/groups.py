"""Sets of options that go together. A command takes each set as one parameter."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from mightnot.cli import options as shared
from mightnot.tables.records import ReadOptions, Table

if TYPE_CHECKING:
    from mightnot.cli.streams import Destination, Display
    from mightnot.model import Model


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each dataclass among the parameters, and the command gets the dataclass."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)}

    @wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flat = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, one in own.items()
        for parameter in (inspect.signature(groups[name]).parameters.values() if name in groups else [one])
    ]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


@dataclass
class Reading:
    input: shared.Input = None
    column: shared.Column = None
    input_format: shared.InputKind = None
    encoding: shared.Encoding = None
    no_header: shared.NoHeader = False
    sheet: shared.Sheet = None

    text_count = 1

    def open(self, texts: list[str] | None) -> AbstractContextManager[Table]:
        from mightnot.cli.streams import open_input

        columns, header = tuple(self.column or ()), not self.no_header
        options = ReadOptions(columns, self.text_count, self.input_format, self.encoding, header, self.sheet)
        return open_input(texts, self.input, options)


@dataclass
class ReadingPairs(Reading):
    column: Annotated[list[str] | None, Option(metavar="NAME", help="A text column; give it twice.")] = None

    text_count = 2


@dataclass
class Loading:
    model: shared.ModelSource = None
    device: shared.Device = None
    code: shared.Code = None
    read_as: shared.ReadAs = None

    def load(self, generative: bool = False) -> "Model":
        return shared.load_model(self.model, self.device, self.read_as, generative)


@dataclass
class Writing:
    format: shared.Format = None
    output: shared.Output = None
    overwrite_columns: shared.OverwriteColumns = False

    def destination(self, displays: "dict[str, Display]", typed: bool) -> "Destination":
        from mightnot.cli.streams import Destination

        return Destination.choose(self.format, self.output, displays, typed, self.overwrite_columns)
