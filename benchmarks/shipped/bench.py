"""What every section of the benchmark works with."""

import json
import subprocess
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mightnot import Model
from mightnot.corpus.store import Corpus, read_rows, split_path
from mightnot.schema.rows import Row

NEGATE_SCRIPT = Path(__file__).with_name("negate_lines.py")
MEDSPACY_SCRIPT = Path(__file__).with_name("medspacy_lines.py")

Value = float | np.floating | str


@dataclass(frozen=True)
class Figure:
    measure: str
    value: Value
    others: Mapping[str, Value] = field(default_factory=dict)

    def row(self) -> str:
        def shown(value: Value) -> str:
            return value if isinstance(value, str) else f"{value:.3f}"

        beside = ", ".join(f"{name} {shown(value)}" for name, value in self.others.items())
        return f"| {self.measure} | {shown(self.value)} | {beside} |"


@dataclass(frozen=True)
class Bench:
    model: Model
    corpus: Corpus
    options: Namespace

    @property
    def rows(self) -> list[Row]:
        return self.corpus.splits[self.options.split]

    @property
    def final(self) -> bool:
        """Whether the scoring-only sets may be read."""
        return self.options.split == "test"

    def mixed_dev(self, source: str) -> list[Row]:
        """The dev rows of `mixed` whose source begins so, without their flips; none unless that corpus is given."""
        rows = read_rows(split_path(self.options.mixed, "dev")) if self.options.mixed else ()
        return [row for row in rows if row.source.startswith(source) and "~" not in row.id]

    def negate(self, texts: Sequence[str]) -> list[str] | None:
        """negate's flips, from its own environment; None without one."""
        if not self.options.negate_python:
            return None
        lines = "".join(f"{text}\n" for text in texts).encode()
        command = [self.options.negate_python, "-I", NEGATE_SCRIPT]
        output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]
