"""The SFU Review Corpus (Konstantinova et al., 2012), as whole sentences or as short statements."""

import itertools
import random
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from mightnot.corpus.annotated import (
    FACTOR_OF_CUE_TYPE,
    Mark,
    MarkedToken,
    cues_with_scopes,
    join_tokens,
    row_from_cues,
)
from mightnot.corpus.scopes import scope_spans
from mightnot.corpus.sieve import Sieve
from mightnot.corpus.sources.source import PublicSource
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Row

SOURCE = PublicSource(
    name="sfu",
    use="train, dev, test",
    credit="Konstantinova et al., LREC 2012",
    terms="GPL-3.0-or-later",
    url="https://www.sfu.ca/~mtaboada/docs/research",
    hashes={
        "SFU_Review_Corpus_Negation_Speculation.zip": (
            "a976bc42e2dc461eeafb7f94ceb7aa9b001bc665cbbff1ab9b262594374f7c74"
        ),
    },
)
HELD_OUT_SHARE = 0.15

# Some reviews are Windows-1252 that was read as Latin-1, which made control characters of their quotes.
_WINDOWS_PUNCTUATION = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_MENDED = _WINDOWS_PUNCTUATION | {0x91: "'", 0x92: "'", 0x93: '"', 0x94: '"'}
# SFU gives each of these a scope of its own, where for us it is one cue with its "nor" or "or".
_FIRST_PARTS = ("neither", "either")

_Keys = defaultdict[object, int]


@dataclass(frozen=True)
class Sentence:
    """`statements` are the sentence's parts between top-level "and"s."""

    id: str
    tokens: list[MarkedToken]
    statements: list[list[MarkedToken]]

    def whole_row(self, source: str) -> Row:
        return _row(self.id, self.tokens, source)

    def statement_rows(self) -> list[Row]:
        return [_row(f"{self.id}.{index}", tokens, SOURCE.name) for index, tokens in enumerate(self.statements)]


def read_sentences(archive: Path | None = None) -> list[Sentence]:
    sentences: list[Sentence] = []
    with zipfile.ZipFile(archive or SOURCE.fetch_all()[0]) as reviews:
        for name in sorted(reviews.namelist()):
            path = PurePosixPath(name)
            if path.suffix == ".xml":
                review = f"{path.parent.name.lower()}-{path.stem.removesuffix('done')}"
                sentences.extend(parse_review(reviews.read(name), f"{SOURCE.name}-{review}"))
    return sentences


def parse_review(xml: bytes | str, review_id: str) -> Iterator[Sentence]:
    keys: _Keys = defaultdict(itertools.count().__next__)
    for number, element in enumerate(ElementTree.fromstring(xml).iter("SENTENCE")):
        whole: list[MarkedToken] = []
        statements: list[list[MarkedToken]] = [[]]
        for child in element:
            tokens = list(_tokens(child, MarkedToken(""), keys))
            whole.extend(tokens)
            if child.tag == "C" and [(token.text.lower(), token.marks) for token in tokens] == [("and", ())]:
                statements.append([])
            else:
                statements[-1].extend(tokens)
        yield Sentence(f"{review_id}-{number}", whole, [tokens for tokens in statements if tokens])


def split_statements(
    sentences: Iterable[Sentence], seed: int, sieve: Sieve
) -> tuple[dict[str, list[Row]], Counter[str]]:
    """The paper's 70/15/15 split of distinct short statements, and counts of what was left out."""
    counts: Counter[str] = Counter()
    statements = (row for sentence in sentences for row in sentence.statement_rows())
    rows = [row for row in statements if sieve.admits(row.text, counts)]
    random.Random(seed).shuffle(rows)
    size = round(len(rows) * HELD_OUT_SHARE)
    return {"train": rows[2 * size :], "dev": rows[:size], "test": rows[size : 2 * size]}, counts


def _tokens(element: ElementTree.Element, around: MarkedToken, keys: _Keys) -> Iterator[MarkedToken]:
    """`around` holds the cues and scopes that the element stands in."""
    if element.tag == "cue":
        mark = Mark(FACTOR_OF_CUE_TYPE[element.attrib["type"]], keys[element.get("ID") or object()])
        around = replace(around, marks=(*around.marks, mark))
    elif element.tag == "xcope":
        around = replace(around, scopes=(*around.scopes, *(keys[ref.get("SRC")] for ref in element.findall("ref"))))
    yield from _words(element.text, around, keys)
    for child in element:
        yield from _tokens(child, around, keys)
        yield from _words(child.tail, around, keys)


def _words(text: str | None, around: MarkedToken, keys: _Keys) -> Iterator[MarkedToken]:
    marks = around.marks
    for word in (text or "").translate(_MENDED).split():
        # The annotators missed over a third of the "n't"s; the paper counts them all as negation.
        missed = "n't" in word.lower() and all(mark.factor != NEGATION.name for mark in marks)
        yield MarkedToken(word, (*marks, Mark(NEGATION.name, keys[object()])) if missed else marks, around.scopes)


def _row(identifier: str, tokens: Sequence[MarkedToken], source: str) -> Row:
    text, cues = join_tokens(tokens)
    scopes = [one for one in cues_with_scopes(tokens) if text[slice(*one[0][0])].lower() not in _FIRST_PARTS]
    spans = [span for parts, scope in scopes for span in scope_spans(text, parts, scope)]
    return row_from_cues(identifier, text, cues, source, spans=spans)
