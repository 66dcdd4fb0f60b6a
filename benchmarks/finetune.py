"""Runs the fine-tuning tutorial, and prints the shipped model's figures beside the tuned one's.

python -m benchmarks.finetune --data corpus --out tuning [--terms | --pairs]
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import mightnot
from benchmarks.shipped import detection, rewriting
from benchmarks.shipped.bench import Bench, Figure
from mightnot.corpus import labelled
from mightnot.corpus.store import load_corpus
from mightnot.metrics import macro_scores
from mightnot.schema.moves import Move
from mightnot.schema.rows import Row
from mightnot.training.pair_scores import rewrites_of, rewrites_right
from mightnot.training.status_scores import statuses_right

LOGS = Path(__file__).parents[1] / "docs/tutorials/maintenance"
COMMANDS = (
    ("prepare", LOGS / "labelled.csv", "--unlabelled", LOGS / "more.txt", "--out", "corpus"),
    ("train", "finetune", "--data", "corpus", "--out", "run"),
    ("export", "run", "--out", "tuned"),
)
TERM_COMMANDS = (
    ("prepare", LOGS / "terms.csv", "--out", "term-corpus"),
    ("train", "finetune", "--data", "term-corpus", "--out", "term-run"),
    ("export", "term-run", "--out", "term-tuned"),
)
PAIR_COMMANDS = (
    ("prepare", LOGS.parent / "diligence/pairs.csv", "--out", "pair-corpus"),
    ("train", "finetune", "--data", "pair-corpus", "--out", "pair-run"),
    ("export", "pair-run", "--out", "pair-tuned"),
)
GENERAL_SENTENCES = 300
SECTIONS = {
    "detection": detection.detection,
    "cases": rewriting.cases,
    "pairs": rewriting.pairs,
    "flips": rewriting.flips,
}


def run_tutorial(folder: Path, commands: Sequence[Sequence[str | Path]]) -> str:
    def cpu_seconds() -> float:
        return os.times().children_user + os.times().children_system

    folder.mkdir(parents=True, exist_ok=True)
    clock, cpu = time.monotonic(), cpu_seconds()
    for command in commands:
        arguments = [sys.executable, "-m", "mightnot", *command, "--overwrite"]
        subprocess.run(arguments, cwd=folder, stdout=sys.stderr, check=True)
    return f"prepare, train and export took {time.monotonic() - clock:.0f} s ({cpu_seconds() - cpu:.0f} s of CPU)"


def held_out_rows() -> list[Row]:
    with (LOGS / "held-out.csv").open(encoding="utf-8", newline="") as stream:
        return [
            Row(str(at), record.pop("text"), {field: cell == "yes" for field, cell in record.items()}, "logs", True)
            for at, record in enumerate(csv.DictReader(stream))
        ]


def log_scores(model: mightnot.Model, rows: Sequence[Row]) -> Iterator[Figure]:
    analyses = model.analyze(row.text for row in rows)
    for factor in model.factors:
        scores = macro_scores(factor.indices(rows), [factor.index_of(one.labels[factor.field]) for one in analyses])
        yield Figure(f"Macro F1, {len(rows)} log lines, {factor.name}", scores.f1)


def status_scores(model: mightnot.Model, rows: Sequence[Row]) -> Iterator[Figure]:
    """The logs' terms, then those of general English that fine-tuning never reads."""
    general = [row for row in labelled.public_rows() if row.source != f"{labelled.SOURCE}-negex"]
    for name, chosen in ("log terms", rows), ("terms of the shipped model's public sentences", general):
        right = statuses_right(model, chosen)
        yield Figure(f"Status accuracy, {len(right):,} {name}", sum(right) / len(right))


def pair_scores(model: mightnot.Model, rows: Sequence[Row]) -> Iterator[Figure]:
    right = rewrites_right(model, rows)
    yield Figure(f"Match with {len(right):,} rewrites in the house style", sum(right) / len(right))


def kept_rewrites(model: mightnot.Model) -> Figure:
    """On EWT sentences, which no fine-tuning reads, with each factor flipped."""
    shipped, pool = mightnot.load(), list(dict.fromkeys(labelled.PUBLIC_TEXTS["ewt"]()))
    texts = Random(0).sample([text for text in pool if 4 <= len(text.split()) <= 25], GENERAL_SENTENCES)
    tasks = [
        (analysis.text, Move(factor.name, not analysis.labels[factor.field]))
        for analysis in shipped.analyze(texts, segment="none")
        for factor in shipped.factors
    ]
    same = [a.rewrite == b.rewrite for a, b in zip(rewrites_of(shipped, tasks), rewrites_of(model, tasks), strict=True)]
    return Figure(f"Same output as the shipped model, {len(same):,} rewrites of web text", sum(same) / len(same))


def compared(before: Figure, after: Figure) -> str:
    if isinstance(before.value, str) or isinstance(after.value, str):
        return f"| {after.measure} | {before.value} | {after.value} | |"
    return f"| {after.measure} | {before.value:.3f} | {after.value:.3f} | {100 * (after.value - before.value):+.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the corpus folder of sfu-amazon")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the tutorial's corpus and models")
    parser.add_argument("--split", default="test", choices=["dev", "test"], help="dev reads no held-out row")
    parser.add_argument("--only", nargs="*", choices=SECTIONS, default=list(SECTIONS), help="the general measures")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--terms", action="store_true", help="run the section on terms, not the one on sentences")
    choice.add_argument("--pairs", action="store_true", help="run the section on rewrites")
    parser.set_defaults(negate_python=None)
    options = parser.parse_args()
    corpus = load_corpus(options.data)
    commands, own_scores = (TERM_COMMANDS, status_scores) if options.terms else (COMMANDS, log_scores)
    if options.pairs:
        commands, own_scores = PAIR_COMMANDS, pair_scores
    print(run_tutorial(options.out, commands), end="\n\n", flush=True)
    prepared, _, tuned = (options.out / command[-1] for command in commands)
    has_own_file = options.split == "test" and commands is COMMANDS
    rows = held_out_rows() if has_own_file else load_corpus(prepared).splits[options.split]

    def figures(model: mightnot.Model) -> Iterator[Figure]:
        yield from own_scores(model, rows)
        yield kept_rewrites(model)
        for name in options.only:
            yield from SECTIONS[name](Bench(model, corpus, options))

    print("| Measure | Shipped | Tuned | Change, in points |\n|---|---|---|---|")
    for pair in zip(figures(mightnot.load()), figures(mightnot.load(tuned)), strict=True):
        print(compared(*pair), flush=True)


if __name__ == "__main__":
    main()
