"""From the flags of rewrite and flip to the model's keywords, and from its errors back to the flags."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from mightnot.cli import display
from mightnot.cli.streams import Destination, Display, in_record_chunks
from mightnot.errors import InputError, UnsupportedError
from mightnot.model import Model, Rewrite
from mightnot.model.aims import find_aim
from mightnot.model.goals import PLAIN_FROM
from mightnot.model.results import REWRITE_SPECIMEN
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.rows import Offsets
from mightnot.tables.aims import written_aim
from mightnot.tables.columns import cell_of, require_column
from mightnot.tables.records import Record, Table

DISPLAYS: dict[str, Display] = {"text": display.rewrite_text, "table": display.rewrite_table}


def _flag(keyword: str, value: object) -> str:
    return f"--{'no-' * (value is False)}{keyword.replace('_', '-')}"


def wanted_hedging(hedged: bool, no_hedged: bool, certainty: float | None) -> dict[str, Any]:
    if hedged and no_hedged:
        raise InputError("--hedged and --no-hedged contradict each other; give only one")
    switch = {"hedged": hedged} if hedged or no_hedged else {}
    if certainty is None:
        return switch
    if switch and hedged == (certainty >= PLAIN_FROM):
        raise InputError(
            f"{_flag('hedged', hedged)} and --certainty {certainty:g} contradict each other; give only one"
        )
    return {"certainty": certainty}


def check_hedging(model: Model, hedging: Mapping[str, Any], states: Mapping[str, Any]) -> None:
    for keyword, value in hedging.items():
        if any(keyword in (factor.name, factor.field) for factor in model.factors):
            raise InputError(f"{keyword} is a factor of this model; set it with --to {keyword}=CLASS")
        if any(factor.name == UNCERTAINTY.name and factor.field in states for factor in model.factors):
            raise InputError(f"{_flag(keyword, value)} cannot go with --uncertain or --certain; give only one")


@contextmanager
def in_flags_words(given: Mapping[str, Any]) -> Iterator[None]:
    """The model's error about an option starts with its keyword."""
    try:
        yield
    except (InputError, UnsupportedError) as error:
        keyword, _, rest = str(error).partition(" ")
        if keyword == "at" and given.get("at_column") is not None:
            keyword = "at_column"
        if keyword not in given:
            raise
        raise type(error)(f"{_flag(keyword, given[keyword])} {rest}") from None


def aims_reader(
    at: str | None, column: str | None, table: Table
) -> Callable[[Sequence[Record]], list[Offsets | None] | None]:
    require_column(column, table, "--at-column")

    def aim_of(record: Record) -> Offsets | None:
        cell = at if column is None else cell_of(record, column)
        try:
            return find_aim(record.texts[0], written_aim(cell))
        except InputError as error:
            message = re.sub(r"\((-?\d+), (-?\d+)\)", r"\1:\2", str(error).removeprefix("at "))
            raise InputError(f"{record.place}: {'--at' if column is None else 'the aim'} {message}") from None

    return lambda chunk: None if at is None and column is None else list(map(aim_of, chunk))


def fill(destination: Destination, table: Table, compute: Callable[[list[Record]], Sequence[Rewrite]]) -> None:
    results = (
        (record, rewrite.to_dict())
        for chunk, rewrites in in_record_chunks(table, compute)
        for record, rewrite in zip(chunk, rewrites, strict=True)
    )
    destination.put_like(REWRITE_SPECIMEN.to_dict(), table, results)
