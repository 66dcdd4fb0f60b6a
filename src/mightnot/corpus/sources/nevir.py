"""NevIR: two questions and two passages that differ by a negation. Each passage answers one question."""

import json
from typing import NamedTuple

from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="nevir",
    use="the first 400 rows tune; the rest only score",
    credit="Weller et al., EACL 2024",
    terms="none stated in this copy",
    url=on_github("AdamF-Optimizer/IR_llm_negation_rewriting", "33ae782b421d03609035c36b60db2851f0bcfd40", "DPR/data"),
    hashes={
        "NevIR_test_final.json": "54966e458db57107785599eb07ae24fb8a01f2cd52c3e0c263f2899795d8dbfe",
    },
)
TUNING_ROWS = 400


class Twins(NamedTuple):
    questions: tuple[str, str]
    passages: tuple[str, str]


def read_twins() -> list[Twins]:
    records = json.loads(SOURCE.fetch_all()[0].read_bytes())
    return [Twins((record["q1"], record["q2"]), (record["doc1"], record["doc2"])) for record in records]
