"""How many of the held-out pairs get their rewrite, from a trained model and from the one that it started from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mightnot.corpus.store import Corpus
from mightnot.editing.differences import Wording
from mightnot.model import Model, load
from mightnot.model.records import Rewrite
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.moves import Lesson, Move
from mightnot.schema.rows import Row
from mightnot.text.words import split_words


def rewrites_right(model: Model, rows: Sequence[Row]) -> list[bool]:
    """For each text and move, whether `rewrite` gives one of its rewrites, or refuses where it should."""
    answers: dict[tuple[str, Move], list[Lesson]] = defaultdict(list)
    for row in rows:
        answers[row.text, row.lessons[0].move].append(row.lessons[0])
    found = rewrites_of(model, list(answers))
    return [any(_is_right(one, lesson) for lesson in own) for one, own in zip(found, answers.values(), strict=True)]


def rewrites_of(model: Model, tasks: Sequence[tuple[str, Move]]) -> list[Rewrite]:
    """Each move as a user would ask for it. Only `hedged` can ask for a hedge in what is uncertain already."""
    batches: dict[tuple[Move, bool], list[int]] = defaultdict(list)
    analyses = model.analyze([text for text, _ in tasks], segment="none")
    for place, ((_, move), analysis) in enumerate(zip(tasks, analyses, strict=True)):
        is_hedging = move.factor == UNCERTAINTY.name and analysis.hedged is not None
        is_hedging = is_hedging and bool(analysis.labels[UNCERTAINTY.field] if move.adds else move.graded)
        batches[replace(move, at=None), is_hedging].append(place)
    found: dict[int, Rewrite] = {}
    for (move, is_hedging), places in batches.items():
        texts = [tasks[place][0] for place in places]
        aims = [_aim(*tasks[place]) for place in places]
        states, hedged = ({}, move.adds) if is_hedging else ({move.factor: move.adds}, None)
        rewrites = model.rewrite_to(texts, states, hedged=hedged, at=aims if any(aims) else None, segment="none")
        found |= dict(zip(places, rewrites, strict=True))
    return [found[place] for place in range(len(tasks))]


def _aim(text: str, move: Move) -> tuple[int, int] | None:
    word = None if move.at is None else split_words(text)[move.at]
    return (word.start, word.end) if word and any(map(str.isalnum, word.text)) else None


def _is_right(rewrite: Rewrite, lesson: Lesson) -> bool:
    if lesson.refusal:
        return rewrite.status == "refused"
    return any(Wording(rewrite.rewrite).reads_as(Wording(good)) for good in lesson.good)


def pair_lines(model: Model, corpus: Corpus) -> Iterator[str]:
    start = load(model.recipe.training.start_from)
    for name in ("dev", "test"):
        if rows := [row for row in corpus.splits[name] if row.lessons]:
            now, before = rewrites_right(model, rows), rewrites_right(start, rows)
            shares = f"{sum(now) / len(now):.3f}, from {sum(before) / len(now):.3f} before training"
            yield f"Match with your rewrites on {len(now):,} {name} pairs: {shares}"
