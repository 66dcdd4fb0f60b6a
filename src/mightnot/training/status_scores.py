"""How many of the held-out terms get their status, from a trained model and from the one that it started from."""

from collections.abc import Iterator, Sequence

from mightnot.corpus.statuses import gold_statuses
from mightnot.corpus.store import Corpus
from mightnot.model import Model, load
from mightnot.schema.rows import Row


def statuses_right(model: Model, rows: Sequence[Row]) -> list[bool]:
    """For each term that has a status, whether `assess` gives it. A row is one passage, as it is in training."""
    gold = [gold_statuses(row) for row in rows]
    found = model.assess([row.text for row in rows], spans=gold, segment="none")
    return [
        one.status == own[one.start, one.end] for own, findings in zip(gold, found, strict=True) for one in findings
    ]


def status_lines(model: Model, corpus: Corpus) -> Iterator[str]:
    splits = {name: [row for row in corpus.splits[name] if gold_statuses(row)] for name in ("dev", "test")}
    if not (model.assesses and any(splits.values())):
        return
    source = model.recipe.training.start_from
    start = load(source) if source else None
    for name, rows in splits.items():
        if right := statuses_right(model, rows):
            line = f"Status accuracy on {len(right):,} {name} terms: {sum(right) / len(right):.3f}"
            if start and start.assesses:
                line += f", from {sum(statuses_right(start, rows)) / len(right):.3f} before training"
            yield line
