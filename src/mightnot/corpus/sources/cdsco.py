"""CD-SCO (Morante and Daelemans, 2012): Conan Doyle's sentences with negation cues, a token a line."""

import itertools
from pathlib import Path

from mightnot.corpus.annotated import Mark, MarkedToken, join_tokens, row_from_cues
from mightnot.corpus.download import fetch_one
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Row

SOURCE = "cdsco"
_WORD_COLUMN = 3
# Each negation of a sentence adds three columns: cue, scope and event.
_CUE_COLUMNS = slice(7, None, 3)


def read_part(part: str) -> list[Row]:
    """`part` is "training" or "dev"."""
    return read_sentences(fetch_one(SOURCE, f"SEM-2012-SharedTask-CD-SCO-{part}-09032012.txt"))


def read_sentences(path: Path) -> list[Row]:
    """Uncertainty is not labelled. An affix ("unhappy") is no cue here, though the corpus marks it."""
    lines = [line.split("\t") for line in path.read_text("utf-8").splitlines() if line.strip()]
    rows = []
    for (chapter, number), columns in itertools.groupby(lines, key=lambda line: line[:2]):
        text, cues = join_tokens([_token(line) for line in columns], natural=True)
        rows.append(row_from_cues(f"{SOURCE}-{chapter}-{number}", text, cues, SOURCE, known=[NEGATION]))
    return rows


def _token(columns: list[str]) -> MarkedToken:
    word = columns[_WORD_COLUMN]
    cues = columns[_CUE_COLUMNS]
    return MarkedToken(word, tuple(Mark(NEGATION.name, key) for key, cue in enumerate(cues) if cue == word != "_"))
