"""Build a named corpus into a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mightnot.corpus.statistics import corpus_statistics
from mightnot.corpus.store import INFO_FILE, read_info, save_corpus, split_path
from mightnot.errors import InputError
from mightnot.files import sha256_of
from mightnot.labeling.augmented import AMAZON, YELP, build_augmented
from mightnot.labeling.draft import Draft
from mightnot.labeling.mixed import build_mixed
from mightnot.labeling.summary import summary_tables
from mightnot.labeling.weak import LABELLER_FILE
from mightnot.schema.rows import SPLITS

__all__ = ["CORPORA", "prepare", "summary_tables"]

CORPORA: dict[str, Callable[[int], Draft]] = {
    "sfu-amazon": partial(build_augmented, AMAZON),
    "sfu-yelp": partial(build_augmented, YELP),
    "mixed": build_mixed,
}
# Present only while the files are being written, so that a run that was cut off is known as ours.
UNFINISHED_MARK = ".unfinished"


def prepare(name: str, out: str | Path, *, seed: int = 0, overwrite: bool = False) -> dict[str, Any]:
    """Write the corpus to `out` and return corpus.json's content. The same call again changes nothing."""
    if name not in CORPORA:
        raise InputError(f"there is no corpus named {name!r}; use one of {', '.join(CORPORA)}")
    folder = Path(out)
    if not overwrite and _holds_corpus(folder):
        return _same_corpus(folder, name, seed)
    # Before the slow part, so that a bad path fails at once.
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder} ({error.strerror}); choose another") from None
    return save_draft(CORPORA[name](seed), folder, name, seed)


def save_draft(draft: Draft, folder: Path, name: str, seed: int) -> dict[str, Any]:
    info = {
        "name": name,
        "seed": seed,
        "statistics": corpus_statistics(draft.splits),
        "counts": {source: dict(sorted(counts.items())) for source, counts in draft.counts.items()},
        "labeller": draft.labeller_report,
    }
    (folder / UNFINISHED_MARK).touch()
    draft.labeller.save(folder / LABELLER_FILE)
    saved = save_corpus(folder, draft.splits, info)
    (folder / UNFINISHED_MARK).unlink()
    return saved


def _holds_corpus(folder: Path) -> bool:
    files = [folder / INFO_FILE, folder / LABELLER_FILE, *(split_path(folder, split) for split in SPLITS)]
    return any(file.exists() for file in files) and not (folder / UNFINISHED_MARK).exists()


def _same_corpus(folder: Path, name: str, seed: int) -> dict[str, Any]:
    cure = "choose another folder, or pass --overwrite"
    info = read_info(folder)
    if not info:
        raise InputError(f"{folder} already holds corpus files; {cure}")
    if (info.get("name"), info.get("seed")) != (name, seed):
        raise InputError(f"{folder} already holds {info.get('name')} with seed {info.get('seed')}; {cure}")
    for split in SPLITS:
        file = split_path(folder, split)
        if not file.is_file() or sha256_of(file) != info.get("hashes", {}).get(split):
            raise InputError(f"{file} was changed or removed since it was prepared; {cure}")
    if not (folder / LABELLER_FILE).is_file():
        raise InputError(f"{folder / LABELLER_FILE} was removed since it was prepared; {cure}")
    return info
