"""Puts the tables, pictures and examples on one page."""

import json
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, UndefinedError

from mightnot.errors import FormatError, InputError
from mightnot.files import write_bytes
from mightnot.report.figures import gap_picture, latent_picture, training_picture
from mightnot.report.latex import latex_tables
from mightnot.report.markdown import markdown_files
from mightnot.report.runs import Run, Source, read_runs
from mightnot.report.tables import corpus_table, in_paper, opening_tables, paper_tables, strict_tables
from mightnot.text.tokens import paper_tokens

_WRITERS: dict[str, Callable[[list[Run], Path], dict[Path, bytes]]] = {
    **dict.fromkeys((".html", ".htm"), lambda runs, out: {out: _render(runs).encode()}),
    ".md": markdown_files,
    ".tex": lambda runs, out: {out: latex_tables(runs).encode()},
}


def write_report(results: Sequence[Source] | Source, out: str | Path) -> None:
    """Set `results` side by side. `out` is one offline .html page, .md tables with PNG files, or .tex tables.

    Each is what `evaluate` returned, a results file, or a folder of them. Training seeds of one model are averaged.
    """
    several = isinstance(results, Sequence) and not isinstance(results, str)
    out = Path(out)
    if not (writer := _WRITERS.get(out.suffix.lower())):
        raise InputError(f"cannot write a report as {out}; end its name in .html, .md or .tex")
    try:
        runs = read_runs(results if several else [results])  # type: ignore[arg-type, list-item]
        files = writer(runs, out)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, UndefinedError, ValueError) as error:
        raise FormatError(f"the results are damaged ({error!r}); run mightnot evaluate again") from error
    for path, content in files.items():
        try:
            write_bytes(path, content)
        except OSError as error:
            raise InputError(f"cannot write {path} ({error.strerror}); name another file") from None


def _render(runs: list[Run]) -> str:
    environment = Environment(
        loader=PackageLoader("mightnot.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["pretty_json"] = lambda value: json.dumps(value, indent=1, ensure_ascii=False)
    return environment.get_template("report.html").render(
        runs=runs,
        opening=opening_tables(runs),
        corpus=corpus_table(runs),
        in_paper=in_paper,
        paper=paper_tables(runs),
        strict=strict_tables(runs),
        groups={group: strict_tables(runs, group) for group in ("gold", "weak")},
        gaps={protocol: gap_picture(runs, protocol) for protocol in ("paper", "strict")},
        latents=[(run, picture) for run in runs if (picture := latent_picture(run))],
        training=training_picture(runs),
        marked_words=_marked_words,
    )


def _marked_words(source: str, output: str) -> list[tuple[str, bool]]:
    """The output's words, each with whether it holds a token that the source lacks in that place."""
    words = output.split()
    tokens = [(index, token) for index, word in enumerate(words) for token in paper_tokens(word)]
    matcher = SequenceMatcher(None, paper_tokens(source), [token for _, token in tokens], autojunk=False)
    new = {
        index
        for change, _, _, start, stop in matcher.get_opcodes()
        if change != "equal"
        for index, _ in tokens[start:stop]
    }
    return [(word, index in new) for index, word in enumerate(words)]
