"""Rewriting with the edit decoder, for a model with no rewriter: one factor at a time, each candidate checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mightnot.arrays import Floats
from mightnot.editing.mends.tag_search import Proposal, TagSearch
from mightnot.editing.tags import REFUSALS
from mightnot.model.drift import has_moved
from mightnot.model.reader import Reader, Statement
from mightnot.model.rewriting import TOO_LONG, UNSURE, Outcome, Targets
from mightnot.schema.assets import Assets

WORDS_PER_PASS = 4096
CHECKS_PER_WORDING = 2


@dataclass
class _Attempt:
    """The search for one statement's flip."""

    statement: Statement
    proposals: list[Proposal] = field(default_factory=list)
    accepted: list[Statement] = field(default_factory=list)
    reason: str | None = None


class Editor:
    def __init__(self, reader: Reader, assets: Assets, min_confidence: float) -> None:
        self.reader, self.assets = reader, assets
        self.search = TagSearch(assets, min_confidence)
        self.names = [factor.name for factor in reader.factors]

    def rewrite(self, statements: Sequence[Statement], targets: Targets, wanted: int) -> list[Outcome]:
        attempts = [_Attempt(statement, accepted=[statement]) for statement in statements]
        # Cues are removed before any is added, so that each edit meets the plainest sentence.
        steps = sorted(targets.items(), key=lambda target: (target[1], self.names.index(target[0])))
        for step, (name, target) in enumerate(steps, start=1):
            places = [at for at, one in enumerate(attempts) if one.accepted and one.accepted[0].classes[name] != target]
            flips = self._flip([attempts[at].accepted[0] for at in places], name, wanted, step < len(steps))
            for at, flip in zip(places, flips, strict=True):
                attempts[at] = flip
        return [self._outcome(attempt, targets) for attempt in attempts]

    def _outcome(self, attempt: _Attempt, targets: Targets) -> Outcome:
        if not attempt.accepted:
            return Outcome(reason=attempt.reason or UNSURE)
        # A later step may have undone an earlier one.
        wordings = [one.text for one in attempt.accepted if all(one.classes[n] == i for n, i in targets.items())]
        return Outcome(wordings, None if wordings else "no edit reaches both of the states asked for")

    def _flip(self, statements: list[Statement], name: str, wanted: int, keep_states: bool) -> list[_Attempt]:
        attempts = [_Attempt(statement) for statement in statements]
        for attempt in attempts:
            if attempt.statement.word_states is None:
                attempt.reason = TOO_LONG
        readable = [attempt for attempt in attempts if not attempt.reason]
        for variant in range(self.assets.variants):
            open_ = [one for one in readable if len(one.accepted) < wanted and self._has(one, name, variant)]
            self._propose(open_, name, variant)
            for _ in range(CHECKS_PER_WORDING):
                self._check([attempt for attempt in open_ if attempt.proposals], name, keep_states)
        for attempt in attempts:
            attempt.accepted = attempt.accepted[:wanted]
        return attempts

    def _has(self, attempt: _Attempt, name: str, variant: int) -> bool:
        """Whether training had this wording; only adding some factors has more than one."""
        return variant == 0 or (not attempt.statement.classes[name] and name in self.assets.varied)

    def _propose(self, attempts: list[_Attempt], name: str, variant: int) -> None:
        for attempt, logits in zip(attempts, self._logits(attempts, name, variant), strict=True):
            statement = attempt.statement
            others = [at for other in self.names if other != name for at in self.reader.cue_words(statement, other)]
            attempt.proposals, refusal = self.search.propose(statement.text, statement.words, logits, others)
            if refusal and not attempt.reason:
                attempt.reason = REFUSALS.get(refusal, refusal)

    def _logits(self, attempts: list[_Attempt], name: str, variant: int) -> Iterator[Floats]:
        if not attempts:
            return
        states = [one.statement.word_states for one in attempts if one.statement.word_states is not None]
        lengths = [len(words) for words in states]
        # The move from the statement's class mean to the other: a rise or a fall of this factor's latent.
        falls = np.repeat([attempt.statement.classes[name] for attempt in attempts], lengths)
        count = len(self.names)
        features = np.eye(2 * count * self.assets.variants, dtype=np.float32)
        steering = features[(2 * variant + falls) * count + self.names.index(name)]
        joined = np.concatenate(states)
        passes = (slice(at, at + WORDS_PER_PASS) for at in range(0, len(joined), WORDS_PER_PASS))
        logits = np.concatenate([self.reader.runtime.edit_logits(joined[rows], steering[rows]) for rows in passes])
        yield from np.split(logits, np.cumsum(lengths)[:-1])

    def _check(self, attempts: list[_Attempt], name: str, keep_states: bool) -> None:
        """Read each attempt's best remaining proposal; one that passes ends this wording's search."""
        candidates = self.reader.read([attempt.proposals.pop(0).text for attempt in attempts], keep_states)
        for attempt, candidate in zip(attempts, candidates, strict=True):
            before = attempt.statement
            moved = [one for one in self.names if one != name and has_moved(self.reader, before, candidate, one)]
            if candidate.classes[name] == before.classes[name]:
                attempt.reason = attempt.reason or f"no edit that was found changes the {name}"
            elif moved:
                attempt.reason = attempt.reason or f"the edit would change the {moved[0]} too"
            else:
                attempt.proposals = []
                if all(candidate.text != earlier.text for earlier in attempt.accepted):
                    attempt.accepted.append(candidate)
