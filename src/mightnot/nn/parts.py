"""Our encoders and decoders in the registry, and what any of them is built from."""

from dataclasses import dataclass

from torch import nn

from mightnot.errors import PartError
from mightnot.nn.edit import EditDecoder
from mightnot.nn.lstm import BiLstmEncoder, LstmDecoder, WordEmbedding
from mightnot.nn.pretrained import PretrainedEncoder
from mightnot.nn.text_decoder import TextDecoder
from mightnot.registry import decoders, encoders
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import BiLstmConfig, EditConfig, LstmConfig, PretrainedConfig, Recipe


@dataclass(frozen=True)
class Context:
    """An encoder also gets the `decoder`, if that writes text, so that the two can share weights."""

    recipe: Recipe
    assets: Assets
    decoder: nn.Module | None = None

    @property
    def vocabulary_size(self) -> int:
        return len(self.assets.vocabulary)

    @property
    def latent_size(self) -> int:
        return sum(self.recipe.latent_sizes.values())


def encoder_and_decoder(recipe: Recipe, assets: Assets) -> dict[str, nn.Module]:
    """In the order of building, which the first weights and a checkpoint's optimiser slots depend on."""
    encoder, decoder, context = recipe.encoder, recipe.decoder, Context(recipe, assets)
    if not recipe.generative:
        return {
            "encoder": encoders.build(encoder.kind, encoder, context),
            "decoder": decoders.build(decoder.kind, decoder, context),
        }
    writer = decoders.build(decoder.kind, decoder, context)
    if not isinstance(writer, TextDecoder):
        raise PartError(f"the decoder {decoder.kind!r} must extend mightnot.parts.TextDecoder")
    return {"decoder": writer, "encoder": encoders.build(encoder.kind, encoder, Context(recipe, assets, writer))}


@encoders.register("bilstm", BiLstmConfig)
def _bilstm(config: BiLstmConfig, context: Context) -> BiLstmEncoder:
    if isinstance(context.decoder, LstmDecoder) and context.decoder.config.tie_embeddings:
        return BiLstmEncoder(config, context.decoder.embedding)
    return BiLstmEncoder(config, WordEmbedding(context.vocabulary_size, config.embedding_size))


@encoders.register("pretrained", PretrainedConfig)
def _pretrained(config: PretrainedConfig, context: Context) -> PretrainedEncoder:
    return PretrainedEncoder(context.assets.transformer, len(context.recipe.factors), config.frozen_layers)


@decoders.register("lstm", LstmConfig)
def _lstm(config: LstmConfig, context: Context) -> LstmDecoder:
    return LstmDecoder(config, context.vocabulary_size, context.latent_size)


@decoders.register("edit", EditConfig)
def _edit(config: EditConfig, context: Context) -> EditDecoder:
    return EditDecoder(config, context.assets.transformer["hidden_size"], len(context.recipe.factors), context.assets)
