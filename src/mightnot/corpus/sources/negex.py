"""The NegEx test kit (Chapman's group): clinical sentences in which one concept is affirmed or negated."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="negex",
    use="odd-numbered reports train; even ones only score",
    credit="Chapman's group",
    terms="Apache-2.0 package",
    url=on_github("chapmanbe/negex", "d136b972b5d214959807ad5de1881a3225541fe7", "negex.python"),
    hashes={
        "Annotations-1-120.txt": "7e844c5ea0a0ef0d16f1308fa1074c00e0fb31cfbe38a61999d34a56a2d98dc7",
    },
    scored_texts=lambda: (finding.text for finding in read_half(scoring=True)),
)

# De-identification left markers that no note has; each becomes what a note would say in its place.
_MARKERS = [
    (re.compile(r"S_O_H.*?E_O_H\s*(?:\[Report de-identified[^\]]*\])?|E_O_R"), ""),
    (re.compile(r"\*\*AGE\[\D*(\d+)[^\]]*\]"), r"\1"),
    (re.compile(r"\*\*DATE\[([^\]]*)\]", re.IGNORECASE), r"\1"),
    (re.compile(r"\*\*NAME\[[^\]]*\]", re.IGNORECASE), "Smith"),
    (re.compile(r"\*\*INSTITUTION"), "the hospital"),
    (re.compile(r"\*\*[A-Z-]+(?:\[[^\]]*\])?"), "X"),
]


@dataclass(frozen=True)
class Finding:
    """`negated` is people's label for the concept. The sentence may negate something else."""

    report: int
    concept: str
    text: str
    negated: bool

    def place(self) -> tuple[int, int] | None:
        """Where the concept stands in the text: as whole words if it can."""
        concept = re.escape(self.concept)
        patterns = (rf"(?<!\w){concept}(?!\w)", concept)
        found = next(filter(None, (re.search(one, self.text, re.IGNORECASE) for one in patterns)), None)
        return found.span() if found and self.concept else None


def read_half(*, scoring: bool) -> list[Finding]:
    """Odd-numbered reports are for training, even-numbered ones for scoring."""
    return [finding for finding in read_findings(SOURCE.fetch_all()[0]) if (finding.report % 2 == 0) == scoring]


def read_findings(path: Path) -> list[Finding]:
    with path.open(encoding="utf-8", newline="") as stream:
        records = list(csv.reader(stream, delimiter="\t"))[1:]
    return [
        Finding(int(report), _plain(concept), _restored(sentence, concept), label.strip() == "Negated")
        for report, concept, sentence, label in records
    ]


def _restored(sentence: str, concept: str) -> str:
    """The file upper-cases the concept inside the sentence, which would give the label's place away."""
    concept = " ".join(concept.split())
    text = _plain(" ".join(sentence.split()).replace(concept.upper(), concept))
    return text[:1].upper() + text[1:]


def _plain(text: str) -> str:
    for marker, replacement in _MARKERS:
        text = marker.sub(replacement, text)
    return " ".join(text.split())
