"""The dev part of the STS benchmark: pairs of sentences that people rated from 0 to 5 for similarity."""

import csv

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="stsb",
    use="only scores",
    credit="Cer et al., SemEval 2017",
    terms="scores CC BY-SA 4.0",
    url=on_github("PhilipMay/stsb-multi-mt", "30de0dec4ee199b7f42351d3f1a0b19592955385", "data"),
    hashes={
        "stsb-en-dev.csv": "d29586e96558c4eb52cf5ea5d14e9c24d3bf0e44f111b017caba43a5adc33226",
    },
)


def read_pairs() -> list[tuple[str, str, float]]:
    return [(left, right, float(rating)) for left, right, rating in csv.reader(filled_lines(SOURCE.fetch_all()))]
