"""Edit pairs for a corpus that has none, written by the shipped model as the batches come."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mightnot.errors import RecipeError
from mightnot.model import load
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row


class Flipper:
    def __init__(self, recipe: Recipe) -> None:
        self.model = load()
        self.share = recipe.training.flipped_share
        known = {factor.field for factor in self.model.factors}
        self.fields = [factor.field for factor in recipe.factors if factor.field in known]
        if not self.fields:
            raise RecipeError(
                f"training.flipped_share can flip only {' and '.join(sorted(known))}; "
                "set it to 0, and give the rows that differ only in your factors one `group`"
            )

    def with_flips(self, rows: Sequence[Row], rng: np.random.Generator) -> list[Row]:
        """Each chosen row, followed by its flip in one factor. A row that the model refuses stays alone."""
        fields = rng.choice(self.fields, len(rows)).tolist()
        chosen = [row.group is None and rng.random() < self.share for row in rows]
        flips: dict[int, Row] = {}
        for field in self.fields:
            for state in (False, True):
                places = [
                    at
                    for at, row in enumerate(rows)
                    if chosen[at] and fields[at] == field and row.labels.get(field) is (not state)
                ]
                rewrites = self.rewrite([rows[at].text for at in places], field, state)
                for at, text in zip(places, rewrites, strict=True):
                    if text != rows[at].text:
                        labels = rows[at].labels | {field: state}
                        flips[at] = Row(f"{rows[at].id}-flip", text, labels, rows[at].source, False, group=f"flip {at}")
        paired = []
        for at, row in enumerate(rows):
            paired += [replace(row, group=flips[at].group), flips[at]] if at in flips else [row]
        return paired

    def rewrite(self, texts: list[str], field: str, state: bool) -> list[str]:
        return [result.rewrite for result in self.model.rewrite(texts, **{field: state})]
