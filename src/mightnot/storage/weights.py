"""A model folder's weights as PyTorch tensors, whichever form they are stored in."""

import safetensors.torch
import torch
from torch import Tensor

from mightnot.storage.folder import WEIGHTS, ModelFolder


def read_weights(folder: ModelFolder) -> dict[str, Tensor]:
    if WEIGHTS in folder.manifest.files:
        return safetensors.torch.load(folder.read(WEIGHTS))
    from mightnot.storage.graph import stored_parameters  # only exported models need onnx

    arrays = (pair for graph in folder.graphs().values() for pair in stored_parameters(graph).items())
    weights = {name: torch.tensor(array) for name, array in arrays}
    for index, factor in enumerate(folder.manifest.recipe.factors):
        head = folder.manifest.heads[factor.name]
        weights |= {
            f"head_list.{index}.linear.weight": torch.tensor(head.weight),
            f"head_list.{index}.linear.bias": torch.tensor(head.bias),
            f"head_list.{index}.class_sums": torch.tensor(head.class_means),
            f"head_list.{index}.class_counts": torch.ones(len(head.class_means), 1),
        }
    return weights
