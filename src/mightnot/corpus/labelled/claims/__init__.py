"""Model-labelled families of statements about one claim, and opposites. docs/comparing.md explains the notation."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mightnot.errors import FormatError
from mightnot.schema.rows import Offsets

FOLDER = Path(__file__).parent
OPPOSITES = FOLDER / "opposites.tsv"
SIDES = {"+": 1, "++": 1, "q+": 1, "-": -1, "--": -1, "q-": -1}
QUERIES = ("q+", "q-")
OTHER_NUMBER, NO_SIDE, OTHER_CLAIM, OTHER_WORD = "x", "?", "0", "~"
MARKS = (*SIDES, OTHER_NUMBER, NO_SIDE, OTHER_CLAIM, OTHER_WORD)
SLOT = "{}"


class Line(NamedTuple):
    """`claim` is the part of the text that is about the family's claim, if the text says more."""

    mark: str
    text: str
    claim: Offsets | None = None


class Opposites(NamedTuple):
    """A sentence with a slot, fillers that mean one thing there, and fillers that mean its opposite."""

    frame: str
    left: list[str]
    right: list[str]


Family = list[Line]


def written_families() -> Iterator[tuple[str, Family]]:
    """Each with the name of its file."""
    for file in sorted(FOLDER.glob("*.txt")):
        for block in file.read_text("utf-8").strip().split("\n\n"):
            yield file.stem, [line_of(line, file) for line in block.splitlines()]


def line_of(written: str, file: Path) -> Line:
    mark, _, text = written.partition(" ")
    if mark not in MARKS or not text.strip():
        raise FormatError(f"{file}: {written!r} does not begin with one of {' '.join(MARKS)}; mend the line")
    if "[" not in text:
        return Line(mark, text)
    start, plain = text.index("["), text.replace("[", "").replace("]", "")
    return Line(mark, plain, (start, len(plain) - len(text.rpartition("]")[2])))


def written_opposites() -> Iterator[Opposites]:
    for line in OPPOSITES.read_text("utf-8").splitlines():
        frame, left, right = line.split("\t")
        yield Opposites(frame, left.split(", "), right.split(", "))
