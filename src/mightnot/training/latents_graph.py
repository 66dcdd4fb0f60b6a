"""The end of every encoder's ONNX graph."""

import numpy as np

from mightnot.nn.latents import LOGVAR_LIMIT
from mightnot.schema.factors import CONTENT
from mightnot.schema.recipe import Recipe, side_by_side
from mightnot.storage.graph import GraphWriter


def posterior_outputs(graph: GraphWriter, summary: str, recipe: Recipe) -> dict[str, str]:
    """Mirrors `Latents`."""
    op, logvar = graph.op, graph.linear(summary, "latents.logvar")
    if recipe.latents.tanh_logvar:
        logvar = op("Tanh", logvar)
    else:
        logvar = op("Clip", logvar, *(graph.constant(sign * LOGVAR_LIMIT, np.float32) for sign in (-1, 1)))
    mean, std = graph.linear(summary, "latents.mean"), op("Sqrt", op("Exp", logvar))
    if not recipe.latents.discrete:
        return {"mean": mean, "std": std}
    parts = {name: graph.columns(mean, at.start, at.stop) for name, at in side_by_side(recipe.latent_sizes).items()}
    for factor in recipe.factors:
        scores = parts[factor.name]
        chosen = op("Relu", op("Sign", scores)) if factor.binary else op("Hardmax", scores)
        parts[factor.name] = op("Sub", op("Add", chosen, chosen), graph.constant(1, np.float32))
    gaussian = [name == CONTENT for name, size in recipe.latent_sizes.items() for _ in range(size)]
    return {"mean": op("Concat", *parts.values(), axis=1), "std": op("Mul", std, graph.constant(gaussian, np.float32))}
