"""A recipe: the parts of a model and how to train them. docs/recipes.md explains each key."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, field_validator, model_validator

from mightnot.schema.factors import CONTENT, NAME, NEGATION, UNCERTAINTY, Factor

Count = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]
# Each is trained in a run of its own, over the frozen encoder.
LATER_PARTS = ("rewriter", "comparer")

OUTSIDE = "outside"
OUR_KINDS = {"encoder": ("bilstm", "pretrained"), "decoder": ("lstm", "edit")}


def side_by_side(sizes: Mapping[str, int]) -> dict[str, slice]:
    ends = accumulate(sizes.values())
    return {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Outside(Section):
    """The section of a part from outside this package. Its keys are kept as given, so it opens without that code."""

    model_config = ConfigDict(extra="allow")


def _by_kind(role: str) -> Discriminator:
    def tag(section: object) -> str:
        kind = section.get("kind") if isinstance(section, dict) else getattr(section, "kind", None)
        return str(kind) if kind in OUR_KINDS[role] else OUTSIDE

    return Discriminator(tag)


class EncoderConfig(Section):
    kind: str


class DecoderConfig(Section):
    """The keys of every decoder that writes text."""

    kind: str
    vocabulary_size: Count | None = None
    word_dropout: Dropout = 0.0
    swap: Share = 0.0
    max_length: Count = 30
    word_pieces: bool = False
    sample_short_claims: bool = False

    @model_validator(mode="after")
    def _pieces_are_counted(self) -> Self:
        if self.word_pieces and not self.vocabulary_size:
            raise ValueError("word_pieces needs a vocabulary_size, such as 4000")
        return self


class OutsideEncoder(EncoderConfig, Outside):
    pass


class OutsideDecoder(DecoderConfig, Outside):
    pass


class BiLstmConfig(EncoderConfig):
    kind: Literal["bilstm"] = "bilstm"
    embedding_size: Count = 256
    hidden_size: Count = 256
    layers: Count = 2
    dropout: Dropout = 0.0
    word_dropout: Dropout = 0.0
    deletion: Dropout = 0.0
    insertion: Dropout = 0.0
    layer_norm: bool = False
    embedding_dropout: Dropout = 0.0


class PretrainedConfig(EncoderConfig):
    kind: Literal["pretrained"] = "pretrained"
    source: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: Count | None = None
    frozen_layers: Annotated[int, Field(ge=0)] = 0
    learning_rate: Positive = 1e-4


class LstmConfig(DecoderConfig):
    kind: Literal["lstm"] = "lstm"
    embedding_size: Count = 256
    hidden_size: Count = 256
    layers: Count = 2
    dropout: Dropout = 0.0
    teacher_forcing: Share = 1.0
    feed_latents: bool = False
    tie_embeddings: bool = False
    layer_norm: bool = False
    embedding_dropout: Dropout = 0.0


class EditConfig(Section):
    kind: Literal["edit"] = "edit"
    hidden_size: Count = 384
    min_tag_count: Count = 1
    min_confidence: Share = 0.0


AnyEncoder = Annotated[
    Annotated[BiLstmConfig, Tag("bilstm")]
    | Annotated[PretrainedConfig, Tag("pretrained")]
    | Annotated[OutsideEncoder, Tag(OUTSIDE)],
    _by_kind("encoder"),
]
AnyDecoder = Annotated[
    Annotated[LstmConfig, Tag("lstm")] | Annotated[EditConfig, Tag("edit")] | Annotated[OutsideDecoder, Tag(OUTSIDE)],
    _by_kind("decoder"),
]


class LatentsConfig(Section):
    content_size: Count = 62
    tanh_logvar: bool = False
    initial_logvar: float = 0.0
    discrete: bool = False
    temperature: Positive = 0.5


class WordLabel(Section):
    """A label that rows give to spans of their text.

    With `latent` it is read from that factor's latent of each word. An `anchored` label is given once for each cue.
    `rows_per_step` draws that many more rows that have it into every batch.
    """

    classes: tuple[bool | int | str, ...] = Field(default=(False, True), min_length=2)
    latent: str | None = None
    anchored: bool = False
    weight: Weight = 1.0
    rows_per_step: Annotated[int, Field(ge=0)] = 0


class WordsConfig(Section):
    hidden_size: Annotated[int, Field(ge=2, multiple_of=2)] = 128
    dropout: Dropout = 0.1
    beta: Weight = 0.001
    labels: dict[Annotated[str, Field(pattern=NAME)], WordLabel] = Field(default_factory=dict)

    @field_validator("labels", mode="before")
    @classmethod
    def _without_unset(cls, given: object) -> object:
        return {name: one for name, one in given.items() if one is not None} if isinstance(given, dict) else given

    def columns(self, anchored: bool) -> dict[str, slice]:
        """Where each label's logits stand among those of its sort."""
        sizes = {name: len(label.classes) for name, label in self.labels.items() if label.anchored == anchored}
        return side_by_side(sizes)


