"""What the decode route takes and gives."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, create_model, model_validator
from pydantic_core import PydanticCustomError

from mightnot.model.writer import Method
from mightnot.server import limits
from mightnot.server.bodies import Batch, require_within

Value = Annotated[float, Field(ge=-limits.LATENT, le=limits.LATENT, strict=True)]


class Decoding(BaseModel):
    output: str = Field(description="Lower-case tokens, with spaces between them.")


class _Latents(Batch):
    latents: list[Any]
    method: Method = Field("greedy", description="How each word is chosen.")
    seed: int = Field(0, ge=0, strict=True, description="Fixes the draws of `sample`.")
    beam_size: int = Field(4, ge=1, le=limits.ITEMS, strict=True, description="The width of `beam`.")

    def _sentences(self) -> int:
        return len(self.latents) * (self.beam_size if self.method == "beam" else 1)

    def characters(self) -> int:
        return 0

    def size(self) -> int:
        return self._sentences() * limits.CHARACTERS // limits.ITEMS

    @model_validator(mode="after")
    def _beams_fit(self) -> Self:
        require_within(limits.ITEMS, self._sentences(), "the beams hold", "sentences")
        return self


def latents_body(sizes: Mapping[str, int]) -> type[Batch]:
    shape = ", ".join(f"{size} for {name}" for name, size in sizes.items())

    def whole(row: dict[str, list[float]]) -> dict[str, list[float]]:
        if {name: len(values) for name, values in row.items()} != sizes:
            raise PydanticCustomError("latents", f"should have a list of numbers for each latent: {shape}")
        return row

    latents = Field(
        max_length=limits.ITEMS,
        description=f"Each as encode gives it, with lists of numbers: {shape}. At most {limits.ITEMS:,}, or with "
        "`beam` that many divided by `beam_size`.",
        examples=[[{name: [0.0] * size for name, size in sizes.items()}]],
    )
    rows = list[Annotated[dict[str, list[Value]], AfterValidator(whole)]]
    return create_model("Latents", __base__=_Latents, latents=(rows, latents))
