"""What the routes take."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, create_model, model_validator
from pydantic_core import PydanticCustomError

from mightnot.schema.factors import Factor
from mightnot.server import limits
from mightnot.server.problems import PAST_LIMIT
from mightnot.text.sentences import Segment

_SURROGATE = re.compile("[\ud800-\udfff]")
_SIZE = f"At most {limits.ITEMS:,}, with {limits.CHARACTERS:,} characters in all."
_TERMS_SIZE = f"At most {limits.TERMS:,}, with {limits.CHARACTERS:,} characters in all."


def _mended(value: object) -> object:
    """JSON can spell half of a surrogate pair and UTF-8 cannot. One code point replaces one, so offsets hold."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and [type(one) for one in value] == [int, int]


def _pair(value: object) -> object:
    if not _is_pair(value):
        raise PydanticCustomError("offsets", "should be [start, end], two whole numbers in its text's list")
    return value


def require_within(limit: int, found: int, subject: str, unit: str) -> None:
    if found > limit:
        raise PydanticCustomError(PAST_LIMIT, f"{subject} {found:,} {unit}, and the limit is {limit:,}; {limits.CURE}")


def _aims(value: object) -> object:
    """One message for any wrong shape, where pydantic would give one for each shape that is allowed."""
    aims = value if isinstance(value, list) and not _is_pair(value) else [value]
    require_within(limits.ITEMS, len(aims), "at has", "items")
    if not all(aim is None or isinstance(aim, str) or _is_pair(aim) for aim in aims):
        raise PydanticCustomError("aims", "should be a word or [start, end], or a list with one or null for each text")
    if any(isinstance(aim, str) and len(aim) > limits.AIM_CHARACTERS for aim in aims):
        raise PydanticCustomError("aims", f"should be a verb or a few words, up to {limits.AIM_CHARACTERS} characters")
    return value


Text = Annotated[str, BeforeValidator(_mended)]
Offsets = Annotated[tuple[int, int], BeforeValidator(_pair)]
Score = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Batch(_Body):
    @abstractmethod
    def characters(self) -> int: ...

    def size(self) -> int:
        """The work that it asks for, in characters."""
        return self.characters()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_within(limits.CHARACTERS, self.characters(), "the texts have", "characters")
        return self


class _Segmented(_Body):
    segment: Segment = Field("auto", description="What a statement is: a sentence (auto), a line, or the whole text.")


class _Texts(Batch):
    texts: list[Text] = Field(
        max_length=limits.ITEMS, description=_SIZE, examples=[["The battery might not last all day."]]
    )

    def characters(self) -> int:
        return sum(map(len, self.texts))


class Texts(_Segmented, _Texts):
    pass


class TextsAndTerms(Texts):
    texts: list[Text] = Field(
        max_length=limits.ITEMS, description=_SIZE, examples=[["No fever but a dry cough; pneumonia is possible."]]
    )
    terms: list[Text] | None = Field(
        None,
        max_length=limits.TERMS,
        description=f"What to look for in each text: whole words, in any case, with their plurals. {_TERMS_SIZE}",
        examples=[["fever", "cough", "pneumonia"]],
    )
    spans: list[list[Offsets]] | None = Field(
        None,
        max_length=limits.ITEMS,
        description=f"Instead of `terms`: a list of `[start, end]` for each text. {_TERMS_SIZE}",
    )

    def _term_lengths(self) -> list[int]:
        # The model refuses a span that leaves its text, and says so more clearly than a limit would.
        spans = zip(self.texts, self.spans or (), strict=False)
        covered = [end - start if 0 <= start < end <= len(text) else 0 for text, own in spans for start, end in own]
        return [*map(len, self.terms or ()), *covered]

    def size(self) -> int:
        return max(self.characters(), sum(self._term_lengths()))

    @model_validator(mode="after")
    def _terms_fit(self) -> Self:
        """Spans may overlap, so without a bound on what they cover the work would grow with spans times text."""
        require_within(limits.TERMS, sum(map(len, self.spans or ())), "the request has", "spans")
        subject = "the terms have" if self.terms else "the spans cover"
        require_within(limits.CHARACTERS, sum(self._term_lengths()), subject, "characters")
        return self


class Pair(_Body):
    left: Text
    right: Text


