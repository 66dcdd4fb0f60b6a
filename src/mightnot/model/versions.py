"""A sentence on its way to a goal: which moves it needs, and whether an edit made one."""

from dataclasses import dataclass, replace
from functools import cached_property

from mightnot.editing.differences import Alignment
from mightnot.editing.tags import JUDGED_REFUSALS
from mightnot.model.claims import Claims
from mightnot.model.drift import has_moved
from mightnot.model.goals import Goal
from mightnot.model.reader import Statement
from mightnot.model.word_reader import Passage, WordReader
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.moves import Move, latent_of
from mightnot.schema.rows import Cue
from mightnot.schema.word_labels import HEDGE_KINDS

# A hedge that reads this near the certainty asked for is left as it is.
CERTAINTY_TOLERANCE = 0.07


@dataclass
class Version:
    """`aim` and `quoted` are places among the words. Only a goal that needs the words' latents reads a `passage`."""

    words: WordReader
    statement: Statement
    passage: Passage | None = None
    aim: int | None = None
    quoted: frozenset[int] = frozenset()
    confidence: float = 1.0

    @cached_property
    def claims(self) -> Claims:
        assert self.passage
        return Claims(self.words, self.passage)

    @cached_property
    def cues(self) -> list[Cue]:
        assert self.passage
        return self.words.cues(self.passage)

    def has(self, factor: str, goal: Goal) -> bool:
        if self.aim is not None:
            return self.claims.has(factor, self.aim)
        if factor == UNCERTAINTY.name and goal.hedged is not None:
            return any(cue.kind in HEDGE_KINDS for cue in self.cues)
        return bool(self.statement.classes[factor])

    def edited(self, statement: Statement, passage: Passage | None, alignment: Alignment) -> "Version":
        aim = None if self.aim is None else alignment.follow(self.claims.head_of(self.aim))
        quoted = frozenset(at for at, origin in enumerate(alignment.origins) if origin in self.quoted)
        return Version(self.words, statement, passage, aim, quoted, self.confidence)


def planned(version: Version, goal: Goal) -> tuple[Version, list[Move]]:
    """The moves that lead to the goal. Cues are removed before any is added, so each edit meets the plainest text."""
    if goal.flips:
        return _flip(version)
    moves = [Move(name, index) for name, index in goal.states.items() if version.has(name, goal) != index]
    if version.aim is not None:
        # A claim has no condition or choice of its own to lose, only hedges.
        moves = [replace(move, graded=move.factor == UNCERTAINTY.name and not move.adds) for move in moves]
    if goal.hedged is not None:
        is_hedged = version.has(UNCERTAINTY.name, goal)
        if is_hedged and not (goal.hedged and _is_as_certain(version, goal.certainty)):
            moves.append(Move(UNCERTAINTY.name, 0, graded=True))
            is_hedged = False
        if goal.hedged and not is_hedged:
            target = 1 if goal.certainty is None else latent_of(goal.certainty)
            moves.append(Move(UNCERTAINTY.name, target, graded=goal.certainty is not None))
    return version, sorted(moves, key=lambda move: (move.adds, move.factor))


def _is_as_certain(version: Version, certainty: float | None) -> bool:
    if certainty is None:
        return True
    read = version.words.certainty(version.passage) if version.passage and version.aim is None else None
    return read is not None and abs(read - certainty) <= CERTAINTY_TOLERANCE


def _flip(version: Version) -> tuple[Version, list[Move]]:
    """The sentence's own latent moves, unless a negation outside the main claim has to stay."""
    name = NEGATION.name
    negations = sum(cue.factor == name for cue in version.cues)
    main = version.claims.main if negations else None
    if main is None or (negations == 1 and version.claims.has(name, main)):
        return version, [Move(name, int(not negations))]
    return replace(version, aim=main), [Move(name, int(not version.claims.has(name, main)), mends=True)]


def fault_of(before: Version, after: Version, alignment: Alignment, move: Move, goal: Goal) -> str | None:
    """Why the edit did not make the move, going by the latents of the new text."""
    if after.has(move.factor, goal) != move.adds:
        return f"no edit that was found changes the {move.factor}"
    # An aimed edit has a check of its own, which is not upset by a "can" in another clause.
    for other in before.statement.classes.keys() - {move.factor} if before.aim is None else ():
        if has_moved(before.words.reader, before.statement, after.statement, other):
            return f"the edit would change the {other} too"
    if not before.quoted.isdisjoint(alignment.removed):
        return JUDGED_REFUSALS["quoted"]
    if before.aim is not None and not move.mends and _flips_another_claim(before, after, alignment, move):
        return "the edit would change another claim too"
    return None


def _flips_another_claim(before: Version, after: Version, alignment: Alignment, move: Move) -> bool:
    """A claim under the cue that came or went follows it, as "works" does in "I don't think it works"."""
    assert before.aim is not None
    marked = after if move.adds else before
    changed = alignment.added if move.adds else alignment.removed
    words = marked.statement.words
    scopes = [
        span
        for cue in marked.cues
        if cue.factor == move.factor and any(cue.start <= words[at].start < cue.end for at in changed)
        for span in cue.scope
    ]
    for old in set(before.claims.heads) - {before.claims.head_of(before.aim), *alignment.removed}:
        new = alignment.follow(old)
        is_governed = any(start <= words[new if move.adds else old].start < end for start, end in scopes)
        if before.claims.has(move.factor, old) != after.claims.has(move.factor, new) and not is_governed:
            return True
    return False
