"""Whole processes, timed from start to exit."""

import json
import random
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.shipped.bench import MEDSPACY_SCRIPT, NEGATE_SCRIPT, Bench, Figure
from mightnot.corpus.sources import negex

SENTENCES = 3000
REPEATS = 5
NOTE_COPIES = 4
FEW_TERMS = 50
# A child's peak memory starts at its parent's, so a small process stands between this one and the one measured.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, memory / 1e6)
"""

Job = tuple[str, Sequence[str | Path]]


def _run(python: str, arguments: Sequence[str | Path], texts: Sequence[str]) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    with tempfile.TemporaryFile() as lines:
        lines.write("".join(f"{text}\n" for text in texts).encode())
        lines.seek(0)
        command = [python, "-c", LAUNCHER, python, *arguments]
        seconds, memory = subprocess.run(command, stdin=lines, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), float(memory)


def _medians(jobs: Mapping[str, Job], texts: Sequence[str], repeats: int = REPEATS) -> dict[str, tuple[float, ...]]:
    """The jobs take turns, so that a change in the machine's load meets them all."""
    rounds = [{name: _run(*job, texts) for name, job in jobs.items()} for _ in range(repeats)]
    return {name: tuple(map(statistics.median, zip(*(one[name] for one in rounds), strict=True))) for name in jobs}


def _figure(measure: str, ours: Sequence[float], rivals: Mapping[str, Sequence[float]]) -> Figure:
    beside = {name: f"{s:.2f} s, {mb:.0f} MB: {s / ours[0]:.2f} times as long" for name, (s, mb) in rivals.items()}
    return Figure(measure, f"{ours[0]:.2f} s, {ours[1]:.0f} MB", beside)


def _model_option(bench: Bench) -> list[str]:
    return ["--model", bench.options.model] if bench.options.model else []


def speed(bench: Bench) -> Iterator[Figure]:
    options = bench.options
    texts = [row.text for row in random.Random(0).sample(bench.rows, SENTENCES)]
    rival = {"negate": (options.negate_python, ["-I", NEGATE_SCRIPT])} if options.negate_python else {}
    for scale, lines in (f"{SENTENCES:,} review sentences", texts), ("first answer from a cold start", texts[:1]):
        negate = _medians(rival, lines, repeats=1)
        for command in ["rewrite", "--negated"], ["analyze"]:
            arguments = ["-m", "mightnot", *command, "--input", "-", "--input-format", "text"]
            jobs: dict[str, Job] = {"ours": (options.python, [*arguments, *_model_option(bench)])}
            if options.earlier_python:
                jobs["earlier mightnot"] = (options.earlier_python, arguments)
            found = _medians(jobs, lines)
            yield _figure(f"`{' '.join(command)}`, {scale}", found.pop("ours"), found | negate)


def notes(bench: Bench) -> Iterator[Figure]:
    """A note is the sentences of one NegEx report, and the terms are NegEx's concepts of up to three words."""
    findings = negex.read_half(scoring=False) + negex.read_half(scoring=True)
    reports: dict[int, dict[str, None]] = defaultdict(dict)
    for finding in findings:
        reports[finding.report][finding.text] = None
    lines = [json.dumps({"text": " ".join(sentences)}) for sentences in reports.values()] * NOTE_COPIES
    counts = Counter(finding.concept.lower() for finding in findings if len(finding.concept.split()) <= 3)
    for terms in [term for term, _ in counts.most_common(FEW_TERMS)], list(counts):
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "terms.txt")).write_text("\n".join(terms), "utf-8")
            arguments = ["-m", "mightnot", "assess", "--input", "-", "--input-format", "jsonl", "--terms", file]
            jobs: dict[str, Job] = {"ours": (bench.options.python, [*arguments, *_model_option(bench)])}
            if bench.options.medspacy_python:
                jobs["medspaCy"] = (bench.options.medspacy_python, ["-I", MEDSPACY_SCRIPT, file])
            found = _medians(jobs, lines, repeats=3)
        yield _figure(f"`assess`, {len(lines):,} notes, {len(terms):,} terms", found.pop("ours"), found)
