"""A scikit-learn transformer from texts to their latents."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mightnot.arrays import Floats
from mightnot.errors import InputError, needs_extra
from mightnot.model import ModelSource, as_model
from mightnot.model.records import column_names
from mightnot.text.sentences import Segment, require_segment

with needs_extra("sklearn", "The scikit-learn transformer"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils import Tags
    from sklearn.utils.validation import check_is_fitted

__all__ = ["MightnotVectorizer"]


class MightnotVectorizer(TransformerMixin, BaseEstimator):
    """Turn a column of texts into the named `latents` (all, by default), side by side.

    `model` is a Model, or anything that `mightnot.load` takes. `fit` loads it and learns nothing from the texts.
    """

    segment: Segment = "auto"  # for pickles that are older than the parameter

    def __init__(
        self, model: ModelSource = None, latents: str | Sequence[str] | None = None, segment: Segment = "auto"
    ) -> None:
        self.model = model
        self.latents = latents
        self.segment = segment

    def fit(self, X: Any, y: Any = None) -> Self:
        require_segment(self.segment)
        model = as_model(self.model)
        widths = model.recipe.latent_sizes
        names = widths if self.latents is None else [self.latents] if isinstance(self.latents, str) else self.latents
        if not len(names) or not set(names) <= set(widths):
            raise InputError(f"latents is {self.latents!r}; name one or more of {', '.join(widths)}")
        self.model_, self.widths_ = model, {name: widths[name] for name in names}
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        encoding = self.model_.encode(_texts(X), segment=self.segment)
        return np.hstack([encoding[name] for name in self.widths_])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(column_names(self.widths_), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags


def _texts(X: Any) -> list[str]:
    """A sequence of texts, or the table of one column that imputers and column selectors give."""
    if isinstance(X, str):
        raise InputError("expected a column of texts, not one string; put it in a list")
    if hasattr(X, "fillna"):
        X = X.astype(object).where(X.notna(), "")
    cells = np.asarray(X if hasattr(X, "__len__") else list(X), dtype=object)
    if not cells.ndim or cells.size != len(cells):
        raise InputError(f"expected one column of texts, not the shape {cells.shape}; pick it with a ColumnTransformer")
    return ["" if cell is None or cell != cell else cell for cell in cells.ravel()]  # NaN alone differs from itself
