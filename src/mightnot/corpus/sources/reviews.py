"""Unlabelled review sentences from Amazon and Yelp, tokenised as their publishers left them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mightnot.corpus.download import fetch_all

_SENTENCE_END = re.compile(r"(?<= [.!?]) +(?![.!? ])")


def read_amazon(files: Iterable[Path] | None = None) -> Iterator[str]:
    """Each line is a whole review, a tab, and its sentiment."""
    for line in _lines(fetch_all("amazon") if files is None else files):
        review = line.rsplit("\t", 1)[0]
        yield from _SENTENCE_END.split(" ".join(review.split()))


def read_yelp(files: Iterable[Path] | None = None) -> Iterator[str]:
    for line in _lines(fetch_all("yelp") if files is None else files):
        yield " ".join(line.split())


def _lines(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        with file.open(encoding="utf-8", newline="\n") as stream:
            yield from (line for line in stream if line.strip())
