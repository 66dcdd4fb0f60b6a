"""Counterparts for a comparer, in the toy corpus's language."""

import random
from itertools import product

from mightnot.schema.relations import AGREES, CONTRADICTS, UNRELATED, UNSURE, Counterpart
from mightnot.schema.rows import Row
from tests.conftest import QUALITIES, SUBJECTS

CLAIMS = list(product(SUBJECTS[:4], QUALITIES[:4]))


def said(claim, negated=False, hedged=False):
    subject, quality = claim
    return f"{subject} is {'probably ' * hedged}{'not ' * negated}{quality}"


def strangers_to(claim):
    return [other for other in CLAIMS if set(other).isdisjoint(claim)]


def counterpart_rows(rng):
    for claim, negated in product(CLAIMS, (False, True)):
        same, denial = said(claim, negated), said(claim, not negated)
        aside, other = (said(one, rng.random() < 0.5) for one in rng.sample(strangers_to(claim), 2))
        plain = {same: AGREES, denial: CONTRADICTS, said(claim, hedged=True): UNSURE, other: UNRELATED}
        counterparts = [Counterpart(f"{text} .", (relation,)) for text, relation in plain.items()]
        for clause in same, denial:
            text = " , ".join(rng.sample([clause, aside], 2)) + " ."
            start = text.index(clause)
            counterparts.append(Counterpart(text, (plain[clause],), (None, (start, start + len(clause)))))
        yield Row(f"{same} {rng.random()}", f"{same} .", {}, "toy", gold=True, counterparts=tuple(counterparts))


def counterpart_splits():
    rng = random.Random(0)
    train = [row for _ in range(4) for row in counterpart_rows(rng)]
    return {"train": train, "dev": list(counterpart_rows(rng)), "test": []}
