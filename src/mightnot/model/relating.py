"""How two texts stand to each other, claim by claim, by the comparer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mightnot.arrays import Floats, Ids, best_reach, softmax
from mightnot.model.antecedents import antecedents
from mightnot.model.partners import Partners
from mightnot.model.passages import SplitText
from mightnot.model.reader import Reader, Statement, in_passes
from mightnot.model.records import Evidence
from mightnot.runtime.base import length_sorted_batches
from mightnot.schema.relations import AGREES, CONTRADICTS, RELATIONS, UNRELATED, UNSURE, Relation
from mightnot.schema.rows import Offsets
from mightnot.text.pieces import Pieces, pair_order
from mightnot.text.quantities import differ, quantities
from mightnot.text.questions import is_yes_or_no
from mightnot.text.words import Word

PIECES_PER_BATCH = 1024
# One contradiction outweighs any agreement, and so does one claim that is left open.
PRECEDENCE = (CONTRADICTS, UNSURE, AGREES, UNRELATED)
# How strongly the sentence that bears most on a claim outweighs the others.
FOCUS = 4
SURE_FROM = 0.15
_UNRELATED, _UNSURE = map(RELATIONS.index, (UNRELATED, UNSURE))


@dataclass(eq=False)
class Sentence:
    """A sentence or a window of one, whose first `lead` words are borrowed. The rest is filled when it is read."""

    words: list[Word]
    lead: int = 0
    statement: Statement = field(init=False)
    pieces: Pieces = field(init=False)
    codes: Floats = field(init=False)

    @cached_property
    def quantities(self) -> set[float | str]:
        return quantities(self.words)


Pair = tuple[Sentence, Sentence]


class Sentences:
    """A text as its sentences. `worded` are those that have more than punctuation."""

    def __init__(self, split: SplitText) -> None:
        self.text = split.text
        self.sentences = [Sentence(words) for at in range(len(split.spans)) for words in split.windows(at)]
        self.worded = [one for one in self.sentences if any(word.text[0].isalnum() for word in one.words)]

    @cached_property
    def in_context(self) -> list[Sentence]:
        """One that opens with a pronoun also stands with that spelled out, since the guess may be wrong."""
        meant = zip(self.worded, antecedents([sentence.words for sentence in self.worded]), strict=True)
        return self.worded + [Sentence([*subject, *one.words[1:]], len(subject)) for one, subject in meant if subject]

    @cached_property
    def partners(self) -> Partners:
        return Partners([sentence.words for sentence in self.in_context])


class Verdict(NamedTuple):
    """`chances` has one for each relation."""

    chances: Floats
    evidence: list[Evidence]

    def chance(self, relation: Relation) -> float:
        return float(self.chances[RELATIONS.index(relation)])

    @property
    def score(self) -> float:
        return self.chance(AGREES) - self.chance(CONTRADICTS)

    @property
    def relation(self) -> Relation:
        """Where the model cannot tell agreement from contradiction, it says so."""
        likeliest = RELATIONS[self.chances.argmax()]
        return UNSURE if likeliest in (AGREES, CONTRADICTS) and abs(self.score) < SURE_FROM else likeliest

    def without(self, *relations: Relation) -> "Verdict":
        """With the chance of these counted as unsure."""
        chances, gone = self.chances.copy(), [RELATIONS.index(relation) for relation in relations]
        chances[_UNSURE] += chances[gone].sum()
        chances[gone] = 0
        return Verdict(chances, self.evidence)


NO_VERDICT = Verdict(np.eye(len(RELATIONS), dtype=np.float32)[_UNRELATED], [])


def relate(
    reader: Reader, pairs: Sequence[tuple[Sentences, Sentences]], partners: int, read_all: bool = False
) -> list[Verdict]:
    """Each sentence of a pair's first text meets its `partners` in the second. Only those are read, or else all."""
    meetings = [
        [[(own, other.in_context[at]) for at in other.partners.of(own.words, partners)] for own in first.worded]
        if other.worded
        else []
        for first, other in pairs
    ]
    met = list(dict.fromkeys(pair for text in meetings for claim in text for pair in claim))
    compared = dict.fromkeys(sentence for pair in met for sentence in pair)
    others = (sentence for pair in pairs for text in pair for sentence in text.sentences) if read_all else ()
    _read(reader, list(compared | dict.fromkeys(others)), compared)
    found = dict(_verdicts(reader, met))
    return [_of_text([_of_claim([found[pair] for pair in claim]) for claim in text]) for text in meetings]


