"""Build a corpus into a folder, never over another one unasked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mightnot.corpus.statistics import corpus_statistics
from mightnot.corpus.store import INFO_FILE, read_info, save_corpus, split_path
from mightnot.errors import InputError
from mightnot.files import sha256_of, write_text
from mightnot.labeling.weak import LABELLER_FILE
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.rows import SPLITS
from mightnot.tables.escaping import to_json

LEFT_OUT_FILE = "left_out.jsonl"
# Present only while the files are being written, so that a run that was cut off is known as ours.
UNFINISHED_MARK = ".unfinished"


def build_once(
    build: Callable[[], UnsavedCorpus], folder: Path, name: str, seed: int, overwrite: bool, inputs: str | None = None
) -> dict[str, Any]:
    """`inputs` is a digest of whatever decides the corpus beside its name and seed."""
    if not overwrite and _holds_corpus(folder):
        return _same_corpus(folder, name, seed, inputs)
    is_new = not folder.exists()
    # Before the slow part, so that a bad path fails at once.
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder} ({error.strerror}); choose another") from None
    try:
        corpus = build()
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
    return _save(replace(corpus, info=corpus.info | {"inputs": inputs}) if inputs else corpus, folder, name, seed)


def _save(corpus: UnsavedCorpus, folder: Path, name: str, seed: int) -> dict[str, Any]:
    info = {
        "name": name,
        "seed": seed,
        "statistics": corpus_statistics(corpus.splits),
        "counts": {source: dict(sorted(counts.items())) for source, counts in corpus.counts.items()},
        "labeller": corpus.labeller_report,
        **corpus.info,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / UNFINISHED_MARK).touch()
    for stale in (LABELLER_FILE, LEFT_OUT_FILE):
        (folder / stale).unlink(missing_ok=True)
    if corpus.labeller:
        corpus.labeller.save(folder / LABELLER_FILE)
    if corpus.left_out:
        write_text(folder / LEFT_OUT_FILE, "".join(to_json(row) + "\n" for row in corpus.left_out))
    saved = save_corpus(folder, corpus.splits, info)
    (folder / UNFINISHED_MARK).unlink()
    return saved


def corpus_files(folder: Path) -> list[Path]:
    """Every file that preparing may write or remove."""
    beside = [folder / name for name in (INFO_FILE, LABELLER_FILE, LEFT_OUT_FILE)]
    return [*beside, *(split_path(folder, split) for split in SPLITS)]


def _holds_corpus(folder: Path) -> bool:
    return any(file.exists() for file in corpus_files(folder)) and not (folder / UNFINISHED_MARK).exists()


def _same_corpus(folder: Path, name: str, seed: int, inputs: str | None) -> dict[str, Any]:
    cure = "choose another folder, or pass --overwrite"
    info = read_info(folder)
    if not info:
        raise InputError(f"{folder} already holds corpus files; {cure}")
    if (info.get("name"), info.get("seed")) != (name, seed):
        raise InputError(f"{folder} already holds {info.get('name')} with seed {info.get('seed')}; {cure}")
    if info.get("inputs") != inputs:
        raise InputError(f"{folder} already holds {name}, made from other files or options; {cure}")
    for split in SPLITS:
        file = split_path(folder, split)
        if not file.is_file() or sha256_of(file) != info.get("hashes", {}).get(split):
            raise InputError(f"{file} was changed or removed since it was prepared; {cure}")
    if info.get("labeller") and not (folder / LABELLER_FILE).is_file():
        raise InputError(f"{folder / LABELLER_FILE} was removed since it was prepared; {cure}")
    return info
