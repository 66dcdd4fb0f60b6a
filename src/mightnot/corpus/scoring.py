"""Data for scoring only. Nothing is trained or tuned on it."""

from mightnot.corpus.sources import cdsco, negex
from mightnot.corpus.sources.bioscope import read_full_papers as bioscope_full_papers
from mightnot.corpus.sources.negation_pairs import NegationPair
from mightnot.corpus.sources.negation_pairs import read_pairs as negation_pairs
from mightnot.corpus.sources.science_certainty import RatedFinding
from mightnot.corpus.sources.science_certainty import read_findings as science_certainty
from mightnot.schema.rows import Row

__all__ = [
    "NegationPair",
    "RatedFinding",
    "bioscope_full_papers",
    "cdsco_dev",
    "negation_pairs",
    "negex_scoring_half",
    "science_certainty",
]


def cdsco_dev() -> list[Row]:
    return cdsco.read_part("dev")


def negex_scoring_half() -> list[negex.Finding]:
    return negex.read_half(scoring=True)
