"""Public data files: found in MIGHTNOT_DATA, or downloaded once into a cache. Both are checksummed."""

import os
import sys
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from mightnot.errors import DownloadError, InputError, needs_extra
from mightnot.files import sha256_of

DATA_VARIABLE = "MIGHTNOT_DATA"
CACHE_VARIABLE = "MIGHTNOT_CACHE"
TIMEOUT_SECONDS = 30

_GITHUB = "https://raw.githubusercontent.com"
_NEGATION_CORPORA = f"{_GITHUB}/joey234/negation-focused-pretraining/c90be5e8ce73dcabe09d06e7e1ef94b7622f79e5"
_FOLDER_URLS = {
    "sfu": "https://www.sfu.ca/~mtaboada/docs/research",
    "amazon": f"{_GITHUB}/ZixuanKe/LifelongSentClass/d02aae98f2111bb72d3f18f6a568d166d64e7ad7/dat/dsc",
    "yelp": f"{_GITHUB}/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp",
    "bioscope": f"{_NEGATION_CORPORA}/data/bioscope",
    "cdsco": f"{_NEGATION_CORPORA}/data/starsem-st-2012-data/cd-sco/corpus",
    "negex": f"{_GITHUB}/chapmanbe/negex/d136b972b5d214959807ad5de1881a3225541fe7/negex.python",
    "negation-pairs": f"{_GITHUB}/mosharafhossain/negation-and-nli/e7848fb621c32ec43511a5bfc406fc9208baf4f8"
    "/data/new_benchmarks/clean_data",
    "science-certainty": f"{_GITHUB}/Jiaxin-Pei/Certainty-in-Science-Communication"
    "/39a786360c213abccbc0bb2a16640b0316f5175f/data/annotated_data",
    "dsentences": f"{_GITHUB}/mcharrak/discreteVAE/c75f5986dae892e7165ca7242e0235b721e3769d/Dataset",
}


@dataclass(frozen=True)
class PublicFile:
    folder: str
    name: str
    sha256: str
    url: str


def public_files(folder: str) -> list[PublicFile]:
    """The files of one data set, in name order."""
    if folder not in _FOLDER_URLS:
        raise InputError(f"there is no public data set {folder!r}; use one of {', '.join(_FOLDER_URLS)}")
    files = []
    for line in resources.files("mightnot.corpus").joinpath("SHA256SUMS").read_text("utf-8").splitlines():
        sha256, path = line.split()
        parent, name = path.split("/")
        if parent == folder:
            files.append(PublicFile(folder, name, sha256, _url(folder, name)))
    return files


def fetch_all(folder: str) -> list[Path]:
    return [fetch(file) for file in public_files(folder)]


def fetch_one(folder: str, name: str) -> Path:
    return fetch(next(file for file in public_files(folder) if file.name == name))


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


def _url(folder: str, name: str) -> str:
    if folder == "cdsco":
        name = f"{'dev' if '-dev-' in name else 'training'}/{name}"
    return f"{_FOLDER_URLS[folder]}/{name}"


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
