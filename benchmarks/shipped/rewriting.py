"""Rewriting: against people's pairs, under an independent judge, and on the cases."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.shipped.bench import Bench, Figure
from benchmarks.shipped.cases import analyze_case_passes, read_cases, rewrite_case_passes, same_wording
from benchmarks.shipped.detection import EPISTEMIC, OTHER_HEDGES
from mightnot import Rewrite
from mightnot.corpus import scoring
from mightnot.editing.differences import Wording, differences
from mightnot.evaluation import Judge
from mightnot.text.lexicon import AUXILIARIES, NEGATORS
from mightnot.text.tokens import paper_tokens

NEGATE_ROWS = 1000


def cases(bench: Bench) -> Iterator[Figure]:
    for name, passes in (
        ("analyze", analyze_case_passes),
        ("rewrite", rewrite_case_passes),
        ("rewrite-hard", rewrite_case_passes),
    ):
        results = [passes(bench.model, case) for case in read_cases(name)]
        yield Figure(f"Cases, {name}.tsv", f"{sum(results)} of {len(results)}")


def pairs(bench: Bench) -> Iterator[Figure]:
    if not bench.final:
        return
    found = scoring.negation_pairs()
    affirmative, negated = [pair.affirmative for pair in found], [pair.negated for pair in found]
    for name, inputs, wanted, target in (
        ("adding", affirmative, negated, True),
        ("removing", negated, affirmative, False),
    ):
        rewrites = bench.model.rewrite(inputs, target)
        outputs = {"ours": [one.rewrite for one in rewrites], "negate": bench.negate(inputs)}
        matches = {who: np.mean(list(map(same_wording, texts, wanted))) for who, texts in outputs.items() if texts}
        yield Figure(f"Match with people on {len(found):,} negation-pairs, {name}", matches.pop("ours"), matches)
        yield _left_alone(rewrites, f"negation-pairs, {name}")
    aimed = bench.model.rewrite(affirmative, True, at=list(map(_their_verb, affirmative, negated)))
    matches = np.mean([same_wording(one.rewrite, text) for one, text in zip(aimed, negated, strict=True)])
    yield Figure("The same, adding with `at` on their verb", matches)
    yield _left_alone(aimed, "negation-pairs, adding with `at`")


def _their_verb(affirmative: str, negated: str) -> tuple[int, int] | None:
    """The word that the negator replaced or follows, if that is an auxiliary, and else the one that it precedes."""
    old, new = Wording(affirmative), Wording(negated)
    for gone, written in differences(old.forms, new.forms):
        if not NEGATORS.isdisjoint(new.forms[written.start : written.stop]):
            follows = not gone and gone.start > 0 and old.forms[gone.start - 1] in AUXILIARIES
            word = old.words[min(gone[-1] if gone else gone.start - follows, len(old.words) - 1)]
            return (word.start, word.end) if any(map(str.isalnum, word.text)) else None
    return None


def _left_alone(rewrites: Sequence[Rewrite], name: str) -> Figure:
    shares = (np.mean([one.status == status for one in rewrites]) for status in ("refused", "unchanged"))
    return Figure(f"Refused / taken to be so already, {name}", " / ".join(f"{share:.3f}" for share in shares))


def _is_epistemic(text: str) -> bool:
    tokens = paper_tokens(text)
    return not EPISTEMIC.isdisjoint(tokens) and OTHER_HEDGES.isdisjoint(tokens)


def flips(bench: Bench) -> Iterator[Figure]:
    negation, uncertainty = judges = [Judge(factor, bench.corpus.splits["train"]) for factor in bench.model.factors]
    stays = []
    for judge, other in (judges, judges[::-1]):
        for target in (True, False):
            field, direction = judge.factor.field, f"{'adding' if target else 'removing'} {judge.factor.name}"
            texts = [row.text for row in bench.rows if row.labels[field] != target]
            rewrites = bench.model.rewrite(texts, **{field: target})
            success = _reached(judge, texts, [one.rewrite for one in rewrites], target)
            changed = [one for one in rewrites if one.status == "changed"]
            stays += list(other.predict([c.text for c in changed]) == other.predict([c.rewrite for c in changed]))
            yield _left_alone(rewrites, direction)
            if judge is uncertainty and not target:
                epistemic = np.array(list(map(_is_epistemic, texts)))
                for kind, chosen in (("epistemic cues only", epistemic), ("the rest", ~epistemic)):
                    yield Figure(f"Flip success, {direction}, {kind} ({chosen.sum():,})", success[chosen].mean())
                continue
            others = {}
            if judge is negation:
                some = random.Random(0).sample(texts, min(NEGATE_ROWS, len(texts)))
                if theirs := bench.negate(some):
                    others[f"negate ({len(some):,})"] = _reached(judge, some, theirs, target).mean()
            yield Figure(f"Flip success, {direction} ({len(texts):,})", success.mean(), others)
    yield Figure(f"Changed outputs whose other factor stays ({len(stays):,})", np.mean(stays))


def _reached(judge: Judge, inputs: Sequence[str], outputs: Sequence[str], target: bool) -> np.ndarray:
    """A refusal leaves the text as it was, and is a miss whatever the judge makes of it."""
    return (judge.predict(outputs) == target) & (np.array(inputs) != np.array(outputs))
