"""The rewriter's two jobs: to propose edits that make a move, and to judge an edited statement."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log, tanh
from typing import NamedTuple

import numpy as np

from mightnot.arrays import Floats, softmax
from mightnot.editing.differences import Alignment
from mightnot.editing.proposals import likeliest_edits
from mightnot.editing.steering import judge_steering, steering
from mightnot.model.reader import Reader, Statement
from mightnot.schema.assets import Assets
from mightnot.schema.moves import Move

UNCALIBRATED = {"verdict": 1.0}


class Task(NamedTuple):
    statement: Statement
    move: Move
    spared: Container[int] = ()


@dataclass(frozen=True)
class Proposals:
    """`outcome` is the log-odds that the move should be made at all, and `refusal` the reason against, if any."""

    edits: Iterator[tuple[str, float]]
    outcome: float
    refusal: str | None


class Judge:
    def __init__(self, reader: Reader, assets: Assets, calibration: Mapping[str, float]) -> None:
        self.reader, self.assets, self.calibration = reader, assets, calibration or UNCALIBRATED
        self.factors = [factor.name for factor in reader.factors]

    def propose(self, tasks: Sequence[Task], contractions: bool | None = None) -> list[Proposals]:
        states = [_states(task.statement) for task in tasks]
        features = [steering(task.move, self.factors, len(task.statement.words)) for task in tasks]
        found = []
        for (statement, _, spared), (logits, votes) in zip(
            tasks, self.reader.runtime.rewriter_logits(states, features), strict=True
        ):
            tags, probabilities = self.assets.rewriter_tags, softmax(logits)
            edits = likeliest_edits(statement.text, statement.words, tags, probabilities, spared, contractions)
            shares = softmax(_counted(votes)[:-1]) + 1e-9
            refusal = self.assets.rewriter_refusals[int(shares[1:].argmax())] if shares[0] < 0.5 else None
            if spared and int(probabilities[:, 0].argmin()) in spared:
                refusal = "quoted"
            found.append(Proposals(edits, log(shares[0] / shares[1:].sum()), refusal))
        return found

    def verdicts(self, edits: Sequence[tuple[Task, Statement, Alignment]]) -> list[float]:
        """The log-odds that each output is good English and makes its task's move."""
        states = [
            np.concatenate([_states(output), _states(task.statement)[alignment.removed]])
            for task, output, alignment in edits
        ]
        features = [judge_steering(task.move, self.factors, alignment) for task, _, alignment in edits]
        return [float(_counted(votes)[-1]) for _, votes in self.reader.runtime.rewriter_logits(states, features)]

    def confidence(self, signs: Mapping[str, float]) -> float:
        odds = sum(weight * signs.get(name, 0.0) for name, weight in self.calibration.items())
        return 0.5 + 0.5 * tanh(odds / 2)


def signs_of(move: Move, alignment: Alignment, verdict: float, outcome: float, tags: float) -> dict[str, float]:
    """What `confidence` is a weighted sum of, on the scale of log-odds."""
    direction = f"{'add' if move.adds else 'remove'} {move.factor}"
    found = {"verdict": verdict, "outcome": outcome, f"tags, {direction}": tags, direction: 1.0}
    return found | {"aimed": float(move.at is not None and not move.mends), "places": log(len(alignment.changes) or 1)}


def _states(statement: Statement) -> Floats:
    assert statement.word_states is not None
    return statement.word_states


def _counted(votes: Floats) -> Floats:
    """Mirrors `counted_votes`."""
    return votes.sum(0) / len(votes) + votes.max(0)