class ScreenConfig(Section):
    """A sentence skips the encoder if the chance of each factor and each watched word label is below `threshold`."""

    threshold: Share = 0.0
    size: Count = 32
    watches: tuple[str, ...] = ()


class RewriterConfig(Section):
    """With no `layers` a model has no rewriter, and its decoder rewrites."""

    layers: Annotated[int, Field(ge=0)] = 0
    learning_rate: Positive = 4e-4
    dropout: Dropout = 0.1
    min_tag_count: Count = 1
    min_confidence: Share = 0.5


class ComparerConfig(Section):
    """With no `layers` a model has no comparer, and `compare` goes by whole texts' latents."""

    layers: Annotated[int, Field(ge=0)] = 0
    size: Count = 128
    learning_rate: Positive = 3e-4
    dropout: Dropout = 0.1


class Beta(Section):
    """A KL weight. `annealed` rises over the first `ramp` of the run; `cyclic` does so in each cycle."""

    value: Weight
    schedule: Literal["constant", "annealed", "cyclic"] = "constant"
    ramp: Annotated[float, Field(gt=0, le=1)] = 0.5
    cycles: Count = 4

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, given: object) -> object:
        return {"value": given} if isinstance(given, int | float) else given

    def at(self, progress: float) -> float:
        if self.schedule == "constant" or progress >= 1:
            return self.value
        phase = progress if self.schedule == "annealed" else progress * self.cycles % 1
        return self.value * min(1.0, phase / self.ramp)


class ElboConfig(Section):
    """`beta` is keyed by latent; the key "factors" serves every factor that has no entry."""

    beta: dict[str, Beta] = Field(default_factory=dict)
    decorrelation: Weight = 0.0

    def beta_of(self, latent: str) -> Beta:
        if latent == CONTENT:
            return self.beta.get(CONTENT) or Beta(value=0.01)
        return self.beta.get(latent) or self.beta.get("factors") or Beta(value=0.005)


class Weighted(Section):
    weight: Weight = 0.0


class AdvConfig(Weighted):
    learning_rate: Positive = 3e-4
    hidden_size: Count | None = None
    balanced: bool = False
    standardize: bool = False
    memory: Annotated[int, Field(ge=0)] = 0
    updates: Count = 1


class MinConfig(Weighted):
    learning_rate: Positive = 5e-4
    hidden_size: Count = 64
    clip_norm: Positive = 1.0


class InvarianceConfig(Weighted):
    erased: Annotated[int, Field(ge=0)] = 0


class LengthConfig(Weighted):
    learning_rate: Positive = 5e-3
    hidden_size: Count = 64
    updates: Count = 2


class SimilarityConfig(Weighted):
    rows_per_step: Count = 4
    fit_rows: Count = 2000


class OutsideObjective(Weighted, Outside):
    pass


class ObjectivesConfig(Outside):
    __pydantic_extra__: dict[str, OutsideObjective] = Field(init=False)

    elbo: ElboConfig = Field(default_factory=ElboConfig)
    inf: Weighted = Field(default_factory=Weighted)
    adv: AdvConfig = Field(default_factory=AdvConfig)
    min: MinConfig = Field(default_factory=MinConfig)
    length: LengthConfig = Field(default_factory=LengthConfig)
    cues: Weighted = Field(default_factory=Weighted)
    anchor: Weighted = Field(default_factory=Weighted)
    invariance: InvarianceConfig = Field(default_factory=InvarianceConfig)
    similarity: SimilarityConfig = Field(default_factory=SimilarityConfig)


class TrainingConfig(Section):
    epochs: Positive | None = None
    steps: Count | None = None
    minutes: Positive | None = None
    batch_size: Annotated[int, Field(ge=2)] = 128
    gold_share: Share = 0.5
    flipped_share: Share = 0.0
    learning_rate: Positive = 3e-4
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    whiten: bool = False
    warmup: Share = 0.0
    decay: Share = 0.0
    clip_norm: Positive = 5.0
    evaluations: Count = 20
    dev_rows: Count | None = None
    checkpoint_seconds: Weight = 120.0
    threads: Count | None = None
    start_from: str | None = None
    start_share: Share = 0.0
    only_rewriter: bool = False
    only_comparer: bool = False

    @property
    def only(self) -> str | None:
        """The one part that a run trains over a frozen encoder, if it is such a run."""
        return "rewriter" if self.only_rewriter else "comparer" if self.only_comparer else None

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if sum(budget is not None for budget in (self.epochs, self.steps, self.minutes)) != 1:
            raise ValueError("give exactly one of epochs, steps and minutes")
        return self


