"""What `mightnot analyze` spends on files at and past the row limit.

    python -m benchmarks.extreme_files

Exits 1 if one of them takes more than 400 MB, or ends with the wrong status.
"""

import gzip
import io
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.streaming import analyze

MEGABYTES = 400
MILLION = 1_000_000


def write_files(folder: Path) -> dict[str, int]:
    """Each file's name, with the exit status that is right for it."""
    import openpyxl

    (folder / "dots.txt").write_text("." * MILLION)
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
    return {"dots.txt": 0, "line-breaks.csv": 0, "200-MB-line.gz": 2, "200-MB-cell.xlsx": 2}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        statuses = write_files(Path(folder))
        usage = {name: analyze(Path(folder, name), Path(folder, "out.jsonl"), statuses[name]) for name in statuses}
    print("| File | CPU time | Peak memory |\n|---|---|---|")
    for name, (seconds, megabytes) in usage.items():
        print(f"| {name} | {seconds:.1f} s | {megabytes:.0f} MB |")
    if any(used.megabytes > MEGABYTES for used in usage.values()):
        sys.exit(f"a file took more than {MEGABYTES} MB")


if __name__ == "__main__":
    main()
