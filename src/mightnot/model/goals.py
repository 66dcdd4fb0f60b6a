"""What a call of `rewrite` or `flip` asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from mightnot.errors import InputError

# No hedge is weaker than "almost certainly", so from here up a statement is plain.
PLAIN_FROM = 0.97


@dataclass(frozen=True)
class Goal:
    """`states` holds each factor's class. A `certainty` comes with the `hedged` that it implies."""

    states: Mapping[str, int] = field(default_factory=dict)
    hedged: bool | None = None
    certainty: float | None = None
    flips: bool = False
    wanted: int = 1
    contractions: bool | None = None
    min_confidence: float | None = None

    @property
    def removes(self) -> bool:
        return 0 in self.states.values() or self.hedged is False


def hedging_goal(hedged: object, certainty: object) -> tuple[bool | None, float | None]:
    is_hedged, grade = checked_switch("hedged", hedged), checked_share("certainty", certainty)
    if grade is None:
        return is_hedged, None
    if is_hedged not in (None, grade < PLAIN_FROM):
        raise InputError(f"hedged={is_hedged} and certainty={grade:g} contradict each other; give one")
    return (True, grade) if grade < PLAIN_FROM else (False, None)


def checked_switch(name: str, value: object) -> bool | None:
    if value is not None and not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is {value!r}; give True or False")
    return None if value is None else bool(value)


def checked_share(name: str, value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} is {value!r}; give a number from 0 to 1")
    return float(value)
