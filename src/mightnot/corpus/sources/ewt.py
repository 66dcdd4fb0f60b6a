"""The English Web Treebank of Universal Dependencies: sentences of blogs, mail, answers and reviews."""

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="ewt",
    use="train is text to label; dev only scores",
    credit="Universal Dependencies, English Web Treebank",
    terms="annotations CC BY-SA 4.0",
    url=on_github("UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb", "").rstrip("/"),
    hashes={
        "en_ewt-ud-dev.conllu": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
        "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    },
    scored_texts=lambda: read_part("dev"),
)
_TEXT = "# text = "


def read_part(part: str) -> list[str]:
    """`part` is "train" or "dev"."""
    lines = filled_lines([SOURCE.fetch_one(f"en_ewt-ud-{part}.conllu")])
    return [line.removeprefix(_TEXT).strip() for line in lines if line.startswith(_TEXT)]
