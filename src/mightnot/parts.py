"""What your own objective, encoder or decoder is made of. docs/parts.md explains each name."""

from mightnot.errors import needs_extra
from mightnot.registry import decoders, encoders, objectives
from mightnot.schema.recipe import DecoderConfig, EncoderConfig
from mightnot.schema.recipe import Weighted as ObjectiveConfig

with needs_extra("train", "mightnot.parts"):
    from mightnot.nn.batch import Batch
    from mightnot.nn.latents import Encoded, Encoder
    from mightnot.nn.parts import Context
    from mightnot.nn.text_decoder import TextDecoder
    from mightnot.objectives.base import CriticObjective, Forward, Objective, Term, call_frozen
    from mightnot.training.objectives import RunContext

__all__ = [
    "Batch",
    "Context",
    "CriticObjective",
    "DecoderConfig",
    "Encoded",
    "Encoder",
    "EncoderConfig",
    "Forward",
    "Objective",
    "ObjectiveConfig",
    "RunContext",
    "Term",
    "TextDecoder",
    "call_frozen",
    "decoders",
    "encoders",
    "objectives",
]
