"""What a public data set declares about itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mightnot.corpus.download import PublicFile, fetch


@dataclass(frozen=True, kw_only=True)
class PublicSource:
    """`name` is also the local folder. `hashes` has each file's SHA-256, by its path under `url`.

    `scored_texts` reads the texts that models are scored on, which no training row may equal.
    """

    name: str
    use: str
    credit: str
    terms: str
    url: str
    hashes: Mapping[str, str]
    scored_texts: Callable[[], Iterable[str]] = tuple

    def files(self) -> list[PublicFile]:
        return [
            PublicFile(self.name, PurePosixPath(path).name, sha256, f"{self.url}/{path}")
            for path, sha256 in self.hashes.items()
        ]

    def fetch_all(self) -> list[Path]:
        return [fetch(file) for file in self.files()]

    def fetch_one(self, name: str) -> Path:
        return fetch({file.name: file for file in self.files()}[name])


def on_github(repository: str, commit: str, folder: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}"
