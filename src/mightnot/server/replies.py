"""What the routes give, for OpenAPI. The replies themselves are the records' own `to_dict()`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from mightnot.model.records import Status
from mightnot.schema.factors import Factor
from mightnot.server import limits
from mightnot.server.bodies import label_type


class Problem(BaseModel):
    error: str = Field(description="The cause, then the cure.")


class Limits(BaseModel):
    items: int = Field(default=limits.ITEMS, description="Texts or pairs in a request.")
    characters: int = Field(default=limits.CHARACTERS, description="Code points in all of a request's texts.")
    body_bytes: int = limits.BODY_BYTES
    alternatives: int = limits.ALTERNATIVES


class ModelSummary(BaseModel):
    name: str = Field(description="The name of its recipe.")
    factors: list[Factor]
    supervised: bool = Field(description="If false, only encode works.")
    generative: bool = Field(description="If true, rewrite writes each sentence anew and may lose content.")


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


class Rewrite(BaseModel):
    text: str
    rewrite: str = Field(description="Equals text unless the status is changed.")
    status: Status
    reason: str | None = Field(description="Why the text, or one of its sentences, was left as it is.")
    alternatives: list[str] = Field(description="Other wordings, best first.")


class Comparison(BaseModel):
    left: str
    right: str
    similarity: float | None = Field(description="The cosine of the two contents. Null if a text is empty.")
    score: float | None = Field(description="Near 1 for the same claim, 0 for another and -1 for its denial.")
    same_polarity: bool | None
    same_certainty: bool | None


def analysis(factors: Sequence[Factor]) -> type[BaseModel]:
    # By alias, since a factor may bear a name that pydantic keeps for itself.
    verdict: dict[str, Any] = {}
    for factor in factors:
        share: Any = float if factor.binary else dict[str, float]
        meaning = "The probability." if factor.binary else "Each class's probability."
        verdict[f"share_{factor.name}"] = (share | None, Field(alias=factor.name, description=meaning))
        verdict[f"label_{factor.name}"] = (label_type(factor) | None, Field(alias=factor.field))
    sentence: Any = create_model("Sentence", __base__=Span, **verdict)
    return create_model("Analysis", text=(str, ...), **verdict, cues=(list[Cue], ...), sentences=(list[sentence], ...))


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
    results = Field(description="One for each item of the request, in order.")
    return create_model(f"{record.__name__}Results", results=(list[record], results))
