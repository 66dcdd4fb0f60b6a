"""BioScope (Vincze et al., 2008): biomedical sentences with negation and speculation cues."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from mightnot.corpus.annotated import FACTOR_OF_CUE_TYPE, row_from_cues
from mightnot.corpus.scopes import scope_spans
from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.schema.rows import Cue, Offsets, Row

SOURCE = PublicSource(
    name="bioscope",
    use="abstracts train; full papers only score",
    credit="Vincze et al., BMC Bioinformatics 2008",
    terms="free for research",
    url=on_github("joey234/negation-focused-pretraining", "c90be5e8ce73dcabe09d06e7e1ef94b7622f79e5", "data/bioscope"),
    hashes={
        "abstracts.xml": "464bfd645aa4935ba2c6f6230cccf3884fe3819499d0471b7c405b05b998c5b7",
        "full_papers.xml": "83043ae90e8b3e349c63563be77bc5222c1163b7d3eab6e9e8c4f8d1d102ecf0",
    },
    scored_texts=lambda: (row.text for row in read_full_papers()),
)


def read_abstracts() -> list[list[Row]]:
    """Each abstract's sentences."""
    return read_documents(SOURCE.fetch_one("abstracts.xml"))


def read_full_papers() -> list[Row]:
    return [row for paper in read_documents(SOURCE.fetch_one("full_papers.xml")) for row in paper]


def read_documents(path: Path) -> list[list[Row]]:
    documents = ElementTree.parse(path).getroot().iter("Document")
    return [
        [
            _row(sentence, f"{SOURCE.name}-{path.stem}-{number}-{index}")
            for index, sentence in enumerate(document.iter("sentence"))
        ]
        for number, document in enumerate(documents)
    ]


def _row(sentence: ElementTree.Element, identifier: str) -> Row:
    text, places = "".join(sentence.itertext()), dict(_places(sentence, 0))
    cues, parts = [], defaultdict(list)
    for element in sentence.iter("cue"):
        start, end = places[element]
        if end > start:
            cues.append(Cue(FACTOR_OF_CUE_TYPE[element.attrib["type"]], start, end, text[start:end]))
            parts[element.get("ref")].append((start, end))
    scopes = [(parts[one.get("id")], [places[one]]) for one in sentence.iter("xcope") if one.get("id") in parts]
    spans = [span for own, scope in scopes for span in scope_spans(text, own, scope)]
    return row_from_cues(identifier, text, cues, SOURCE.name, spans=spans)


def _places(element: ElementTree.Element, start: int) -> Iterator[tuple[ElementTree.Element, Offsets]]:
    """The element that begins at `start` and each one inside it, with its offsets."""
    end = start + len(element.text or "")
    for child in element:
        yield from _places(child, end)
        end += sum(map(len, child.itertext())) + len(child.tail or "")
    yield element, (start, end)
