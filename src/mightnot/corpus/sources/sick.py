"""SICK: pairs of captions that people labelled as entailment, contradiction or neutral."""

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="sick",
    use="only scores",
    credit="Marelli et al., LREC 2014",
    terms="CC BY-NC-SA 3.0",
    url=on_github("brmson/dataset-sts", "e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081", "data/sts/sick2014"),
    hashes={
        "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
    },
)


def read_pairs() -> list[tuple[str, str, str]]:
    """Two captions, and their label in lower case."""
    _, *rows = (line.strip().split("\t") for line in filled_lines(SOURCE.fetch_all()))
    return [(left, right, label.lower()) for _, left, right, _, label in rows]
