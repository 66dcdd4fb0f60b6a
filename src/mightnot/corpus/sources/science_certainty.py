"""Scientific findings that people rated for certainty (Pei and Jurgens, 2021)."""

import json
from dataclasses import dataclass
from pathlib import Path

from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="science-certainty",
    use="only scores",
    credit="Pei and Jurgens, EMNLP 2021",
    terms="repository MIT",
    url=on_github(
        "Jiaxin-Pei/Certainty-in-Science-Communication",
        "39a786360c213abccbc0bb2a16640b0316f5175f",
        "data/annotated_data",
    ),
    hashes={
        "sentence-level-certainty.jsonl": "16abc9ca0f00aab2e8e0a10b115f4044acc2899d02d480227b687605da32d79d",
    },
    scored_texts=lambda: (finding.text for finding in read_findings()),
)


@dataclass(frozen=True)
class RatedFinding:
    """`certainty` runs from 1 (uncertain) to 6 (certain)."""

    text: str
    certainty: float


def read_findings(file: Path | None = None) -> list[RatedFinding]:
    lines = (file or SOURCE.fetch_all()[0]).read_bytes().splitlines()
    records = [json.loads(line) for line in lines if line.strip()]
    return [RatedFinding(record["finding"], float(record["sentence-level-certainty"])) for record in records]
