"""The Model class and its result records."""

from pathlib import Path

from mightnot.errors import needs_extra
from mightnot.files import damaged
from mightnot.model.model import Model
from mightnot.model.records import Analysis, Comparison, Encoding, Posterior, Rewrite, SentenceAnalysis
from mightnot.storage.folder import DECODER_GRAPH, ENCODER_GRAPH, MANIFEST, open_folder

__all__ = ["Analysis", "Comparison", "Encoding", "Model", "Posterior", "Rewrite", "SentenceAnalysis", "load"]


def load(source: str | Path | None = None, *, device: str | None = None) -> Model:
    """Open a model folder, or the shipped model.

    An exported model runs on ONNX Runtime unless a PyTorch `device` is named. Any other runs on PyTorch.
    """
    folder = open_folder(source)
    manifest, assets = folder.manifest, folder.assets()
    if ENCODER_GRAPH in manifest.files and device is None:
        from mightnot.runtime.onnx import OnnxRuntime

        return Model(manifest, assets, OnnxRuntime(folder.read(ENCODER_GRAPH), folder.read(DECODER_GRAPH), assets))
    with needs_extra("train", f"the model in {folder.path}"):
        from mightnot.runtime.device import pick_device
        from mightnot.runtime.pytorch import TorchRuntime
        from mightnot.storage.weights import read_weights

        place = pick_device(device)
        try:
            return Model(manifest, assets, TorchRuntime(manifest.recipe, assets, read_weights(folder), place))
        except ValueError as error:
            raise damaged(folder.path / MANIFEST, str(error)) from None
