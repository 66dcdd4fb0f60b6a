"""What the routes give, for OpenAPI. The replies themselves are the records' own `to_dict()`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from mightnot.model import Model
from mightnot.model.records import Status
from mightnot.schema.factors import Factor
from mightnot.schema.relations import Relation
from mightnot.schema.word_labels import HEDGE_KINDS, OTHER_KINDS, TermStatus
from mightnot.server import limits
from mightnot.server.bodies import label_type

_HEDGING = {
    "hedged": (bool | None, "Whether the writer is unsure that it is so. A condition or an ability is no hedge."),
    "certainty": (float | None, 'How firmly it is stated: 1 plain, about 0.75 "probably", about 0.4 "might".'),
}


class Problem(BaseModel):
    error: str = Field(description="The cause, then the cure.")


class Limits(BaseModel):
    items: int = Field(default=limits.ITEMS, description="Texts, pairs or passages in a request.")
    characters: int = Field(default=limits.CHARACTERS, description="Code points in all of a request's texts.")
    body_bytes: int = limits.BODY_BYTES
    alternatives: int = limits.ALTERNATIVES
    terms: int = Field(default=limits.TERMS, description="Terms or spans in a request to assess.")


class ModelSummary(BaseModel):
    name: str = Field(description="The name of its recipe.")
    factors: list[Factor]
    supervised: bool = Field(description="If false, only encode works.")
    generative: bool = Field(description="If true, it decodes, and rewrite writes anew and may lose content.")
    assesses: bool = Field(description="If false, it lacks the word labels that assess needs.")
    rewrite_options: list[str] = Field(
        description="Which of `hedged`, `certainty`, `at`, `contractions` and `min_confidence` it can serve."
    )
    relates: bool = Field(description="If false, it lacks the comparer that rerank and `relation` need.")
    class_means: dict[str, list[list[float]]] = Field(description="For each factor, the mean latent of each class.")
    max_length: int | None = Field(description="The most tokens that a generative model writes.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    model: ModelSummary
    limits: Limits


class Span(BaseModel):
    text: str
    start: int = Field(description="In code points from the start of the whole text.")
    end: int = Field(description="One past the last code point.")


class Cue(Span):
    factor: str
    kind: str | None = Field(
        description=f"`negation`; a hedge ({', '.join(HEDGE_KINDS)}); or {', '.join(OTHER_KINDS)}. Null if unknown."
    )
    scope: list[tuple[int, int]] = Field(description="The spans that it governs. Empty if the model marks no scopes.")
    parts: list[tuple[int, int]] = Field(description='Its own spans: two for "neither … nor". `text` is the first.')


class Finding(Span):
    status: TermStatus
    negation: float = Field(description="The probability that it is denied.")
    uncertainty: float = Field(description="The probability that it is possible or hypothetical.")
    cues: list[Cue] = Field(description="Those that decided its status.")
    term: str | None = Field(description="The listed term that it matched. Null for a span.")


class Assessment(BaseModel):
    text: str
    findings: list[Finding] = Field(description="One for each mention, in text order, or for each span, as given.")


class Rewrite(BaseModel):
    text: str
    rewrite: str = Field(description="Equals text unless the status is changed.")
    status: Status
    reason: str | None = Field(description="Why the text, or one of its sentences, was left as it is.")
    alternatives: list[str] = Field(description="Other wordings, best first.")
    confidence: float | None = Field(
        description="The chance that the edit is good. Null unless it is changed, and if the model has no rewriter."
    )


class Evidence(BaseModel):
    left: tuple[int, int] = Field(description="The `[start, end]` of a claim in the left text, or in the query.")
    right: tuple[int, int] = Field(description="That of the claim that it met in the right text, or in the passage.")


class Comparison(BaseModel):
    left: str
    right: str
    similarity: float | None = Field(description="The cosine of the two contents. Null if a text is empty.")
    score: float | None = Field(description="Near 1 for the same claim, 0 for another and -1 for its denial.")
    same_polarity: bool | None
    same_certainty: bool | None
    relation: Relation | None = Field(description="Null if a text is empty, and if the model has no comparer.")
    evidence: list[Evidence] = Field(description="The claims that decided the relation. Unrelated texts have none.")


class Hit(BaseModel):
    index: int = Field(description="Its place among the passages given, from 0.")
    text: str
    score: float = Field(description="The score of its new place: passages move, and the scores stay in order.")
    relation: Relation = Field(description="Its relation to the query.")
    evidence: list[Evidence] = Field(description="The claims that decided the relation.")


def analysis(model: Model) -> type[BaseModel]:
    # By alias, since a factor may bear a name that pydantic keeps for itself.
    verdict: dict[str, Any] = {}
    for factor in model.factors:
        share: Any = float if factor.binary else dict[str, float]
        meaning = "The probability." if factor.binary else "Each class's probability."
        verdict[f"share_{factor.name}"] = (share | None, Field(alias=factor.name, description=meaning))
        verdict[f"label_{factor.name}"] = (label_type(factor) | None, Field(alias=factor.field))
    taken = {name for factor in model.factors for name in (factor.name, factor.field)}
    hedging: dict[str, Any] = {
        name: (kind, Field(description=meaning))
        for name, (kind, meaning) in _HEDGING.items()
        if name in model.analysis_specimen.hedging and name not in taken
    }
    sentence: Any = create_model("Sentence", __base__=Span, **verdict, **hedging)
    parts: dict[str, Any] = {"cues": (list[Cue], ...), "sentences": (list[sentence], ...)}
    return create_model("Analysis", text=(str, ...), **verdict, **parts, **hedging)


def encoding(sizes: Mapping[str, int]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        f"latent_{name}": (
            list[float],
            Field(alias=name, min_length=size, max_length=size, description=f"Width {size}."),
        )
        for name, size in sizes.items()
    }
    return create_model("Encoding", **fields)


def batch_of(record: Any) -> type[BaseModel]:
    order = "passage, best first" if record is Hit else "item of the request, in order"
    results = Field(description=f"One for each {order}.")
    return create_model(f"{record.__name__}Results", results=(list[record], results))