def _read(reader: Reader, sentences: list[Sentence], compared: dict[Sentence, None]) -> None:
    unread = iter(sentences)
    for windows in in_passes([("", sentence.words) for sentence in sentences]):
        kept, states = [], []
        for statement, sentence in zip(reader.read_windows(windows, keep_pieces=True), unread, strict=False):
            sentence.statement = replace(statement, piece_states=None, cue_logits=None)
            if sentence in compared and statement.piece_states:
                sentence.pieces = statement.piece_states.pieces
                kept.append(sentence)
                states.append(statement.piece_states.states)
        for sentence, codes in zip(kept, reader.runtime.comparer_codes(states), strict=True):
            sentence.codes = codes


def _verdicts(reader: Reader, pairs: list[Pair]) -> Iterator[tuple[Pair, Verdict]]:
    ordered = [sorted(pair, key=lambda sentence: pair_order(sentence.pieces)) for pair in pairs]
    for batch in length_sorted_batches([len(longer.codes) for _, longer in ordered], PIECES_PER_BATCH):
        logits, *in_claim = reader.runtime.relate(*(_padded([ordered[at][side] for at in batch]) for side in (0, 1)))
        for at, chances, *sides in zip(batch, softmax(logits), *in_claim, strict=True):
            spans = dict(zip(ordered[at], map(_claim, ordered[at], sides), strict=True))
            own, other = pairs[at]
            verdict = Verdict(chances, [Evidence(spans[own], spans[other])])
            if is_yes_or_no(own.words) != is_yes_or_no(other.words):
                verdict = verdict.without(AGREES, CONTRADICTS)
            clash = differ(own.quantities, other.quantities)
            yield pairs[at], verdict.without(AGREES) if clash else verdict


def _padded(sentences: list[Sentence]) -> tuple[Floats, Ids]:
    shape = (len(sentences), max(len(sentence.codes) for sentence in sentences))
    codes, ids = np.zeros((*shape, sentences[0].codes.shape[1]), np.float32), np.full(shape, -1, np.int64)
    for row, sentence in enumerate(sentences):
        codes[row, : len(sentence.codes)], ids[row, : len(sentence.codes)] = sentence.codes, sentence.pieces.ids
    return codes, ids


def _claim(sentence: Sentence, logits: Floats) -> Offsets:
    """The unbroken run of words that is likeliest to be the claim, with no punctuation at its ends."""
    own, gains = sentence.words[sentence.lead :], logits[sentence.pieces.word_starts[sentence.lead :]].tolist()
    peak = gains.index(max(gains))
    before, after = best_reach(gains[:peak][::-1]), best_reach(gains[peak + 1 :])
    run = own if gains[peak] < 0 else own[peak - before : peak + 1 + after]
    words = [word for word in run if any(map(str.isalnum, word.text))] or run
    return words[0].start, words[-1].end


def _of_claim(verdicts: list[Verdict]) -> Verdict:
    """One sentence's verdict, from those with each of its partners."""
    if len(verdicts) == 1:
        return verdicts[0]
    chances = np.array([verdict.chances for verdict in verdicts])
    bearing = (1 - chances[:, _UNRELATED] - chances[:, _UNSURE] / 2).astype(np.float64) ** FOCUS + 1e-30
    mixed = (bearing @ chances / bearing.sum()).astype(np.float32)
    return Verdict(mixed, verdicts[(bearing * chances[:, mixed.argmax()]).argmax()].evidence)


def _of_text(verdicts: list[Verdict]) -> Verdict:
    if not verdicts:
        return NO_VERDICT
    relation = min((verdict.relation for verdict in verdicts), key=PRECEDENCE.index)
    deciding = [verdict for verdict in verdicts if verdict.relation == relation]
    if relation == UNRELATED:
        return Verdict(min(deciding, key=lambda verdict: verdict.chance(UNRELATED)).chances, [])
    strongest = max(deciding, key=lambda verdict: verdict.chance(relation))
    return Verdict(strongest.chances, [one for verdict in deciding for one in verdict.evidence])
