"""Sentences that people negated (Hossain et al., 2020), each beside its original."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.text.lexicon import NEGATORS, any_of

SOURCE = PublicSource(
    name="negation-pairs",
    use="only scores",
    credit="Hossain et al., EMNLP 2020",
    terms="repository MIT",
    url=on_github(
        "mosharafhossain/negation-and-nli", "e7848fb621c32ec43511a5bfc406fc9208baf4f8", "data/new_benchmarks/clean_data"
    ),
    hashes={
        "MNLI.txt": "eaf31305308483a00bf6f915baa78cfe63c1fd6b4f27dc3cca3f5fb48ae2b57e",
        "SNLI.txt": "962685f85f1580fe562b82bbb160b7d789103d62d6ed8c7444186bbe0cba92c5",
    },
    scored_texts=lambda: (text for pair in read_pairs() for text in (pair.affirmative, pair.negated)),
)
_NEGATOR = re.compile(rf"\b(?:{any_of(NEGATORS)}|cannot|nor)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class NegationPair:
    affirmative: str
    negated: str


def read_pairs(files: Iterable[Path] | None = None) -> list[NegationPair]:
    """The distinct pairs whose affirmative side has no negator."""
    pairs = []
    for file in SOURCE.fetch_all() if files is None else files:
        records = [_decoded(line).split("\t") for line in file.read_bytes().splitlines()[1:]]
        # Of each three rows, the first has a negated text and the second a negated hypothesis.
        for first, second in zip(records[0::3], records[1::3], strict=True):
            pairs.append(NegationPair(second[1].strip(), first[1].strip()))
            pairs.append(NegationPair(first[2].strip(), second[2].strip()))
    return [pair for pair in dict.fromkeys(pairs) if not _NEGATOR.search(pair.affirmative)]


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