class Pairs(_Segmented, Batch):
    pairs: list[Pair] = Field(
        max_length=limits.ITEMS,
        description=_SIZE,
        examples=[[{"left": "I take aspirin.", "right": "I don't take aspirin."}]],
    )

    def characters(self) -> int:
        return sum(len(pair.left) + len(pair.right) for pair in self.pairs)


class QueryAndPassages(_Segmented, Batch):
    query: Text = Field(
        description=f"Its length times the number of passages may be {limits.CHARACTERS:,} at most.",
        examples=["a hotel that does not allow pets"],
    )
    passages: list[Text] = Field(
        max_length=limits.ITEMS,
        description=f"{_SIZE} The query counts too.",
        examples=[["The hotel allows pets.", "The hotel does not allow pets.", "The museum opens at nine."]],
    )
    scores: list[Score] | None = Field(
        None,
        max_length=limits.ITEMS,
        description="Your retriever's, one for each passage, the highest for the best. Without them, the passages "
        "are ranked by their words.",
        examples=[[0.92, 0.89, 0.31]],
    )

    def characters(self) -> int:
        return len(self.query) + sum(map(len, self.passages))

    def _query_for_each(self) -> int:
        return len(self.query) * len(self.passages)

    def size(self) -> int:
        return max(self.characters(), self._query_for_each())

    @model_validator(mode="after")
    def _query_fits(self) -> Self:
        """Each sentence of the query meets each passage."""
        require_within(limits.CHARACTERS, self._query_for_each(), "the query, once for each passage, has", "characters")
        return self


def label_type(factor: Factor) -> Any:
    return StrictBool if all(isinstance(one, bool) for one in factor.classes) else Literal[factor.classes]


def _switch(meaning: str) -> tuple[Any, Any]:
    return StrictBool | None, Field(None, description=meaning)


def _share(meaning: str) -> tuple[Any, Any]:
    return float | None, Field(None, ge=0, le=1, strict=True, description=meaning)


_ALTERNATIVES = int, Field(0, ge=0, le=limits.ALTERNATIVES, strict=True, description="How many other wordings to seek.")
_FLIP_OPTIONS: dict[str, Any] = {
    "contractions": _switch('True for "isn\'t", and false for "is not". With null the model chooses.'),
    "min_confidence": _share("An edit with a lower `confidence` is refused. Null takes the model's own threshold."),
}
_REWRITE_OPTIONS: dict[str, Any] = {
    "hedged": _switch("Add or remove real hedges only. It takes the place of a target for uncertainty."),
    "certainty": _share('How firmly to state it: 1 plain, about 0.75 "probably", about 0.4 "might".'),
    "at": (
        Annotated[Text | Offsets | list[Text | Offsets | None] | None, BeforeValidator(_aims)],
        Field(
            None,
            description=f"A verb of the one claim to change, in up to {limits.AIM_CHARACTERS} characters, or its "
            "`[start, end]`. Give one for all texts, or a list with one or null for each.",
        ),
    ),
    **_FLIP_OPTIONS,
}
TextsToFlip: Any = create_model("TextsToFlip", __base__=Texts, alternatives=_ALTERNATIVES, **_FLIP_OPTIONS)


def rewrite_options(factors: Sequence[Factor]) -> list[str]:
    """Those that no factor has taken the name of."""
    taken = {name for factor in factors for name in (factor.name, factor.field)}
    return [name for name in _REWRITE_OPTIONS if name not in taken]


def rewrite_body(factors: Sequence[Factor]) -> type[Batch]:
    """The texts, and a target for each of this model's factors; the field `to_NAME` holds the factor NAME's."""
    fields: dict[str, Any] = {
        f"to_{factor.name}": (
            label_type(factor) | None,
            Field(
                None,
                alias=factor.field,
                description=f"The {factor.name} to reach. Null keeps it as it is.",
                examples=[factor.classes[0]],
            ),
        )
        for factor in factors
    }
    options = {name: _REWRITE_OPTIONS[name] for name in rewrite_options(factors)}
    base = _Texts if any(factor.field == "segment" for factor in factors) else Texts
    return create_model("TextsAndTargets", __base__=base, **fields, alternatives=_ALTERNATIVES, **options)
