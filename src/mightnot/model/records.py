"""What a Model returns."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from mightnot.arrays import Floats
from mightnot.errors import needs_extra
from mightnot.schema.relations import Relation
from mightnot.schema.rows import Cue, Label, Offsets
from mightnot.schema.word_labels import HEDGING, TermStatus

if TYPE_CHECKING:
    import pandas

Status = Literal["changed", "unchanged", "refused"]
DIGITS = 4


def _by_name(record: object, name: str, *tables: str) -> Any:
    # Through __dict__, which is still empty while a record is being unpickled.
    for table in tables:
        if name in (values := record.__dict__.get(table, {})):
            return values[name]
    raise AttributeError(f"{type(record).__name__} has no {name}")


class _Verdicts:
    """A model's own factor keeps its name where that is "hedged" or "certainty"."""

    def __getattr__(self, name: str) -> Any:
        try:
            return _by_name(self, name, "probabilities", "labels", "hedging")
        except AttributeError:
            if name in HEDGING:
                return None
            if name == "hedging":  # a record that an earlier release pickled
                return {}
            raise

    def _with_hedging(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {name: value for name, value in self.hedging.items() if name not in fields}


@dataclass(frozen=True)
class SentenceAnalysis(_Verdicts):
    """`probabilities` is keyed by factor ("negation") and `labels` by field ("negated"); each is also an attribute.

    A binary factor's probability is its second class's; a multi-class factor has one for each class.
    Offsets point into the whole text. `hedging` holds `hedged` and `certainty`, if the model has word labels for them.
    """

    text: str
    start: int
    end: int
    probabilities: dict[str, Any]
    labels: dict[str, Label]
    hedging: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        place = {"text": self.text, "start": self.start, "end": self.end}
        return self._with_hedging(place | self.probabilities | self.labels)


@dataclass(frozen=True)
class Analysis(_Verdicts):
    """Like its sentences', with each factor taken from the sentence that shows it most. An empty text has None."""

    text: str
    probabilities: dict[str, Any]
    labels: dict[str, Label]
    cues: list[Cue]
    sentences: list[SentenceAnalysis] = field(repr=False)
    hedging: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        parts = {"cues": [cue.to_dict() for cue in self.cues], "sentences": [one.to_dict() for one in self.sentences]}
        return self._with_hedging({"text": self.text} | self.probabilities | self.labels | parts)


@dataclass(frozen=True)
class Finding:
    """One mention. `negation` and `uncertainty` are the chances that it is denied, and possible or hypothetical.

    `cues` are those that decided its status. `term` is the listed term that it matched, or None for a given span.
    """

    text: str
    start: int
    end: int
    status: TermStatus
    negation: float
    uncertainty: float
    cues: list[Cue]
    term: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"cues": [cue.to_dict() for cue in self.cues]}


@dataclass(frozen=True)
class LabelledWord:
    """`latents` is keyed by factor. An anchored label has a class for each cue word, keyed by that word's offset."""

    text: str
    start: int
    end: int
    latents: dict[str, list[float]]
    labels: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Rewrite:
    """`rewrite` equals `text` unless the status is "changed". `alternatives` are other wordings, best first.

    `confidence` is the chance that a changed sentence is good; a text has that of its least sure one.
    """

    text: str
    rewrite: str
    status: Status
    reason: str | None = None
    alternatives: list[str] = field(default_factory=list)
    confidence: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Evidence(NamedTuple):
    """The (start, end) of one claim in the left text or the query, and of the claim that it met in the other."""

    left: Offsets
    right: Offsets


def _with_evidence(record: "Comparison | Hit") -> dict[str, Any]:
    spans = [{"left": list(left), "right": list(right)} for left, right in record.evidence]
    return vars(record) | {"evidence": spans}


@dataclass(frozen=True)
class Comparison:
    """`similarity` is the cosine of the contents. `score` is near 1 for the same claim and near -1 for its denial.

    `relation` is None for an empty text, and from a model with no comparer. Unrelated texts have no `evidence`.
    """

    left: str
    right: str
    similarity: float | None
    score: float | None
    same_polarity: bool | None
    same_certainty: bool | None
    relation: Relation | None = None
    evidence: list[Evidence] = field(default_factory=list, hash=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of format 1 lack the last two fields.
        self.__dict__.update(vars(Comparison(**state)))

    def to_dict(self) -> dict[str, Any]:
        return _with_evidence(self)


@dataclass(frozen=True)
class Hit:
    """A passage in its new place. `index` is its place among those given, and `relation` is its to the query."""

    index: int
    text: str
    score: float
    relation: Relation
    evidence: list[Evidence] = field(hash=False)

    def to_dict(self) -> dict[str, Any]:
        return _with_evidence(self)


class Encoding(Mapping[str, Floats]):
    """Arrays by latent name, each also an attribute: [texts, width], or [width] for one string."""

    def __init__(self, arrays: Mapping[str, Floats], index: Any = None) -> None:
        self._arrays, self._index = dict(arrays), index

    def __getitem__(self, name: str) -> Floats:
        return self._arrays[name]

    def __getattr__(self, name: str) -> Floats:
        return _by_name(self, name, "_arrays")

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"Encoding({', '.join(f'{name}: {array.shape}' for name, array in self.items())})"

    def to_dict(self) -> dict[str, Any]:
        return {name: array.tolist() for name, array in self.items()}

    def to_frame(self) -> "pandas.DataFrame":
        """A column for each dimension. If a Series went in, the frame has its index."""
        with needs_extra("pandas", "to_frame"):
            import pandas

        columns = column_names({name: array.shape[-1] for name, array in self.items()})
        return pandas.DataFrame(np.atleast_2d(np.hstack(list(self.values()))), self._index, columns)


def column_names(widths: Mapping[str, int]) -> list[str]:
    """From negation_0 to content_61. The number also tells a latent from the probability of the same name."""
    return [f"{name}_{at}" for name, width in widths.items() for at in range(width)]


@dataclass(frozen=True)
class Posterior:
    mean: dict[str, Floats]
    std: dict[str, Floats]

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        return {
            name: mean + self.std[name] * rng.standard_normal(mean.shape, dtype=np.float32)
            for name, mean in self.mean.items()
        }
