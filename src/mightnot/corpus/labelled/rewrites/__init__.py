"""Outputs of `rewrite` with model-labelled verdicts and corrections, and pairs composed for this project."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from mightnot.corpus.labelled import PUBLIC_TEXTS, written_rows
from mightnot.corpus.labelled.markup import digest
from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite, composed_rewrite, rewrite_of
from mightnot.corpus.sources import bioscope, cdsco, yelp
from mightnot.corpus.spacing import detokenise
from mightnot.errors import FormatError, InputError

FOLDER = Path(__file__).parent
COMPOSED = "composed"
TEXTS: dict[str, Callable[[], Iterable[str]]] = PUBLIC_TEXTS | {
    "bioscope": lambda: (row.text for abstract in bioscope.read_abstracts() for row in abstract),
    "cdsco": lambda: (row.text for row in cdsco.read_part("training")),
    "yelp": lambda: map(detokenise, yelp.read_yelp()),
    "written": lambda: (row.text for row in written_rows()),
    COMPOSED: lambda: (rewrite.text for rewrite in _composed()),
}


def judged_rewrites(sources: Iterable[str] | None = None) -> Iterator[JudgedRewrite]:
    """Those of every source by default. All but "written" and "composed" need the public data."""
    for source in TEXTS if sources is None else sources:
        if source not in TEXTS:
            raise InputError(f"{source!r} has no judged rewrites; use one of {', '.join(TEXTS)}")
        yield from _composed() if source == COMPOSED else ()
        texts = {digest(text): text for text in TEXTS[source]()}
        yield from _read(FOLDER / f"{source}.jsonl", partial(rewrite_of, source=source, texts=texts))


def _composed() -> Iterator[JudgedRewrite]:
    return _read(FOLDER / f"{COMPOSED}.tsv", partial(composed_rewrite, source=COMPOSED))


def _read(file: Path, parse: Callable[[str], JudgedRewrite]) -> Iterator[JudgedRewrite]:
    for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
        try:
            yield parse(line)
        except InputError as error:
            raise FormatError(f"{file}, line {number}: {error}") from None
