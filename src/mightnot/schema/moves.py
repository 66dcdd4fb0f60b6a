"""A change that is asked of a statement's latents, and what a corpus teaches about one."""

from dataclasses import dataclass

# "Seems to" and "may" lie near the mean of the uncertain class, and a plain statement at the mean of the other.
_CERTAINTY_AT_CLASS_MEAN = 0.55


@dataclass(frozen=True, slots=True)
class Move:
    """`target` is the new value of a factor's latent: 0 at its first class's mean, and 1 at its second's.

    A `graded` move is to that very value, and any other is to anywhere in the class. With `at`, the latent is that
    word's and not the sentence's; the rest of the sentence then stays as it is, unless the move `mends` it.
    """

    factor: str
    target: float
    graded: bool = False
    at: int | None = None
    mends: bool = False

    @property
    def adds(self) -> bool:
        return self.target > 0


@dataclass(frozen=True, slots=True)
class Lesson:
    """The `tags` that make a move, or the key of the reason to refuse it; and outputs that are `good` or `bad`.

    Tags alone, with no good output, show how the move is made and leave open whether it should be.
    """

    move: Move
    tags: dict[int, str] | None = None
    refusal: str | None = None
    good: tuple[str, ...] = ()
    bad: tuple[str, ...] = ()


def latent_of(certainty: float) -> float:
    return (1 - certainty) / (1 - _CERTAINTY_AT_CLASS_MEAN)
