"""SemAntoNeg: a sentence, and its paraphrase among a negation and an opposite of it."""

import json
from typing import NamedTuple

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="semantoneg",
    use="only scores",
    credit="Vahtola et al., BlackboxNLP 2022",
    terms="CC BY 4.0",
    url=on_github("Helsinki-NLP/SemAntoNeg", "6b059edbfc60dfb0872d863adecbeddd6121e8d3", "").rstrip("/"),
    hashes={
        "SemAntoNeg_v1.0.json": "2d1435c1ae5e6c768581660c8d86834c3e394fd74ea685f0349f0def704796f7",
    },
)


class Choice(NamedTuple):
    text: str
    options: list[str]
    answer: int


def read_choices() -> list[Choice]:
    records = map(json.loads, filled_lines(SOURCE.fetch_all()))
    return [Choice(record["input"], record["sentences"], record["label"]) for record in records]
