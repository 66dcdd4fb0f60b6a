"""Whole processes, timed from start to exit."""

import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.shipped.bench import NEGATE_SCRIPT, Bench, Figure

SENTENCES = 3000
COLD_STARTS = 3
# A child's peak memory starts at its parent's, so a small process stands between this one and the one measured.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, memory / 1e6)
"""


def _run(python: str, arguments: Sequence[str | Path], texts: Sequence[str]) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    with tempfile.TemporaryFile() as lines:
        lines.write("".join(f"{text}\n" for text in texts).encode())
        lines.seek(0)
        command = [python, "-c", LAUNCHER, python, *arguments]
        seconds, memory = subprocess.run(command, stdin=lines, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), float(memory)


def speed(bench: Bench) -> Iterator[Figure]:
    options = bench.options
    texts = [row.text for row in random.Random(0).sample(bench.rows, SENTENCES)]
    common = ["--input", "-", "--input-format", "text", *(["--model", options.model] if options.model else [])]
    jobs = {
        "`rewrite --negated`": (options.python, ["-m", "mightnot", "rewrite", "--negated", *common]),
        "`analyze`": (options.python, ["-m", "mightnot", "analyze", *common]),
    }
    if options.negate_python:
        jobs["negate"] = (options.negate_python, ["-I", NEGATE_SCRIPT])
    whole = {name: _run(*job, texts) for name, job in jobs.items()}
    first = {
        name: statistics.median(_run(*job, texts[:1])[0] for _ in range(COLD_STARTS)) for name, job in jobs.items()
    }
    rival, rival_first = whole.pop("negate", None), first.get("negate")
    for name, (seconds, memory) in whole.items():
        beside = (
            {"negate": f"{rival[0]:.1f} s, {rival[1]:.0f} MB: {rival[0] / seconds:.1f} times as long"} if rival else {}
        )
        yield Figure(f"{name}, {SENTENCES:,} review sentences", f"{seconds:.1f} s, {memory:.0f} MB", beside)
        beside = (
            {"negate": f"{rival_first:.2f} s: {rival_first / first[name]:.1f} times as long"} if rival_first else {}
        )
        yield Figure(f"{name}, first answer from a cold start", f"{first[name]:.2f} s", beside)
