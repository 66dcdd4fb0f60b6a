"""Outputs of `rewrite` with model-labelled verdicts and corrections. The shipped model does not train on them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mightnot.corpus.labelled import PUBLIC_TEXTS, written_rows
from mightnot.corpus.labelled.markup import digest
from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite, rewrite_of
from mightnot.corpus.sources import bioscope, cdsco, yelp
from mightnot.corpus.spacing import detokenise
from mightnot.errors import FormatError, InputError

FOLDER = Path(__file__).parent
TEXTS: dict[str, Callable[[], Iterable[str]]] = PUBLIC_TEXTS | {
    "bioscope": lambda: (row.text for abstract in bioscope.read_abstracts() for row in abstract),
    "cdsco": lambda: (row.text for row in cdsco.read_part("training")),
    "yelp": lambda: map(detokenise, yelp.read_yelp()),
    "written": lambda: (row.text for row in written_rows()),
}


def judged_rewrites(sources: Iterable[str] | None = None) -> Iterator[JudgedRewrite]:
    """Those of every source by default. All but "written" need the public data."""
    for source in TEXTS if sources is None else sources:
        if source not in TEXTS:
            raise InputError(f"{source!r} has no judged rewrites; use one of {', '.join(TEXTS)}")
        file = FOLDER / f"{source}.jsonl"
        texts = {digest(text): text for text in TEXTS[source]()}
        for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
            try:
                yield rewrite_of(line, source, texts)
            except InputError as error:
                raise FormatError(f"{file}, line {number}: {error}") from None
