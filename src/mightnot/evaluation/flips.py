"""Controlled generation: the directions of a factor, and a model's attempts at them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mightnot.evaluation.study import Latents, Mask, Section, Study, take
from mightnot.schema.factors import Factor

_EXAMPLES_OF_EACH_OUTCOME = 3


@dataclass(frozen=True)
class Flips:
    """Attempts to move `rows` of the scored split to one class. `written` is False where none came."""

    rows: np.ndarray
    inputs: list[str]
    outputs: list[str]
    written: Mask
    reasons: list[str | None]

    def examples(self, succeeded: Mask) -> list[Section]:
        """The first few successes and failures, which are in random order."""
        return [
            {
                "input": self.inputs[index],
                "output": self.outputs[index],
                "success": bool(succeeded[index]),
                "reason": self.reasons[index],
            }
            for outcome in (succeeded, ~succeeded)
            for index in np.flatnonzero(outcome)[:_EXAMPLES_OF_EACH_OUTCOME]
        ]


def directions(study: Study) -> Iterator[tuple[Factor, str, int, Mask]]:
    """Each factor, direction, target class, and the rows that are labelled with another class."""
    for factor in study.model.factors:
        yes_or_no = all(isinstance(value, bool) for value in factor.classes)
        targets = list(enumerate(factor.classes))
        for target, value in sorted(targets, key=lambda pair: not pair[1]) if yes_or_no else targets:
            name = ("add" if value else "remove") if yes_or_no else f"to {value}"
            sources = study.scored.labelled(factor) & (study.scored.labels[factor.name] != target)
            yield factor, name, target, sources


def flip(study: Study, factor: Factor, target: int, rows: np.ndarray, latents: Latents | None) -> Flips:
    """Sample text from the given `latents` of the scored split; with None, decode its means greedily."""
    inputs = [study.scored.texts[row] for row in rows]
    if not study.model.generative:
        return _rewrite(study, factor, target, rows, inputs)
    steered = take(latents or study.scored.posterior.mean, rows)
    steered[factor.name][:] = study.model.class_means[factor.name][target]
    outputs = study.model.decode(steered, method="sample" if latents else "greedy", seed=study.seed)
    return Flips(rows, inputs, outputs, np.ones(len(rows), dtype=bool), [None] * len(rows))


def _rewrite(study: Study, factor: Factor, target: int, rows: np.ndarray, inputs: list[str]) -> Flips:
    # Rewriting has no randomness, so both protocols share its answers.
    if fresh := [text for text in inputs if (factor.name, target, text) not in study.rewrites]:
        state: dict[str, Any] = {factor.field: factor.classes[target]}
        answers = study.model.rewrite(fresh, **state)
        for text, answer in zip(fresh, answers, strict=True):
            study.rewrites[factor.name, target, text] = answer
    records = [study.rewrites[factor.name, target, text] for text in inputs]
    return Flips(
        rows,
        inputs,
        [record.rewrite for record in records],
        np.array([record.status == "changed" for record in records]),
        [None if record.status == "changed" else record.reason or record.status for record in records],
    )
