"""Results files, each read as one column of a report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mightnot.errors import FormatError, InputError
from mightnot.files import damaged, read_versioned_json
from mightnot.report.published import published_figures

NEWEST_FORMAT = 1
Source = Mapping[str, Any] | str | Path
_PARTS = {"recipe": Mapping, "corpus": Mapping, "factors": list, "split": str, "notes": list}


def dig(record: Any, *path: str) -> Any:
    """The value at a path of keys, or None."""
    for key in path:
        record = record.get(key) if isinstance(record, Mapping) else None
    return record


@dataclass(frozen=True)
class Run:
    label: str
    results: Mapping[str, Any]

    def get(self, *path: str) -> Any:
        return dig(self.results, *path)

    @property
    def objectives(self) -> str:
        """Which of the paper's objectives the recipe uses, named as in its tables."""
        used = [name for name in ("inf", "adv", "min") if self.get("recipe", "objectives", name, "weight")]
        return "+".join(used).upper() or "ELBO"

    @property
    def published(self) -> dict[str, Any]:
        return published_figures(self.get("corpus", "name"), self.objectives)


def read_runs(sources: Sequence[Source]) -> list[Run]:
    if not sources:
        raise InputError("there are no results to report; name one or more results.json files")
    found = [_read(source) for source in sources]
    labels = [str(dig(results, "recipe", "name") or "model") for results in found]
    # Runs of one recipe are told apart by what differs between them, and failing that by number.
    for prefix, path in (("", ("corpus", "name")), ("", ("split",)), ("seed ", ("recipe", "seed"))):
        details = [dig(results, *path) for results in found]
        variants = Counter(label for label, _ in set(zip(labels, map(str, details), strict=True)))
        labels = [
            f"{label}, {prefix}{detail}" if variants[label] > 1 else label
            for label, detail in zip(labels, details, strict=True)
        ]
    return [
        Run(f"{label} ({labels[: index + 1].count(label)})" if labels.count(label) > 1 else label, results)
        for index, (label, results) in enumerate(zip(labels, found, strict=True))
    ]


def _read(source: Source) -> Mapping[str, Any]:
    if isinstance(source, Mapping):
        results, origin = source, Path("results")
        if results.get("format_version", NEWEST_FORMAT) > NEWEST_FORMAT:
            raise FormatError(f"these results are newer than format version {NEWEST_FORMAT}; upgrade mightnot")
    else:
        origin = Path(source) / "results.json" if Path(source).is_dir() else Path(source)
        results = read_versioned_json(origin, NEWEST_FORMAT)
    for part, kind in _PARTS.items():
        if not isinstance(results.get(part), kind):
            raise damaged(origin, f"it lacks the {part} that mightnot evaluate writes")
    return results
