"""Rewriting of fresh sentences: how many change, how many of those a reader passes, and the strength of hedges."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.shipped.bench import Bench, Figure
from mightnot import Model, Rewrite
from mightnot.corpus.labelled.markup import digest
from mightnot.corpus.sources import ewt
from mightnot.corpus.spacing import detokenise
from mightnot.editing.teacher.clauses import is_question, main_clause
from mightnot.editing.teacher.grades import hedge_added
from mightnot.editing.teacher.parsing import Parser
from mightnot.files import write_text

VERDICTS = Path(__file__).with_name("fresh-rewrites.txt")
DIRECTIONS = {
    "adding negation": ("negated", True),
    "removing negation": ("negated", False),
    "adding a hedge": ("hedged", True),
    "removing a hedge": ("hedged", False),
}
READ_PER_DIRECTION = 200
POOL = 600
THRESHOLDS = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9)
CERTAINTIES = (0.8, 0.55, 0.3)
COMMON_SHARE = 0.02


def _halves(bench: Bench, field: str, target: bool) -> list[list[str]]:
    """Web sentences and reviews that are not in the target state yet, shuffled. Dev has only reviews."""
    halves = []
    for texts in ewt.read_part("dev") if bench.final else [], [detokenise(row.text) for row in bench.rows]:
        distinct = list(dict.fromkeys(texts))
        random.Random(f"{field} {target}").shuffle(distinct)
        analyses = bench.model.analyze(distinct)
        halves.append(
            [one.text for one in analyses if len(one.sentences) == 1 and getattr(one, field) != target][:POOL]
        )
    return halves


def _statements(texts: Sequence[str]) -> set[str]:
    """By the parser, which shares nothing with the model: a main clause that is no question or command."""
    parser = Parser()
    parser.prepare(texts)
    parses = (parse for parse in map(parser.parse, texts) if not is_question(parse))
    return {one.text for one in parses if (main := main_clause(one)) and main.mood in ("statement", "subjectless")}


def _to_read(halves: list[list[Rewrite]], least: float) -> list[Rewrite]:
    """Outputs in order, until half of the quota of each has the default confidence. Reviews make up any shortfall."""
    chosen: list[Rewrite] = []
    for quota, rewrites in zip((READ_PER_DIRECTION // 2, READ_PER_DIRECTION), halves, strict=True):
        for one in rewrites:
            if one.confidence is not None and sum(_is_sure(other, least) for other in chosen) < quota:
                chosen.append(one)
    return chosen


def _is_sure(rewrite: Rewrite, least: float) -> bool:
    return rewrite.confidence is not None and rewrite.confidence >= least


def _key(rewrite: Rewrite) -> str:
    return digest(f"{rewrite.text}\t{rewrite.rewrite}")


def quality(bench: Bench) -> Iterator[Figure]:
    """Outputs with no stored verdict go to --sample."""
    lines = (line.split() for line in VERDICTS.read_text("utf-8").splitlines() if not line.startswith("#"))
    is_good = {key: verdict == "good" for key, verdict in lines}
    default, unread = bench.model.recipe.rewriter.min_confidence, []
    for direction, (field, target) in DIRECTIONS.items():
        halves = [
            bench.model.rewrite(one, **{field: target}, min_confidence=0) for one in _halves(bench, field, target)
        ]
        every = [one for half in halves for one in half]
        stated = _statements([one.text for one in every])
        chosen = _to_read(halves, default)
        unread += [(direction, one) for one in chosen if _key(one) not in is_good]
        read = sorted((one for one in chosen if _key(one) in is_good), key=lambda one: -(one.confidence or 0))
        for least in sorted({*THRESHOLDS, default}):
            good = [is_good[_key(one)] for one in read if _is_sure(one, least)]
            others = {
                "statements changed": np.mean([_is_sure(one, least) for one in every if one.text in stated]),
                "all sentences": np.mean([_is_sure(one, least) for one in every]),
            }
            if least == default and good:
                others["good in the more confident half"] = np.mean(good[: len(good) // 2])
            name = f"Good outputs, {direction}, confidence from {least} ({len(good)} read)"
            yield Figure(name, np.mean(good) if good else "", others)
    yield Figure("Outputs that have no verdict yet", str(len(unread)))
    if bench.options.sample:
        records = (
            {"key": _key(one), "direction": name, "text": one.text, "rewrite": one.rewrite} for name, one in unread
        )
        write_text(bench.options.sample, "".join(json.dumps(record) + "\n" for record in records))


def grades(bench: Bench) -> Iterator[Figure]:
    texts = [text for half in _halves(bench, "hedged", True) for text in half]
    levels = [bench.model.rewrite(texts, certainty=certainty) for certainty in CERTAINTIES]
    whole = [three for three in zip(*levels, strict=True) if all(one.status == "changed" for one in three)]
    in_order = [_falls(bench.model, three) for three in whole]
    name = f"`certainty` {', '.join(map(str, CERTAINTIES))} read back in that order ({len(whole):,} of {len(texts):,})"
    yield Figure(name, np.mean(in_order))
    outputs = {"at those certainties": [one for level in levels for one in level]}
    for name, rewrites in (outputs | {"with no certainty": bench.model.rewrite(texts, hedged=True)}).items():
        hedges = Counter(_hedge_of(one) for one in rewrites if one.status == "changed")
        shares = {hedge: count / hedges.total() for hedge, count in hedges.most_common()}
        common = {hedge: share for hedge, share in shares.items() if hedge and share >= COMMON_SHARE}
        yield Figure(f"Hedges that each make 2% or more of the outputs, {name}", str(len(common)), common)


def _falls(model: Model, rewrites: Sequence[Rewrite]) -> bool:
    high, middle, low = (one.certainty for one in model.analyze(rewrite.rewrite for rewrite in rewrites))
    return high > middle > low


def _hedge_of(rewrite: Rewrite) -> str:
    """The forms of one verb count as one hedge."""
    hedge = hedge_added(rewrite.text, rewrite.rewrite)
    return next((verb for verb in ("seem", "appear", "suggest") if hedge.startswith(verb)), hedge)
