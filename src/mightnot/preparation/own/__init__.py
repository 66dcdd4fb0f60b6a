"""A corpus from users' own files."""

import hashlib
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mightnot.corpus.statistics import factor_statistics, status_statistics
from mightnot.errors import InputError
from mightnot.files import resolved, sha256_of
from mightnot.preparation.own.distinct import distinct_entries
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.preparation.own.labellers import MODEL, Labeller, Progress, check_choice, load_labeller
from mightnot.preparation.own.labels import BUILT_IN, named_columns, settle_classes
from mightnot.preparation.own.pair_files import are_pairs
from mightnot.preparation.own.pair_rows import pair_entries, pair_statistics
from mightnot.preparation.own.sources import Source, SourceReader, find_sources
from mightnot.preparation.own.splitting import FEWEST_HELD_OUT, LABELLED_STRIDE, split_entries
from mightnot.preparation.own.term_rows import warn_of_doubtful_terms
from mightnot.preparation.public import CORPORA
from mightnot.preparation.saving import build_once, corpus_files
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.storage.folder import MANIFEST
from mightnot.tables.reader import STDIN
from mightnot.tables.records import ReadOptions, warn


def prepare_own(
    labelled: Sequence[str | Path],
    unlabelled: Sequence[str | Path],
    out: Path,
    options: ReadOptions,
    factors: Mapping[str, str],
    labeller: str | Path,
    device: str | None,
    seed: int,
    overwrite: bool,
    progress: Progress,
) -> dict[str, Any]:
    columns = named_columns(factors)
    check_choice(labeller)
    sources = find_sources(labelled, unlabelled)
    _check_paths(sources, out)
    inputs = _digest(sources, (columns, options), labeller)
    build = partial(_build, sources, options, columns, labeller, device, seed, progress)
    return build_once(build, out, sources[0].name, seed, overwrite, inputs)


def _check_paths(sources: Sequence[Source], out: Path) -> None:
    cure = f"check the path, or name a public corpus: {', '.join(CORPORA)}"
    if not sources:
        raise InputError("there is nothing to prepare; name a file, or a public corpus such as sfu-amazon")
    written = {resolved(file) for file in corpus_files(out)}
    for source in sources:
        if str(source.path) != STDIN and not source.path.exists():
            raise InputError(f"no such file: {source.path}; {cure if source.labelled else 'check the path'}")
        if source.path.resolve() in written:
            raise InputError(f"the corpus would replace its own input, {source.path}; choose another --out")


def _digest(sources: Sequence[Source], settings: object, labeller: str | Path) -> str:
    """A pipe cannot be read twice, so it counts as new each time."""
    files = [
        (source.name, source.labelled, sha256_of(source.path) if source.path.is_file() else uuid.uuid4().hex)
        for source in sources
    ]
    manifest = Path(labeller) / MANIFEST
    model = sha256_of(manifest) if manifest.is_file() else str(labeller)
    return hashlib.sha256(ascii((files, settings, model)).encode()).hexdigest()


def _build(
    sources: Sequence[Source],
    options: ReadOptions,
    columns: Mapping[str, str],
    choice: str | Path,
    device: str | None,
    seed: int,
    progress: Progress,
) -> UnsavedCorpus:
    reader, ledger = SourceReader(options, columns), Ledger()
    entries = [entry for source in sources for entry in reader.read(source)]
    if not any(entry.text for entry in entries):
        raise InputError(f"there is no text in {', '.join(str(source.path) for source in sources)}; check the file")
    reader.require_named_columns()
    if are_pairs(entries, reader.without_labels):
        return _build_pairs(pair_entries(entries, load_labeller(choice, device), ledger, progress), seed, ledger)
    for file in reader.without_labels:
        warn(f"{file} has no label column, so its rows are unlabelled; name one with --factor negated=COLUMN")
    for entry in entries:
        entry.lessons = ()
    warn_of_doubtful_terms(entries)
    factors = [*BUILT_IN.values(), *(settle_classes(field, entries) for field in columns if field not in BUILT_IN)]
    chosen = split_entries(distinct_entries(entries, ledger), seed, ledger)
    labeller = Labeller(choice, device, factors, chosen, seed)
    splits = {split: labeller.rows(rows, split, progress) for split, rows in chosen.items()}
    described = {
        name: factor for name, factor in factor_statistics(splits, factors).items() if any(factor["rows"]["train"])
    }
    if not described and not any(row.spans for row in splits["train"]):
        raise InputError(f"no training row has a label; add a label column, or use --labeller {MODEL}")
    statuses = status_statistics(splits)
    if not statuses or any(entry.given for entry in entries):
        _warn_of_rare_classes(described)
    return UnsavedCorpus(
        splits,
        ledger.counts,
        labeller.bayes,
        labeller.bayes_report,
        info={"factors": described, "weak_labels": labeller.report()} | ({"statuses": statuses} if statuses else {}),
        left_out=ledger.left_out,
    )


def _build_pairs(entries: Sequence[Entry], seed: int, ledger: Ledger) -> UnsavedCorpus:
    if (count := len({entry.key for entry in entries})) < LABELLED_STRIDE:
        causes = Counter(row["reason"].replace("_", " ") for row in ledger.left_out)
        lost = "".join(f", {number:,} {cause}" for cause, number in causes.items())
        raise InputError(f"the pairs give {count} usable text(s){lost}; give at least {LABELLED_STRIDE}")
    splits = {split: [entry.row({}) for entry in own] for split, own in split_entries(entries, seed, ledger).items()}
    info = {"factors": {}, "pairs": pair_statistics(splits)}
    return UnsavedCorpus(splits, ledger.counts, info=info, left_out=ledger.left_out)


def _warn_of_rare_classes(described: Mapping[str, Any]) -> None:
    for name, factor in described.items():
        if (fewest := min(factor["rows"]["dev"] + factor["rows"]["test"])) < FEWEST_HELD_OUT:
            warn(f"a class of {name} has {fewest} row(s) in dev or test; label more of it to trust a score")
