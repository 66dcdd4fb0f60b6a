"""What the routes take."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, create_model, model_validator
from pydantic_core import PydanticCustomError

from mightnot.schema.factors import Factor
from mightnot.server import limits
from mightnot.server.problems import TOO_MANY_CHARACTERS
from mightnot.text.sentences import Segment

_SURROGATE = re.compile("[\ud800-\udfff]")
_SIZE = f"At most {limits.ITEMS:,}, with {limits.CHARACTERS:,} characters in all."


def _mended(value: object) -> object:
    """JSON can spell half of a surrogate pair and UTF-8 cannot. One code point replaces one, so offsets hold."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_mended)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Batch(_Body):
    @abstractmethod
    def characters(self) -> int: ...

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if (characters := self.characters()) > limits.CHARACTERS:
            message = f"the texts have {characters:,} characters, and the limit is {limits.CHARACTERS:,}; {limits.CURE}"
            raise PydanticCustomError(TOO_MANY_CHARACTERS, message)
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


def label_type(factor: Factor) -> Any:
    return StrictBool if all(isinstance(one, bool) for one in factor.classes) else Literal[factor.classes]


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
    alternatives = Field(0, ge=0, le=limits.ALTERNATIVES, strict=True, description="How many other wordings to seek.")
    base = _Texts if any(factor.field == "segment" for factor in factors) else Texts
    return create_model("TextsAndTargets", __base__=base, **fields, alternatives=(int, alternatives))
