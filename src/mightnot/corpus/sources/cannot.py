"""Claims from Wikipedia, each with a refutation that a person wrote."""

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="cannot",
    use="trains the comparer",
    credit="WikiFactCheck-English (Sathe et al., LREC 2020), as cut by Anschütz et al., INLG 2023",
    terms="CC BY-SA 4.0",
    url=on_github(
        "dmlls/cannot-dataset", "3b94fb51fcf8e642ea28cdc065805d1d3da3247f", "datasets/wikifactcheck-english/processed"
    ),
    hashes={
        "wikifactcheck_english_0.tsv": "ec81d37f7fcf6b8ebc740b34d3e02370a9f9f112a533cc4ac632380eb7350c3e",
        "wikifactcheck_english_1.tsv": "98a586f8c442db407dc4b52503dda47a1e7db5b30b8a07a18f082bdd33386f85",
        "wikifactcheck_english_2.tsv": "b7c1dc232f467ba28cb47941ad2cf52911441d1b7af2cedf55d3f16a8186021a",
        "wikifactcheck_english_3.tsv": "1fd141c4a9458214e148b145cb16fb5f1c85fe6bea7ab92e9ae8a68e2f190f43",
        "wikifactcheck_english_4.tsv": "c903506e351729727edbfa75cd37bdf45a9c390f824ee852ce89cf8899a99739",
    },
)


def read_refutations() -> list[tuple[str, str]]:
    rows = (line.split("\t") for file in SOURCE.fetch_all() for line in list(filled_lines([file]))[1:])
    return [(" ".join(claim.split()), " ".join(refutation.split())) for claim, refutation in rows]
