"""CD-SCO (Morante and Daelemans, 2012): Conan Doyle's sentences with negation cues, a token a line."""

import itertools
from pathlib import Path

from mightnot.corpus.annotated import Mark, MarkedToken, cues_with_scopes, join_tokens, row_from_cues
from mightnot.corpus.scopes import scope_spans
from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Row

SOURCE = PublicSource(
    name="cdsco",
    use="the training part trains; dev only scores",
    credit="Morante and Daelemans, LREC 2012",
    terms="none stated",
    url=on_github(
        "joey234/negation-focused-pretraining",
        "c90be5e8ce73dcabe09d06e7e1ef94b7622f79e5",
        "data/starsem-st-2012-data/cd-sco/corpus",
    ),
    hashes={
        "dev/SEM-2012-SharedTask-CD-SCO-dev-09032012.txt": (
            "f86c55e7817636755b544e753658295abe35aa6aae35f7d591e1f18d6930b186"
        ),
        "training/SEM-2012-SharedTask-CD-SCO-training-09032012.txt": (
            "560af62f6d3972f307d2553805305928a22efc24ca30ecba41472dd244aa5381"
        ),
    },
    scored_texts=lambda: (row.text for row in read_part("dev")),
)
_WORD_COLUMN = 3
# Each negation of a sentence adds three columns: cue, scope and event.
_CUE_COLUMNS = slice(7, None, 3)
_SCOPE_COLUMNS = slice(8, None, 3)


def read_part(part: str) -> list[Row]:
    """`part` is "training" or "dev"."""
    return read_sentences(SOURCE.fetch_one(f"SEM-2012-SharedTask-CD-SCO-{part}-09032012.txt"))


def read_sentences(path: Path) -> list[Row]:
    """Uncertainty is not labelled. An affix ("unhappy") is no cue here, though the corpus marks it.

    Its scopes take in the subject, where ours mostly do not, so only the words after a cue are labelled.
    """
    lines = [line.split("\t") for line in path.read_text("utf-8").splitlines() if line.strip()]
    rows = []
    for (chapter, number), columns in itertools.groupby(lines, key=lambda line: line[:2]):
        tokens = [_token(line) for line in columns]
        text, cues = join_tokens(tokens, natural=True)
        scopes = cues_with_scopes(tokens, natural=True)
        spans = [span for parts, scope in scopes for span in scope_spans(text, parts, scope, known_from=parts[0][1])]
        identifier = f"{SOURCE.name}-{chapter}-{number}"
        rows.append(row_from_cues(identifier, text, cues, SOURCE.name, known=[NEGATION], spans=spans))
    return rows


def _token(columns: list[str]) -> MarkedToken:
    word = columns[_WORD_COLUMN]
    marks = tuple(Mark(NEGATION.name, key) for key, cue in enumerate(columns[_CUE_COLUMNS]) if cue == word != "_")
    return MarkedToken(word, marks, tuple(key for key, cell in enumerate(columns[_SCOPE_COLUMNS]) if cell != "_"))
