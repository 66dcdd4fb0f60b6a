"""Which rows make up each step's batch."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mightnot.corpus.records import gold_labels
from mightnot.schema.rows import Row


def grouped(rows: Sequence[Row]) -> list[list[Row]]:
    """Rows that share a `group`, together; every other row alone."""
    groups: dict[str | int, list[Row]] = {}
    for index, row in enumerate(rows):
        groups.setdefault(row.group or index, []).append(row)
    return list(groups.values())


class _Stream:
    """An endless run of shuffled passes over some groups, `per_step` at a time."""

    def __init__(self, groups: list[list[Row]], per_step: int, seed: tuple[int, int]) -> None:
        self.groups, self.per_step, self.seed = groups, per_step, seed
        self._shuffled = (-1, np.arange(0))

    def at(self, step: int) -> list[Row]:
        rows = []
        for place in range(step * self.per_step, (step + 1) * self.per_step):
            epoch, index = divmod(place, len(self.groups))
            if epoch != self._shuffled[0]:
                self._shuffled = (
                    epoch,
                    np.random.default_rng([*self.seed, epoch]).permutation(len(self.groups)),
                )
            rows += self.groups[self._shuffled[1][index]]
        return rows


def _label_streams(rows: Sequence[Row], counts: Mapping[str, int], seed: int) -> Iterator[_Stream]:
    found: dict[str, list[list[Row]]] = {label: [] for label, count in counts.items() if count}
    for row in rows:
        given = {span.label for span in row.spans}
        if first := next((label for label in found if label in given), None):
            found[first].append([row])
    for number, (label, groups) in enumerate(found.items(), start=2):
        if groups:
            yield _Stream(groups, counts[label], (seed, number))


class MixingSampler:
    """Gold and weak rows at a set ratio. A batch depends on the step alone, so resuming needs no state.

    A group counts as one draw, and as gold if any of its labels is. An epoch is one pass over the weak rows.
    `extra` holds, by word label, how many more rows that have it each batch gets. A row serves its first such label.
    """

    def __init__(
        self, rows: Sequence[Row], batch_size: int, gold_share: float, seed: int, extra: Mapping[str, int] | None = None
    ) -> None:
        gold: list[list[Row]] = []
        weak: list[list[Row]] = []
        for group in grouped(rows):
            (gold if any(row.gold or gold_labels(row) for row in group) else weak).append(group)
        gold_count = round(batch_size * gold_share) if gold and weak else batch_size * bool(gold)
        self._gold = _Stream(gold, gold_count, (seed, 0))
        self._weak = _Stream(weak, batch_size - gold_count, (seed, 1))
        self._extra = list(_label_streams(rows, extra or {}, seed))
        paced = self._weak if self._weak.per_step else self._gold
        self.steps_per_epoch = -(-len(paced.groups) // paced.per_step)

    def batch(self, step: int) -> list[Row]:
        return [row for stream in (self._gold, self._weak, *self._extra) for row in stream.at(step)]
