"""Unlabelled review sentences from Yelp, tokenised as their publishers left them."""

from collections.abc import Iterator

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="yelp",
    use="unlabelled text",
    credit="Shen et al., 2017",
    terms="repository Apache-2.0; the text is Yelp's",
    url=on_github("shentianxiao/language-style-transfer", "f078a9d342705ea62b04dd3ac5926d3467c2ac63", "data/yelp"),
    hashes={
        "sentiment.dev.0": "405ef6d4bfbc8bb92c3c55b496f315069cb5edb49ed34a07b1206341b83c344b",
        "sentiment.dev.1": "3509f6573411bbda2d5c071ed72ad276c12356c15c06205b8fdf74b217970c61",
        "sentiment.test.0": "b7466e8859e9948892a859af7938a82c801c99b69f884014082fd072a155bbf2",
        "sentiment.test.1": "a66e0ec3f0e1230ad4d2c822750a381cf6d99a99fa9b5ae79546f21ff79ed5c3",
    },
)


def read_yelp() -> Iterator[str]:
    return (" ".join(line.split()) for line in filled_lines(SOURCE.fetch_all()))
