"""BioScope (Vincze et al., 2008): biomedical sentences with negation and speculation cues."""

from pathlib import Path
from xml.etree import ElementTree

from mightnot.corpus.annotated import FACTOR_OF_CUE_TYPE, row_from_cues
from mightnot.corpus.download import fetch_one
from mightnot.schema.rows import Cue, Row

SOURCE = "bioscope"


def read_abstracts() -> list[list[Row]]:
    """Each abstract's sentences."""
    return read_documents(fetch_one(SOURCE, "abstracts.xml"))


def read_documents(path: Path) -> list[list[Row]]:
    documents = ElementTree.parse(path).getroot().iter("Document")
    return [
        [
            _row(sentence, f"{SOURCE}-{path.stem}-{number}-{index}")
            for index, sentence in enumerate(document.iter("sentence"))
        ]
        for number, document in enumerate(documents)
    ]


def _row(sentence: ElementTree.Element, identifier: str) -> Row:
    cues: list[Cue] = []
    _collect_cues(sentence, 0, cues)
    return row_from_cues(identifier, "".join(sentence.itertext()), cues, SOURCE)


def _collect_cues(element: ElementTree.Element, start: int, cues: list[Cue]) -> int:
    """Add the cues of the element that begins at `start`, and return where it ends."""
    end = start + len(element.text or "")
    for child in element:
        end = _collect_cues(child, end, cues) + len(child.tail or "")
    if element.tag == "cue" and end > start:
        cues.append(Cue(FACTOR_OF_CUE_TYPE[element.attrib["type"]], start, end, "".join(element.itertext())))
    return end
