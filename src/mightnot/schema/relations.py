"""How two statements stand to each other, and what a corpus teaches about that."""

from dataclasses import dataclass
from typing import Literal, get_args

Relation = Literal["agrees", "contradicts", "unrelated", "unsure"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
AGREES, CONTRADICTS, UNRELATED, UNSURE = RELATIONS


@dataclass(frozen=True, slots=True)
class Counterpart:
    """A text that has one of `relations` to a row's.

    `claims` holds the (start, end) of the claim that decides it in the row's text and in this one. None is all of it.
    """

    text: str
    relations: tuple[Relation, ...]
    claims: tuple[tuple[int, int] | None, tuple[int, int] | None] = (None, None)
