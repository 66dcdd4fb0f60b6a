"""A model folder: model.json, and the files whose checksums it lists."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from mightnot.errors import FormatError
from mightnot.files import atomic_path, damaged, parse_versioned_json, write_versioned_json
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.storage import hub

FORMAT_VERSION = 2
MANIFEST = "model.json"
ASSETS = "assets.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.safetensors"
DENSITY = "density.npz"
GRAPHS = {
    part: f"{part}.onnx" for part in ("encoder", "decoder", "words", "screen", "rewriter", "comparer", "relations")
}
FILES = (MANIFEST, ASSETS, TOKENIZER, WEIGHTS, DENSITY, *GRAPHS.values())
SHIPPED = Path(__file__).parent / "shipped"
GENERATIVE = "generative"
PACKAGED = {"default": SHIPPED, GENERATIVE: Path(__file__).parent / GENERATIVE}


class Head(BaseModel):
    """A factor's linear classifier, the temperature that calibrates it, and each class's mean latent."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    weight: list[list[float]]
    bias: list[float]
    class_means: list[list[float]]
    temperature: float = 1.0


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    recipe: Recipe
    heads: dict[str, Head]
    training: dict[str, Any]
    calibration: dict[str, float] = {}
    files: dict[str, str] = {}


@dataclass(frozen=True)
class ModelFolder:
    """`held` has the manifest and each file read so far, so that a model outlives the folder it came from."""

    path: Path
    manifest: Manifest
    held: dict[str, bytes] = field(repr=False)

    def read(self, name: str) -> bytes:
        file = self.path / name
        if name not in self.manifest.files:
            raise damaged(self.path / MANIFEST, f"it does not list {name}")
        try:
            content = self.held[name] if name in self.held else file.read_bytes()
        except FileNotFoundError:
            raise FormatError(f"{file} is missing; copy the whole model folder again") from None
        if hashlib.sha256(content).hexdigest() != self.manifest.files[name]:
            raise damaged(file, f"its checksum is not the one in {MANIFEST}")
        self.held[name] = content
        return content

    def graphs(self) -> dict[str, bytes]:
        """An exported model's ONNX graphs by part. Any other model has none."""
        return {part: self.read(name) for part, name in GRAPHS.items() if name in self.manifest.files}

    def assets(self) -> Assets:
        tokenizer = self.read(TOKENIZER).decode() if TOKENIZER in self.manifest.files else ""
        return Assets(**json.loads(self.read(ASSETS)) | {"tokenizer": tokenizer})


def open_folder(source: str | Path | None) -> ModelFolder:
    """Open a folder or Hub address; None is the shipped model. A name in PACKAGED yields to a folder of that name."""
    path = _locate(source)
    try:
        manifest = (path / MANIFEST).read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        raise FormatError(f"{path / MANIFEST} is missing; check the path, or make the file again") from None
    return folder_of_files(path.absolute(), {MANIFEST: manifest})


def _locate(source: str | Path | None) -> Path:
    if source is None:
        return SHIPPED
    if isinstance(source, str) and source in PACKAGED and not Path(source).exists():
        return PACKAGED[source]
    if hub.is_address(source):
        path = hub.download(source, FILES)
        if not (path / MANIFEST).is_file():
            raise FormatError(f"{source} has no {MANIFEST}, so it is not a mightnot model; check the address")
        return path
    path = Path(source)
    if not path.is_dir():
        address = None if path.parent.is_dir() else hub.address_meant(source)
        hint = f", or write {address} for a model on the Hugging Face Hub" if address else ""
        raise FormatError(f"no such folder: {source}; give the --out folder of mightnot train or mightnot export{hint}")
    return path


def folder_of_files(path: Path, files: Mapping[str, bytes]) -> ModelFolder:
    """A folder whose manifest, at least, is in memory already."""
    try:
        manifest = Manifest.model_validate(parse_versioned_json(files[MANIFEST], path / MANIFEST, FORMAT_VERSION))
    except ValidationError as error:
        fault = error.errors()[0]
        raise damaged(path / MANIFEST, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    for factor in manifest.recipe.factors:
        head = manifest.heads.get(factor.name)
        if head is None or {len(row) for row in (*head.weight, *head.class_means)} != {factor.size}:
            raise damaged(path / MANIFEST, f"it has no head that fits {factor.name}")
    return ModelFolder(path, manifest, dict(files))


def write_folder(path: Path, manifest: Manifest, assets: Assets, weights: Mapping[str, bytes]) -> None:
    """Every file is written in full before any replaces its old self, so a full disk loses nothing."""
    files = {ASSETS: json.dumps(asdict(replace(assets, tokenizer=""))).encode(), **weights}
    if assets.tokenizer:
        files[TOKENIZER] = assets.tokenizer.encode()
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    with ExitStack() as stack:
        record = manifest.model_dump(mode="json") | {"files": hashes}
        write_versioned_json(stack.enter_context(atomic_path(path / MANIFEST)), record, FORMAT_VERSION)
        for name, content in files.items():
            stack.enter_context(atomic_path(path / name)).write_bytes(content)