class Recipe(Section):
    name: str = "custom"
    seed: Annotated[int, Field(ge=0)] = 0
    factors: tuple[Factor, ...] = Field(default=(NEGATION, UNCERTAINTY), min_length=1)
    encoder: AnyEncoder = Field(default_factory=BiLstmConfig)
    latents: LatentsConfig = Field(default_factory=LatentsConfig)
    decoder: AnyDecoder = Field(default_factory=LstmConfig)
    words: WordsConfig = Field(default_factory=WordsConfig)
    screen: ScreenConfig = Field(default_factory=ScreenConfig)
    rewriter: RewriterConfig = Field(default_factory=RewriterConfig)
    comparer: ComparerConfig = Field(default_factory=ComparerConfig)
    objectives: ObjectivesConfig = Field(default_factory=ObjectivesConfig)
    training: TrainingConfig

    @property
    def latent_sizes(self) -> dict[str, int]:
        return {factor.name: factor.size for factor in self.factors} | {CONTENT: self.latents.content_size}

    @property
    def generative(self) -> bool:
        """Whether the decoder writes text, and does not edit it."""
        return isinstance(self.decoder, DecoderConfig)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if len({*self.latent_sizes, "factors"}) != len(self.factors) + 2:
            raise ValueError('factors need distinct names, other than "content" and "factors"')
        for latent in self.objectives.elbo.beta.keys() - {*self.latent_sizes, "factors"}:
            raise ValueError(f"objectives.elbo.beta.{latent} names no latent of {list(self.latent_sizes)}")
        return self

    @model_validator(mode="after")
    def _discrete_latents_fit(self) -> Self:
        if not self.latents.discrete:
            return self
        if self.decoder.kind == "edit":
            raise ValueError('latents.discrete needs decoder.kind = "lstm"')
        for factor in self.factors:
            if factor.size != (size := 1 if factor.binary else len(factor.classes)):
                raise ValueError(f"with latents.discrete, the factor {factor.name} needs size = {size}")
        return self

    @model_validator(mode="after")
    def _word_labels_fit(self) -> Self:
        if (self.words.labels or self.screen.threshold) and self.encoder.kind != "pretrained":
            raise ValueError('words.labels and screen need encoder.kind = "pretrained"')
        for name, label in self.words.labels.items():
            if label.latent and label.anchored:
                raise ValueError(f"words.labels.{name} cannot have both a latent and anchored")
        for name in set(self.screen.watches) - self.words.columns(anchored=False).keys():
            raise ValueError(f"screen.watches names {name}, which is no word label, or an anchored one")
        return self

    @model_validator(mode="after")
    def _later_parts_fit(self) -> Self:
        for part in LATER_PARTS:
            if getattr(self, part).layers and self.decoder.kind != "edit":
                raise ValueError(f'a {part} needs decoder.kind = "edit"')
        if self.training.only_rewriter and self.training.only_comparer:
            raise ValueError("give one of training.only_rewriter and training.only_comparer")
        if (only := self.training.only) and not (getattr(self, only).layers and self.training.start_from):
            raise ValueError(f"training.only_{only} needs {only}.layers, and a model in training.start_from")
        return self

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        encoder, decoder, objectives = self.encoder, self.decoder, self.objectives
        if objectives.invariance.erased >= (self.latents.content_size if decoder.kind == "edit" else 1):
            raise ValueError("objectives.invariance.erased needs the edit decoder, and must be below content_size")
        if objectives.anchor.weight and not self.training.start_from:
            raise ValueError("objectives.anchor needs a model in training.start_from")
        if self.training.start_share and not self.training.start_from:
            raise ValueError("training.start_share needs a model in training.start_from")
        needs_pieces = decoder.kind == "edit" or objectives.cues.weight or objectives.similarity.weight
        if needs_pieces and encoder.kind != "pretrained":
            raise ValueError('the edit decoder, cues and similarity need encoder.kind = "pretrained"')
        if decoder.kind == "edit" and not (objectives.inf.weight and all(factor.binary for factor in self.factors)):
            raise ValueError("the edit decoder needs binary factors and objectives.inf.weight above 0")
        if isinstance(decoder, LstmConfig) and decoder.tie_embeddings:
            if isinstance(encoder, BiLstmConfig) and encoder.embedding_size != decoder.embedding_size:
                raise ValueError("decoder.tie_embeddings needs one embedding_size in encoder and decoder")
            if decoder.embedding_size != decoder.hidden_size:
                raise ValueError("decoder.tie_embeddings needs embedding_size equal to hidden_size")
        return self
