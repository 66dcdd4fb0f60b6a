"""The model-labelled rows: sentences written for this project, and labels of public ones, without their text."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mightnot.corpus.labelled.markup import digest, marked_row, marks_of, stored_marks
from mightnot.corpus.sources import amazon, ewt, negex, szeged
from mightnot.corpus.spacing import detokenise
from mightnot.errors import FormatError, InputError
from mightnot.schema.rows import Row

SOURCE = "labelled"
FOLDER = Path(__file__).parent
PUBLIC_TEXTS: dict[str, Callable[[], Iterable[str]]] = {
    "amazon": lambda: map(detokenise, amazon.read_amazon()),
    "ewt": lambda: ewt.read_part("train"),
    "negex": lambda: (finding.text for finding in negex.read_half(scoring=False)),
    "szeged": lambda: (row.text for row in szeged.read_wikipedia(scoring=False)),
}


def written_rows() -> Iterator[Row]:
    """A row's source is "labelled-" and its file's name."""
    for file in sorted((FOLDER / "written").glob("*.txt")):
        for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
            yield _row(*marks_of(line), file, number)


def public_rows() -> Iterator[Row]:
    for name, read in PUBLIC_TEXTS.items():
        file = FOLDER / "public" / f"{name}.txt"
        texts = {digest(text): text for text in read()}
        for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
            key, marks = stored_marks(line)
            if key not in texts:
                raise FormatError(f"{file}, line {number} labels a sentence that {name} lacks; remove the line")
            yield _row(texts[key], marks, file, number)


def _row(text: str, marks: list[tuple[int, str]], file: Path, number: int) -> Row:
    try:
        return marked_row(text, marks, f"{SOURCE}-{file.stem}")
    except InputError as error:
        raise FormatError(f"{file}, line {number}: {error}; docs/labelling.md gives the notation") from None
