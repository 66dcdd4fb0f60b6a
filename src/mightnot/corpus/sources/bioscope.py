"""BioScope (Vincze et al., 2008): biomedical sentences with negation and speculation cues."""

from pathlib import Path
from xml.etree import ElementTree

from mightnot.corpus.annotated import FACTOR_OF_CUE_TYPE, row_from_cues
from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.schema.rows import Cue, Row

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
    cues: list[Cue] = []
    _collect_cues(sentence, 0, cues)
    return row_from_cues(identifier, "".join(sentence.itertext()), cues, SOURCE.name)


def _collect_cues(element: ElementTree.Element, start: int, cues: list[Cue]) -> int:
    """Add the cues of the element that begins at `start`, and return where it ends."""
    end = start + len(element.text or "")
    for child in element:
        end = _collect_cues(child, end, cues) + len(child.tail or "")
    if element.tag == "cue" and end > start:
        cues.append(Cue(FACTOR_OF_CUE_TYPE[element.attrib["type"]], start, end, "".join(element.itertext())))
    return end
