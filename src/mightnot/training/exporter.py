"""A model as int8 ONNX graphs, checked against PyTorch."""

from dataclasses import astuple
from pathlib import Path

import numpy as np
import torch

from mightnot.editing.steering import steering
from mightnot.errors import InputError, UnsupportedError
from mightnot.files import resolved
from mightnot.nn.foreign import require_bert
from mightnot.runtime.base import Runtime
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.runtime.pytorch import TorchRuntime
from mightnot.schema.assets import Assets
from mightnot.schema.moves import Move
from mightnot.schema.recipe import OUR_KINDS, Recipe
from mightnot.storage.folder import DENSITY, GRAPHS, MANIFEST, open_folder, write_folder
from mightnot.storage.weights import read_weights
from mightnot.text.vocabulary import START, Vocabulary
from mightnot.text.words import split_words
from mightnot.training.graphs import write_graphs

PARITY_TEXTS = (
    "The kettle doesn't whistle.",
    "it might rain on friday , but who knows ?",
    "Both samples were stored at 4 °C for 12 days before the second assay.",
    "Fine!",
)
MAX_RELATIVE_ERROR = 0.15


def export_folder(source: str | Path, out: Path, overwrite: bool) -> None:
    folder = open_folder(source)
    recipe, assets = folder.manifest.recipe, folder.assets()
    for role, kinds in OUR_KINDS.items():
        if (kind := getattr(recipe, role).kind) not in kinds:
            raise UnsupportedError(
                f"export writes only the {role}s {' and '.join(kinds)}, not {kind}; keep using {source} with PyTorch"
            )
    require_bert(assets.transformer, "export")
    if resolved(out) == folder.path.resolve():
        raise InputError(f"exporting into {out} would replace the model itself; choose another --out")
    if (out / MANIFEST).exists() and not overwrite:
        raise InputError(f"{out} already holds a model; choose another --out, or pass --overwrite")
    runtime = TorchRuntime(recipe, assets, read_weights(folder), torch.device("cpu"))
    graphs = write_graphs(runtime.vae, recipe, assets)
    exact, rounded = (_outputs(one, recipe, assets) for one in (runtime, OnnxRuntime(graphs, assets)))
    error = max(float(np.linalg.norm(a - b) / np.linalg.norm(a)) for a, b in zip(exact, rounded, strict=True))
    if not error <= MAX_RELATIVE_ERROR:
        raise UnsupportedError(f"int8 changes this model's outputs by {error:.0%}; keep using {source} with PyTorch")
    manifest = folder.manifest.model_copy(update={"training": folder.manifest.training | {"export_error": error}})
    files = {GRAPHS[part]: graph for part, graph in graphs.items()}
    if DENSITY in folder.manifest.files:
        files[DENSITY] = folder.read(DENSITY)
    write_folder(out, manifest, assets, files)


def _forced_logits(runtime: Runtime, z: np.ndarray, assets: Assets) -> np.ndarray:
    """The decoder's logits for each latent, as it is led through one sentence."""
    next_logits, rows = runtime.next_logits(z), np.arange(len(z), dtype=np.int64)
    tokens = [START, *Vocabulary(assets.vocabulary).ids(PARITY_TEXTS[1])[:-1]]
    return np.stack([next_logits(np.full_like(rows, token), rows) for token in tokens])


def _outputs(runtime: Runtime, recipe: Recipe, assets: Assets) -> list[np.ndarray]:
    words = [split_words(text) for text in PARITY_TEXTS]
    reading = runtime.read(PARITY_TEXTS, words)
    outputs = [reading.mean, reading.std]
    if reading.cue_logits:
        outputs.append(np.concatenate(reading.cue_logits))
    if recipe.generative:
        outputs.append(_forced_logits(runtime, reading.mean, assets))
    else:
        states, features = np.concatenate(reading.word_states), 2 * len(recipe.factors) * assets.variants
        shifts = np.eye(features, dtype=np.float32)[np.arange(len(states)) % features]
        outputs.append(runtime.edit_logits(states, shifts))
    if recipe.words.labels:
        labelled = runtime.label_words(reading.unit_states, [[0, 1]] * len(words))
        outputs.append(np.concatenate([array.ravel() for one in labelled for array in astuple(one)]))
    if recipe.screen.threshold:
        outputs.append(runtime.screen(words))
    if recipe.rewriter.layers:
        names = [factor.name for factor in recipe.factors]
        moves = [steering(Move(names[0], 1), names, len(sentence)) for sentence in words]
        outputs.append(np.vstack([np.hstack(pair) for pair in runtime.rewriter_logits(reading.word_states, moves)]))
    if recipe.comparer.layers:
        (pieces, states), (its_pieces, its_states) = reading.piece_states[:2]
        codes, its_codes = runtime.comparer_codes([states, its_states])
        related = runtime.relate((codes[None], np.array([pieces.ids])), (its_codes[None], np.array([its_pieces.ids])))
        outputs += [codes, np.hstack(related)]
    return outputs
