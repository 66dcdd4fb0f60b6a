"""Ray Data: each function maps a model over a dataset's batches, and adds the results as columns.

`model` is a Model, or anything that `mightnot.load` takes. It is opened here and sent through Ray's object store, so
the workers need neither its folder nor the network. `options` go to `Dataset.map_batches`.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from mightnot.errors import InputError, needs_extra
from mightnot.model import Model, ModelSource, Results, as_model
from mightnot.model.aims import find_aim
from mightnot.model.results import COMPARISON_SPECIMEN, FINDING_SPECIMEN, HIT_SPECIMEN, REWRITE_SPECIMEN
from mightnot.schema.rows import Offsets
from mightnot.tables.aims import written_aim
from mightnot.tables.merging import Merger
from mightnot.tables.spans import spans_in
from mightnot.text.sentences import Segment
from mightnot.text.terms import checked_terms

with needs_extra("ray", "Ray Data"):
    import pyarrow
    import ray
    from ray.data import Dataset

__all__ = ["analyze", "assess", "compare", "encode", "flip", "rerank", "rewrite"]

BATCH_ROWS = 1024
Columns = dict[str, pyarrow.Array]
Options = Mapping[str, Any] | None


def analyze(
    dataset: Dataset,
    column: str = "text",
    *,
    model: ModelSource = None,
    options: Options = None,
    segment: Segment = "auto",
) -> Dataset:
    """Add the fields of `Model.analyze`."""

    def compute(model: Model, texts: list[str]) -> Columns:
        return _columns(model.analyze(texts, segment=segment), model.analysis_specimen)

    return _map("analyze", compute, dataset, {"text": column}, model, options)


def assess(
    dataset: Dataset,
    column: str = "text",
    *,
    terms: str | Iterable[str] | None = None,
    spans: str | None = None,
    model: ModelSource = None,
    options: Options = None,
    segment: Segment = "auto",
) -> Dataset:
    """Add `findings`, a list with the fields of `Model.assess` for each mention. Every row stays.

    Give the `terms` to look for, or name the column that holds your own `spans`.
    """
    if (terms is None) == (spans is None) or not isinstance(spans, str | None):
        raise InputError('assess needs either terms, such as ["fever"], or the name of a column as spans; give one')
    wanted = None if terms is None else checked_terms(terms)

    def compute(model: Model, texts: list[str], cells: Sequence[Any] = ()) -> Columns:
        tagged = (spans_in(cell, text, f"the text {text!r:.40}") for cell, text in zip(cells, texts, strict=True))
        offsets = None if wanted else [[span[:2] for span in own] for own in tagged]
        found = model.assess(texts, wanted, spans=offsets, segment=segment)
        rows = [[finding.to_dict() for finding in findings] for findings in found]
        return {"findings": pyarrow.array(rows, pyarrow.scalar([FINDING_SPECIMEN.to_dict()]).type)}

    sources = {"text": column} if spans is None else {"text": column, "spans": spans}
    return _map("assess", compute, dataset, sources, model, options)


def rewrite(
    dataset: Dataset, column: str = "text", *, model: ModelSource = None, options: Options = None, **targets: Any
) -> Dataset:
    """Add the fields of `Model.rewrite`, which takes `targets`, such as negated=True, and its options.

    `at` is one aim for all rows. Instead, `at_column` names the column that holds each row's own.
    """
    loaded = as_model(model)
    own = {name for factor in loaded.factors for name in (factor.name, factor.field)}
    at, at_column = (None if name in own else targets.pop(name, None) for name in ("at", "at_column"))
    if at is not None and at_column is not None:
        raise InputError("got both at and at_column; give only one")
    try:
        written_aim(at)
    except InputError:
        raise InputError("at is one word or (start, end) for all rows; for one a row, name an at_column") from None

    def compute(model: Model, texts: list[str], cells: Sequence[Any] | None = None) -> Columns:
        aims = [at] * len(texts) if cells is None else cells
        aimed: dict[str, Any] = {} if at is None and cells is None else {"at": list(map(_aim, texts, aims))}
        return _columns(model.rewrite(texts, **targets, **aimed), REWRITE_SPECIMEN)

    sources = {"text": column} if at_column is None else {"text": column, "at": at_column}
    return _map("rewrite", compute, dataset, sources, loaded, options)


def _aim(text: str, cell: Any) -> Offsets | None:
    """A row's place in its batch would tell the user nothing, so an error quotes its text."""
    try:
        return find_aim(text, written_aim(cell))
    except InputError as error:
        raise InputError(f"the text {text!r:.40}: {error}") from None


def flip(
    dataset: Dataset,
    column: str = "text",
    *,
    model: ModelSource = None,
    options: Options = None,
    alternatives: int = 0,
    segment: Segment = "auto",
    contractions: bool | None = None,
    min_confidence: float | None = None,
) -> Dataset:
    """Add the fields of `Model.flip`."""

    def compute(model: Model, texts: list[str]) -> Columns:
        flipped = model.flip(
            texts, alternatives=alternatives, segment=segment, contractions=contractions, min_confidence=min_confidence
        )
        return _columns(flipped, REWRITE_SPECIMEN)

    return _map("flip", compute, dataset, {"text": column}, model, options)


