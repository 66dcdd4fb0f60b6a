"""The Szeged Uncertainty Corpus: sentences of Wikipedia and biology, whose uncertainty cues have a type."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.rows import Cue, Row, Span
from mightnot.schema.word_labels import KIND

SOURCE = PublicSource(
    name="szeged",
    use="four fifths of wiki and bio_hbc train; the rest only scores",
    credit="Szarvas, Farkas and Vincze, University of Szeged",
    terms="CC BY-SA",
    url=on_github("meyersbs/uncertainty", "14fe2501178c0257017fc56518261f47b91ddc40", "corpora/old"),
    hashes={
        "bio_bmc.xml": "d7b2dbabd095b401163d2be354eb5fdb5ff9022dd70ccb450d931f9234d1bbf1",
        "bio_fly.xml": "e55fb1ee9308336637237f8f186fa8fde42458404d248c2979386f00d3cc17f5",
        "bio_hbc.xml": "6ce1d2192031b7405f57b7d63790e158609f20cf96f65aff2c2a1506f56e3cd9",
        "wiki.xml": "90e36b60775aca41368a5cf0fe418edffc59ca27b329016ebbf2aeca8fc7683b",
    },
    scored_texts=lambda: (row.text for row in read_wikipedia(scoring=True) + read_biology(scoring=True)),
)
SCORING_EVERY = 5
_KIND_OF_TYPE = {"probable": "epistemic", "doxastic": "belief", "condition": "condition", "investigation": "question"}


def read_wikipedia(*, scoring: bool) -> list[Row]:
    """Every fifth article is for scoring."""
    articles = enumerate(read_documents(SOURCE.fetch_one("wiki.xml")))
    return [row for number, rows in articles if (number % SCORING_EVERY == 0) == scoring for row in rows]


def read_biology(*, scoring: bool) -> list[Row]:
    """The training file holds BioScope's abstracts, and the scoring files its full papers."""
    names = ("bio_fly.xml", "bio_bmc.xml") if scoring else ("bio_hbc.xml",)
    return [row for name in names for rows in read_documents(SOURCE.fetch_one(name)) for row in rows]


def read_documents(path: Path) -> list[list[Row]]:
    """Negation is not labelled."""
    documents = enumerate(ElementTree.parse(path).getroot().iter("Document"))
    return [_rows(document.iter("Sentence"), f"{SOURCE.name}-{path.stem}-{number}") for number, document in documents]


def _rows(sentences: Iterable[ElementTree.Element], document: str) -> list[Row]:
    rows = []
    for index, sentence in enumerate(sentences):
        text, cues, kinds = sentence.text or "", [], []
        for child in sentence:
            start, words = len(text), "".join(child.itertext())
            if words.strip():
                kind = _KIND_OF_TYPE[child.attrib["type"].rstrip("_ ").rpartition("_")[2]]
                cues.append(Cue(UNCERTAINTY.name, start, start + len(words), words))
                kinds.append(Span(KIND, start, start + len(words), (kind,)))
            text += words + (child.tail or "")
        if text.strip():
            rows.append(row_from_cues(f"{document}-{index}", text, cues, SOURCE.name, known=[UNCERTAINTY], spans=kinds))
    return rows
