"""The corpora that are made from public data, by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mightnot.corpus.sources import dsentences
from mightnot.corpus.statistics import factor_statistics
from mightnot.errors import InputError
from mightnot.preparation.public.augmented import AMAZON, YELP, build_augmented
from mightnot.preparation.public.mixed import build_mixed
from mightnot.preparation.public.reviews import build_reviews
from mightnot.preparation.saving import build_once
from mightnot.preparation.unsaved import UnsavedCorpus


def _build_dsentences(seed: int) -> UnsavedCorpus:
    splits, counts = dsentences.sample_splits(dsentences.read_sentences(), seed)
    return UnsavedCorpus(
        splits, {dsentences.SOURCE.name: counts}, info={"factors": factor_statistics(splits, dsentences.FACTORS)}
    )


def _build_rewrites(seed: int) -> UnsavedCorpus:
    from mightnot.preparation.public.rewrites import build_rewrites  # the teacher is slow to import

    return build_rewrites(seed)


def _build_comparisons(seed: int) -> UnsavedCorpus:
    from mightnot.preparation.public.comparisons import build_comparisons

    return build_comparisons(seed)


CORPORA: dict[str, Callable[[int], UnsavedCorpus]] = {
    "sfu-amazon": partial(build_augmented, AMAZON),
    "sfu-yelp": partial(build_augmented, YELP),
    "sfu-reviews": build_reviews,
    "mixed": build_mixed,
    "rewrites": _build_rewrites,
    "comparisons": _build_comparisons,
    "dsentences": _build_dsentences,
}


def prepare_public(name: str, out: str | Path, *, seed: int = 0, overwrite: bool = False) -> dict[str, Any]:
    """Write the corpus to `out` and return corpus.json's content. The same call again changes nothing."""
    if name not in CORPORA:
        raise InputError(f"there is no corpus named {name!r}; use one of {', '.join(CORPORA)}")
    return build_once(partial(CORPORA[name], seed), Path(out), name, seed, overwrite)
