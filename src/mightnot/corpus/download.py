"""Public data files: found in MIGHTNOT_DATA, or downloaded once into a cache. Both are checksummed."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from mightnot.errors import DownloadError, needs_extra
from mightnot.files import sha256_of

DATA_VARIABLE = "MIGHTNOT_DATA"
CACHE_VARIABLE = "MIGHTNOT_CACHE"
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PublicFile:
    folder: str
    name: str
    sha256: str
    url: str


def fetch(file: PublicFile) -> Path:
    """Return a checked local copy of `file`."""
    if data_folder := os.environ.get(DATA_VARIABLE):
        root = Path(data_folder).expanduser()
        if not root.is_dir():
            raise DownloadError(f"{DATA_VARIABLE} names {root}, which is no folder; correct it or unset it")
        local = root / file.folder / file.name
        if local.is_file():
            if sha256_of(local) != file.sha256:
                raise DownloadError(f"{local} has the wrong checksum; replace it with {file.url}")
            return local
    return _download(file)


def _download(file: PublicFile) -> Path:
    with needs_extra("train", f"Downloading the {file.folder} data"):
        import pooch

    cache = Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("mightnot")).expanduser()
    target = cache / file.folder / file.name
    if target.is_file() and sha256_of(target) == file.sha256:
        return target
    print(f"Downloading {file.url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    cure = f"download it yourself and save it as {target}, or set {DATA_VARIABLE} to a folder that holds it"
    cure += f" as {file.folder}/{file.name}"
    try:
        pooch.retrieve(
            file.url,
            f"sha256:{file.sha256}",
            fname=file.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS),
        )
    except OSError as error:  # The errors of requests are OSErrors too.
        raise DownloadError(f"could not download {file.url} ({_cause(error)}); {cure}") from error
    except ValueError as error:
        raise DownloadError(f"{file.url} arrived with the wrong checksum; {cure}") from error
    return target


def _cause(error: OSError) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"HTTP {response.status_code}"
    return error.strerror or type(error).__name__
