"""Rewriting with the rewriter: one move at a time, each candidate read again, checked and judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from math import inf, log
from typing import NamedTuple

from mightnot.editing.differences import Alignment
from mightnot.editing.tags import JUDGED_REFUSALS
from mightnot.model.goals import Goal
from mightnot.model.judging import Judge, Proposals, Task, signs_of
from mightnot.model.reader import Statement
from mightnot.model.rewriting import TOO_LONG, UNSURE, Outcome, Sentence
from mightnot.model.versions import Version, fault_of, planned
from mightnot.model.word_reader import Passage, WordReader
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.moves import Move, latent_of

NO_VERB = "the word aimed at is no verb here; aim at a verb of the claim"
CANDIDATES = 3
# The judge chooses only among edits about as likely as each other: given more, it picks the few that fool it.
RIVAL_GAP = log(1.3)
# Below these log-odds of an edit, only the first is tried.
HOPELESS = -2.0
# Other wordings of a hedge lie elsewhere along the latent.
OTHER_CERTAINTIES = (0.75, 0.52, 0.62, 0.42, 0.85, 0.25, 0.93)


class _Candidate(NamedTuple):
    task: Task
    outcome: float
    text: str
    odds: float


@dataclass
class _Search:
    """The search for one move of one sentence. The first task is the move itself."""

    version: Version
    tasks: list[Task]
    wanted: int
    first: Iterator[_Candidate] = field(init=False)
    others: Iterator[_Candidate] = field(init=False)
    found: list[Version] = field(default_factory=list)
    reason: str | None = None
    least_odds: float = -inf

    def next_rival(self) -> _Candidate | None:
        if (candidate := next(self.first, None)) and candidate.odds < self.least_odds:
            self.first = chain([candidate], self.first)
            return None
        return candidate


class Rewriter:
    def __init__(self, words: WordReader, judge: Judge, min_confidence: float) -> None:
        self.words, self.reader, self.judge, self.min_confidence = words, words.reader, judge, min_confidence

    def rewrite(self, sentences: Sequence[Sentence], goal: Goal) -> list[Outcome]:
        reads_words = goal.flips or goal.hedged is not None or any(sentence.aim for sentence in sentences)
        outcomes = [Outcome() for _ in sentences]
        plans: dict[int, tuple[Version, list[Move]]] = {}
        for at, (statement, passage) in enumerate(self._read([one.text for one in sentences], reads_words)):
            if statement.word_states is not None:
                version = self._first_version(sentences[at], statement, passage)
                if sentences[at].aim and version.aim is None:
                    outcomes[at] = Outcome(reason=NO_VERB)
                else:
                    plans[at] = planned(version, goal)
            elif reads_words or any(statement.classes[name] != index for name, index in goal.states.items()):
                outcomes[at] = Outcome(reason=TOO_LONG)
        while plans := {at: plan for at, plan in plans.items() if plan[1]}:
            searches = [_search(version, moves[0], goal, len(moves) == 1) for version, moves in plans.values()]
            self._run(searches, goal, reads_words)
            for (at, (_, moves)), search in zip(list(plans.items()), searches, strict=True):
                if search.found and len(moves) > 1:
                    plans[at] = (search.found[0], moves[1:])
                else:
                    outcomes[at] = _outcome(sentences[at], search, goal)
                    del plans[at]
        return outcomes

    def _read(self, texts: list[str], reads_words: bool) -> list[tuple[Statement, Passage | None]]:
        statements = self.reader.read(texts, keep_states=True, keep_units=reads_words)
        passages = iter(self.words.label([one for one in statements if one.unit_states is not None]))
        return [(one, None if one.unit_states is None else next(passages)) for one in statements]

    def _first_version(self, sentence: Sentence, statement: Statement, passage: Passage | None) -> Version:
        def within(start: int, end: int) -> list[int]:
            return [at for at, word in enumerate(statement.words) if word.start < end and start < word.end]

        version = Version(self.words, statement, passage)
        if sentence.aim:
            version.aim = version.claims.aimed_word(within(*sentence.aim) or range(len(statement.words)))
        quotes = [within(*span) for span in sentence.quotes]
        version.quoted = frozenset(at for words in quotes if version.aim not in words for at in words)
        return version

    def _run(self, searches: list[_Search], goal: Goal, reads_words: bool) -> None:
        """The answer is settled before any alternative is tried, so asking for some does not change it."""
        proposed = iter(self.judge.propose([task for one in searches for task in one.tasks], goal.contractions))
        for search in searches:
            own = [(task, next(proposed)) for task in search.tasks]
            search.first, search.others = _candidates(own, search.wanted)
            if refusal := own[0][1].refusal:
                search.reason = JUDGED_REFUSALS.get(refusal, refusal)
        open_ = searches
        while tries := [(one, candidate) for one in open_ if (candidate := one.next_rival())]:
            self._try(tries, goal, reads_words)
            open_ = [one for one, _ in tries]
        for search in searches:
            search.found.sort(key=lambda found: -found.confidence)
        while tries := [
            (one, candidate)
            for one in searches
            if 0 < len(one.found) < one.wanted and (candidate := next(one.first, None) or next(one.others, None))
        ]:
            self._try(tries, goal, reads_words)

    def _try(self, tries: list[tuple[_Search, _Candidate]], goal: Goal, reads_words: bool) -> None:
        least = self.min_confidence if goal.min_confidence is None else goal.min_confidence
        passed = []
        read = self._read([candidate.text for _, candidate in tries], reads_words)
        for (search, (task, outcome, _, odds)), (statement, passage) in zip(tries, read, strict=True):
            if statement.word_states is None:
                search.reason = search.reason or TOO_LONG
                continue
            alignment = Alignment(task.statement.words, statement.words)
            after = search.version.edited(statement, passage, alignment)
            if fault := fault_of(search.version, after, alignment, task.move, goal):
                search.reason = search.reason or fault
            else:
                passed.append((search, after, (task, statement, alignment), outcome, odds))
        verdicts = self.judge.verdicts([edit for _, _, edit, _, _ in passed])
        for (search, after, (task, _, alignment), outcome, odds), verdict in zip(passed, verdicts, strict=True):
            search.least_odds = max(search.least_odds, odds - RIVAL_GAP)
            after.confidence *= self.judge.confidence(signs_of(task.move, alignment, verdict, outcome, odds))
            if after.confidence >= least:
                search.found.append(after)
            else:
                search.reason = search.reason or UNSURE


def _search(version: Version, move: Move, goal: Goal, is_last: bool) -> _Search:
    move, wanted = replace(move, at=version.aim), goal.wanted if is_last else 1
    moves = [move]
    if wanted > 1 and move.factor == UNCERTAINTY.name and move.adds and not move.graded:
        moves += [replace(move, target=latent_of(certainty), graded=True) for certainty in OTHER_CERTAINTIES]
    return _Search(version, [Task(version.statement, one, version.quoted) for one in moves], wanted)


def _candidates(
    proposed: list[tuple[Task, Proposals]], wanted: int
) -> tuple[Iterator[_Candidate], Iterator[_Candidate]]:
    """Those that may become the answer, and those that are only alternatives: each task's best, and then the rest."""
    seen = set()

    def likeliest(task: Task, proposals: Proposals, count: int) -> Iterator[_Candidate]:
        for text, odds in islice(proposals.edits, count if proposals.outcome > HOPELESS else 1):
            if text not in seen:
                seen.add(text)
                yield _Candidate(task, proposals.outcome, text, odds)

    others = chain(*(likeliest(*one, 1) for one in proposed[1:]), likeliest(*proposed[0], wanted))
    return likeliest(*proposed[0], CANDIDATES), others


def _outcome(sentence: Sentence, search: _Search, goal: Goal) -> Outcome:
    if not search.found:
        return Outcome(reason=search.reason or UNSURE)
    # A later move may have undone an earlier one.
    states = {**goal.states, **({} if goal.hedged is None else {UNCERTAINTY.name: goal.hedged})}
    found = [one for one in search.found if all(one.has(name, goal) == state for name, state in states.items())]
    if not found:
        return Outcome(reason="no edit reaches both of the states asked for")
    if found[0].statement.text == sentence.text:
        return Outcome()
    wordings = [one.statement.text for one in found if one.statement.text != sentence.text][: goal.wanted]
    return Outcome(wordings, confidence=found[0].confidence)
