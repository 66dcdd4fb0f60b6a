"""Whether `mightnot analyze` keeps its memory flat and its CPU time linear as a file grows.

    python benchmarks/streaming.py [--rows 20000 200000]

The rows are very short, so that reading and writing weigh as much as they can beside the model.
Exits 1 if memory or the CPU time of a row grows by more than a quarter.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

OPENINGS = ["Very", "Not", "Maybe", "Too", "Never", "Quite"]
QUALITIES = ["good", "loud", "cheap", "late", "small", "clear", "fast"]
TOLERANCE = 1.25


class Usage(NamedTuple):
    cpu_seconds: float
    megabytes: float


def write_rows(path: Path, count: int) -> None:
    rng = random.Random(0)
    with path.open("w") as file:
        file.write("id,text\n")
        file.writelines(f"{row:07},{rng.choice(OPENINGS)} {rng.choice(QUALITIES)}\n" for row in range(count))


def analyze(source: Path, output: Path, expected_status: int = 0) -> Usage:
    """A child's peak memory starts at its parent's, so this process imports nothing large."""
    with subprocess.Popen([sys.executable, "-m", "mightnot", "analyze", "-i", source, "-o", output]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        sys.exit(f"analyze ended with the wrong status on {source.name}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def measure(folder: Path, count: int) -> Usage:
    source, output = folder / "rows.csv", folder / "tagged.csv"
    write_rows(source, count)
    usage = analyze(source, output)
    with output.open(newline="") as file:
        if sum(int(row["id"]) == at for at, row in enumerate(csv.DictReader(file))) != count:
            sys.exit(f"analyze lost or reordered some of {count:,} rows")
    return usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, nargs=2, default=[20_000, 200_000], metavar=("SMALL", "LARGE"))
    small, large = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        usage = {count: measure(Path(folder), count) for count in (1, small, large)}
    per_row = {count: (usage[count].cpu_seconds - usage[1].cpu_seconds) / count for count in (small, large)}
    print("| Rows | CPU time | A row, less start-up | Peak memory |\n|---|---|---|---|")
    for count, (seconds, megabytes) in usage.items():
        each = f"{per_row[count] * 1e3:.2f} ms" if count in per_row else ""
        print(f"| {count:,} | {seconds:.1f} s | {each} | {megabytes:.0f} MB |")
    if max(usage[large].megabytes / usage[small].megabytes, per_row[large] / per_row[small]) > TOLERANCE:
        sys.exit("memory or the time of a row grew with the file")


if __name__ == "__main__":
    main()
