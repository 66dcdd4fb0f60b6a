"""The report's tables as Markdown, with its pictures in files beside it."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from mightnot.report.figures import Picture, gap_picture, latent_picture, training_picture
from mightnot.report.grid import FLAG_NOTE, Cell, Table
from mightnot.report.published import OBJECTIVES
from mightnot.report.runs import Run
from mightnot.report.tables import corpus_table, in_paper, opening_tables, paper_tables, strict_tables

_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~#]")
_PALETTE_COLOURS = 128


def markdown_files(runs: Sequence[Run], out: Path) -> dict[Path, bytes]:
    """Each file to write, the page last. None holds text of the corpus."""
    files: dict[Path, bytes] = {}

    def picture(name: str, title: str, drawn: Picture | None) -> list[str]:
        if not drawn:
            return []
        path = out.with_name(f"{out.stem}-{name}.png")
        files[path] = _small(drawn.png)
        return [f"### {_text(title)}", f"![{_text(drawn.description)}]({quote(path.name)})"]

    # The paper draws its last model.
    drawn = next((run for run in runs if run.objectives == OBJECTIVES[-1]), runs[-1])
    corpora, splits = (dict.fromkeys(run.get(*path) for run in runs) for path in (("corpus", "name"), ("split",)))
    blocks = [f"# Results on {_text(' and '.join(corpora))}, {_text(' and '.join(splits))} split", _legend(runs)]
    blocks += [f"**{_text(run.label)} had a quick evaluation.**" for run in runs if run.get("settings", "quick")]
    sections = {
        "Overview": [
            *_tables([*opening_tables(runs), corpus_table(runs)]),
            *picture("latents", f"Latents of {drawn.label}{in_paper(runs, 'latents')}", latent_picture(drawn)),
        ],
        "Paper protocol": [
            *_tables(paper_tables(runs)),
            *picture("mig-paper", f"MIG over resamples{in_paper(runs, 'mig')}", gap_picture(runs, "paper")),
        ],
        "Strict protocol": [
            *_tables(strict_tables(runs)),
            *picture("mig-strict", "MIG over resamples", gap_picture(runs, "strict")),
        ],
        "Models": [
            "\n".join(f"- {_text(f'{run.label}: {run.origin}')}" for run in runs),
            *picture("training", "Training curves", training_picture(runs)),
        ],
    }
    for title, section in sections.items():
        blocks += [f"## {title}", *section] if section else []
    return files | {out: ("\n\n".join(filter(None, blocks)) + "\n").encode()}


def _legend(runs: Sequence[Run]) -> str:
    published = "Figures *(like this)* are the paper's, for its model with the same objectives."
    spread = "A figure with ± is a mean and standard deviation over training seeds."
    parts = {published: any(run.published for run in runs), spread: any(len(run.seeds) > 1 for run in runs)}
    return " ".join(text for text, applies in parts.items() if applies)


def _tables(tables: Sequence[Table | None]) -> Iterator[str]:
    for table in (table.stacked() for table in tables if table):
        yield from (f"### {_text(table.title)}", _text(table.caption))
        lines = [
            [*map(_text, table.headings), *map(_text, table.models)],
            ["---"] * len(table.headings) + ["--:"] * len(table.models),
            *([*map(_text, labels), *(_cell(cell) for (cell,) in by_run)] for labels, by_run in table.rows),
        ]
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
        if table.flagged:
            yield FLAG_NOTE


def _cell(cell: Cell) -> str:
    return str(cell) + (f" *({cell.published})*" if cell.published else "")


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _small(png: bytes) -> bytes:
    smaller = io.BytesIO()
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(_PALETTE_COLOURS, Image.Quantize.MAXCOVERAGE).save(smaller, "png", optimize=True)
    return smaller.getvalue()
