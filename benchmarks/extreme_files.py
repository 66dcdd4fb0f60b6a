"""What `mightnot analyze` spends on files at and past the row limit.

    python -m benchmarks.extreme_files

Exits 1 if one of them takes more than 400 MB or ends with the wrong status, or if time grows faster than a row.
"""

import gzip
import io
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.streaming import TOLERANCE, analyze

MEGABYTES = 400
MILLION = 1_000_000


def write_files(folder: Path) -> dict[str, int]:
    """Each file's name, with the exit status that is right for it."""
    import openpyxl

    (folder / "dots.txt").write_text("." * MILLION)
    (folder / "spaced-dots.txt").write_text(". " * (MILLION // 2))
    (folder / "spaced-dots-quarter.txt").write_text(". " * (MILLION // 8))
    (folder / "line-breaks.csv").write_text('id,text\n1,"a' + "\n" * (MILLION - 10) + 'b"\n')
    with gzip.open(folder / "200-MB-line.gz", "wb") as packed:
        packed.writelines([b"a" * MILLION] * 200)
    book = openpyxl.Workbook()
    book.active.append(["CELL"])
    book.save(small := io.BytesIO())
    with (
        zipfile.ZipFile(small) as source,
        zipfile.ZipFile(folder / "200-MB-cell.xlsx", "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for name in source.namelist():
            before, found, after = source.read(name).partition(b"CELL")
            with out.open(name, "w") as part:
                part.writelines([before, *[b"a" * MILLION] * (200 if found else 0), after])
    return {file.name: 2 if file.name.startswith("200-MB") else 0 for file in sorted(folder.iterdir())}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        statuses = write_files(Path(folder))
        usage = {name: analyze(Path(folder, name), Path(folder, "out.jsonl"), statuses[name]) for name in statuses}
    print("| File | CPU time | Peak memory |\n|---|---|---|")
    for name, (seconds, megabytes) in usage.items():
        print(f"| {name} | {seconds:.1f} s | {megabytes:.0f} MB |")
    if any(used.megabytes > MEGABYTES for used in usage.values()):
        sys.exit(f"a file took more than {MEGABYTES} MB")
    if usage["spaced-dots.txt"].cpu_seconds > 4 * TOLERANCE * usage["spaced-dots-quarter.txt"].cpu_seconds:
        sys.exit("time grew faster than the length of a row")


if __name__ == "__main__":
    main()