def encode(
    dataset: Dataset,
    column: str = "text",
    *,
    model: ModelSource = None,
    options: Options = None,
    segment: Segment = "auto",
) -> Dataset:
    """Add a column of vectors for each latent."""

    def compute(model: Model, texts: list[str]) -> Columns:
        return {
            name: pyarrow.FixedSizeListArray.from_arrays(array.ravel(), array.shape[1])
            for name, array in model.encode(texts, segment=segment).items()
        }

    return _map("encode", compute, dataset, {"text": column}, model, options)


def compare(
    dataset: Dataset,
    left: str = "left",
    right: str = "right",
    *,
    model: ModelSource = None,
    options: Options = None,
    segment: Segment = "auto",
) -> Dataset:
    """Add the fields of `Model.compare`."""

    def compute(model: Model, lefts: list[str], rights: list[str]) -> Columns:
        return _columns(model.compare(lefts, rights, segment=segment), COMPARISON_SPECIMEN)

    return _map("compare", compute, dataset, {"left": left, "right": right}, model, options)


def rerank(
    dataset: Dataset,
    query: str = "query",
    passages: str = "passages",
    scores: str | None = None,
    *,
    model: ModelSource = None,
    options: Options = None,
    segment: Segment = "auto",
) -> Dataset:
    """Add `hits`, a list with the fields of `Model.rerank` for each passage. It is null for an empty query.

    The columns `passages` and `scores` hold a list in each row.
    """
    loaded = as_model(model)
    loaded.rerank("any", [], segment=segment)  # What can fail without data fails here.

    def hits_of(model: Model, asked: str, texts: Any, given: Any = None) -> list[dict[str, Any]] | None:
        if isinstance(asked, str) and not model.split_text(asked, segment).spans:
            return None
        try:
            if texts and not isinstance(texts, list):
                raise InputError(f"the column {passages!r} holds no list; gather each query's passages into one")
            found = ["" if text is None else text for text in texts or ()]
            hits = model.rerank(asked, found, None if given == "" else given, segment=segment)
        except InputError as error:
            raise InputError(f"the query {asked!r:.40}: {error}") from None
        return [hit.to_dict() for hit in hits]

    def compute(model: Model, *columns: list[Any]) -> Columns:
        rows = [hits_of(model, *cells) for cells in zip(*columns, strict=True)]
        return {"hits": pyarrow.array(rows, pyarrow.scalar([HIT_SPECIMEN.to_dict()]).type)}

    sources = {"query": query, "passages": passages} | ({} if scores is None else {"scores": scores})
    return _map("rerank", compute, dataset, sources, loaded, options)


def _map(
    name: str,
    compute: Callable[..., Columns],
    dataset: Dataset,
    sources: dict[str, str],
    source: ModelSource,
    options: Options,
) -> Dataset:
    """`sources` has the text columns, under the result fields that would only repeat them."""
    model = as_model(source)
    # What can fail without data fails here, in one line, and not later inside a worker's traceback.
    compute(model, *([] for _ in sources))
    if known := dataset.columns(fetch_if_missing=False):
        _require(list(sources.values()), known)
    stored = ray.put(model)

    def step(batch: pyarrow.Table) -> pyarrow.Table:
        _require(list(sources.values()), batch.column_names)
        texts = (
            [cell if cell is not None else "" for cell in batch[column].to_pylist()] for column in sources.values()
        )
        results = {field: values for field, values in compute(ray.get(stored), *texts).items() if field not in sources}
        given = dict(zip(batch.column_names, batch.columns, strict=True))
        merger = Merger((), (), overwrite=False, cure="drop or rename them first to get the plain names")
        return pyarrow.table(merger.merge(given, results))

    step.__name__ = step.__qualname__ = f"mightnot.{name}"  # Ray's progress display shows it
    return dataset.map_batches(step, **{"batch_size": BATCH_ROWS, **(options or {}), "batch_format": "pyarrow"})


def _require(wanted: Sequence[str], columns: Sequence[str]) -> None:
    for column in wanted:
        if column not in columns:
            raise InputError(f"the dataset has no column {column!r}; name one of {', '.join(map(repr, columns))}")


def _columns(results: Results[Any], specimen: Any) -> Columns:
    """Typed by the specimen, or a batch without cues would get another schema than its neighbours."""
    # Through JSON, because Arrow's field names are strings and a factor's classes may be numbers.
    filled, *rows = json.loads(json.dumps([result.to_dict() for result in (specimen, *results)]))
    return {
        name: pyarrow.array([row[name] for row in rows], pyarrow.scalar(value).type) for name, value in filled.items()
    }
