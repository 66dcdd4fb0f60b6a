"""The factors that a model keeps apart from content."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from mightnot.errors import InputError
from mightnot.schema.rows import Label, Row

CONTENT = "content"
MISSING = -1
NAME = r"^[a-z][a-z0-9_]*$"


class Factor(BaseModel):
    """`field` is the corpus field that holds the label, and `size` the latent's width."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(pattern=NAME)
    field: str
    classes: tuple[bool | int | str, ...] = Field(default=(False, True), min_length=2)
    size: int = Field(default=1, ge=1)

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    def index_of(self, label: Label) -> int:
        if label is None:
            return MISSING
        if label not in self.classes:
            known = ", ".join(map(repr, self.classes))
            raise InputError(f"{label!r} is not a class of {self.name}; use one of {known}")
        return self.classes.index(label)

    def indices(self, rows: Iterable[Row]) -> NDArray[np.int64]:
        """Each row's class index, or MISSING."""
        return np.array([self.index_of(row.labels.get(self.field)) for row in rows], dtype=np.int64)


NEGATION = Factor(name="negation", field="negated")
UNCERTAINTY = Factor(name="uncertainty", field="uncertain")
