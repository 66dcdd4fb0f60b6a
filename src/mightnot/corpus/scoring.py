"""Data for scoring only. Nothing is trained or tuned on it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mightnot.corpus.download import fetch_all, fetch_one
from mightnot.corpus.sources import bioscope, cdsco, negex
from mightnot.schema.rows import Row

_NEGATOR = re.compile(r"\b(?:not|no|never|cannot|nothing|nobody|none|neither|nor)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class NegationPair:
    affirmative: str
    negated: str


@dataclass(frozen=True)
class RatedFinding:
    """`certainty` runs from 1 (uncertain) to 6 (certain)."""

    text: str
    certainty: float


def bioscope_full_papers() -> list[Row]:
    papers = bioscope.read_documents(fetch_one(bioscope.SOURCE, "full_papers.xml"))
    return [row for paper in papers for row in paper]


def cdsco_dev() -> list[Row]:
    return cdsco.read_part("dev")


def negex_scoring_half() -> list[negex.Finding]:
    return negex.read_half(scoring=True)


def negation_pairs(files: Iterable[Path] | None = None) -> list[NegationPair]:
    """The distinct pairs of Hossain et al. (2020) whose affirmative side has no negator."""
    pairs = []
    for file in fetch_all("negation-pairs") if files is None else files:
        records = [_decoded(line).split("\t") for line in file.read_bytes().splitlines()[1:]]
        # Of each three rows, the first has a negated text and the second a negated hypothesis.
        for first, second in zip(records[0::3], records[1::3], strict=True):
            pairs.append(NegationPair(second[1].strip(), first[1].strip()))
            pairs.append(NegationPair(first[2].strip(), second[2].strip()))
    return [pair for pair in dict.fromkeys(pairs) if not _NEGATOR.search(pair.affirmative)]


def science_certainty(file: Path | None = None) -> list[RatedFinding]:
    lines = (file or fetch_all("science-certainty")[0]).read_bytes().splitlines()
    records = [json.loads(line) for line in lines if line.strip()]
    return [RatedFinding(record["finding"], float(record["sentence-level-certainty"])) for record in records]


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
