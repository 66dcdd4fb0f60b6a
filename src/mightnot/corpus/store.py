"""A corpus folder: train.jsonl, dev.jsonl, test.jsonl and, optionally, corpus.json."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mightnot.corpus.records import FIELDS_SINCE_FORMAT_2, record_from_row, row_from_record
from mightnot.errors import FormatError, InputError
from mightnot.files import atomic_path, read_versioned_json, sha256_of, write_versioned_json
from mightnot.schema.rows import SPLITS, Row

FORMAT_VERSION = 2
INFO_FILE = "corpus.json"
_ENCODER = json.JSONEncoder(ensure_ascii=False)
# pandas and Python write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


@dataclass(frozen=True)
class Corpus:
    """`hashes` holds each split file's SHA-256; `info` is corpus.json, empty for a hand-made folder."""

    splits: dict[str, list[Row]]
    name: str = "corpus"
    hashes: dict[str, str] = field(default_factory=dict)
    info: dict[str, Any] = field(default_factory=dict)


def split_path(folder: Path, split: str) -> Path:
    return folder / f"{split}.jsonl"


def load_corpus(path: str | Path) -> Corpus:
    folder = Path(path)
    if not folder.is_dir():
        raise InputError(f"there is no corpus folder {folder}; check the path, or run mightnot prepare")
    info = read_info(folder)
    files = {split: split_path(folder, split) for split in SPLITS}
    for file in files.values():
        if not file.is_file():
            raise FormatError(
                f"{file} is missing; a corpus needs train.jsonl, dev.jsonl and test.jsonl, "
                "as mightnot prepare writes them"
            )
    return Corpus(
        splits={
            split: list(read_rows(file, info.get("format_version", FORMAT_VERSION))) for split, file in files.items()
        },
        name=str(info.get("name", folder.resolve().name)),
        hashes={split: sha256_of(file) for split, file in files.items()},
        info=info,
    )


def save_corpus(
    path: str | Path, splits: Mapping[str, Iterable[Row]], info: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Write the three splits, then corpus.json with their hashes, and return corpus.json's content."""
    folder = Path(path)
    # corpus.json vouches for the splits, so an old one must not outlive a half-finished rewrite.
    (folder / INFO_FILE).unlink(missing_ok=True)
    for split in SPLITS:
        write_rows(split_path(folder, split), splits[split])
    hashes = {split: sha256_of(split_path(folder, split)) for split in SPLITS}
    content = {"name": folder.resolve().name, **(info or {}), "hashes": hashes}
    content.pop("format_version", None)
    write_versioned_json(folder / INFO_FILE, content, FORMAT_VERSION)
    return read_info(folder)


def read_info(folder: Path) -> dict[str, Any]:
    file = folder / INFO_FILE
    return read_versioned_json(file, FORMAT_VERSION) if file.exists() else {}


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        for row in rows:
            stream.write(_ENCODER.encode(record_from_row(row)) + "\n")


def read_rows(path: Path, format_version: int = FORMAT_VERSION) -> Iterator[Row]:
    split = path.stem
    with path.open("rb") as stream:
        for number, line in enumerate(stream, start=1):
            try:
                text = line.decode().removeprefix("\ufeff")
                if text.strip():
                    record = _DECODER.decode(text)
                    if format_version == 1 and isinstance(record, dict):
                        for name in filter(record.__contains__, FIELDS_SINCE_FORMAT_2):
                            record[f"input_{name}"] = record.pop(name)
                    yield row_from_record(record, default_id=f"{split}-{number}")
            except UnicodeDecodeError:
                raise FormatError(f"{path}, line {number} is not UTF-8; save the file as UTF-8") from None
            except json.JSONDecodeError as error:
                raise _broken(path, number, f"not valid JSON ({error.msg})") from None
            except InputError as error:
                raise _broken(path, number, str(error)) from None


def _broken(path: Path, number: int, why: str) -> FormatError:
    cure = f"mend or remove that line, or convert the folder with mightnot prepare {path.parent} --out DIR"
    return FormatError(f"{path}, line {number}: {why}; {cure}")
