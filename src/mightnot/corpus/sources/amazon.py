"""Unlabelled review sentences from Amazon, tokenised as their publishers left them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mightnot.corpus.sources.lines import filled_lines
from mightnot.corpus.sources.source import PublicSource, on_github

SOURCE = PublicSource(
    name="amazon",
    use="unlabelled text",
    credit="Ke et al., ECML-PKDD 2020",
    terms="none stated",
    url=on_github("ZixuanKe/LifelongSentClass", "d02aae98f2111bb72d3f18f6a568d166d64e7ad7", "dat/dsc"),
    hashes={
        "Amazon_Instant_Video_train.tsv": "5c0ee5ab8b6e27ba03e497dc6856141e0d1576dd94a178b6e6ff25486883ffaa",
        "Apps_for_Android_train.tsv": "0b8bdb59b50d856371c28393c72543bf56506e912b23fd3d6fe0fa530572bc73",
        "Automotive_train.tsv": "e11a17907c898bd6d8bd05e6926e211edf153148739042123fb77d1c821e29e2",
        "Baby_train.tsv": "7db053a5cfa1fc42556a76e9c50eff1a694ab6b4baf0073b3b553a02de542c66",
        "Beauty_train.tsv": "aa9cfc0fc82d47e6ca364396172f28f5570a96d6b33c53a741ac4546b4dd0e07",
        "Books_train.tsv": "afd3dea1cf380e46401e6d70fd84be6d537227a2753fc7fcd9fb59c8cc92d68c",
        "CDs_and_Vinyl_train.tsv": "4006f91ff524ffc8c2b57a89e8b7ba440f8076b6e20177a5a465ebe0755069f4",
        "Cell_Phones_and_Accessories_train.tsv": "71d4bb3c1de2fae3a0d4b13c3b145fa629b11012dbb0807a574926ec7fe869ce",
        "Clothing_Shoes_and_Jewelry_train.tsv": "ce6d350e44847cc03258e919baabae5bca015280197160d1efb43a5ac6a96e0d",
        "Digital_Music_train.tsv": "fc7f7a657024429faba363963e1ae1b8ca5ec898de545d37fb7313dc739c57f1",
        "Electronics_train.tsv": "4aff0589eae14021eb7ff528a712857fbe7f30c8ec1f73fc0eb0e10ef0178b1f",
        "Grocery_and_Gourmet_Food_train.tsv": "b0c7608b12d1db9f84dd6342b78f7bb44d201f8f6020023439b276c0eda9759d",
        "Health_and_Personal_Care_train.tsv": "ec31b83cbc19985561ba85e6501c398f02355471204e79310cede36cce8ac8d1",
        "Home_and_Kitchen_train.tsv": "f46a17ee900afb2106c10fed660498ae4ecebc0764312c8e2ae1d1669115d881",
        "Kindle_Store_train.tsv": "712fa3d1466bccc5df34db3e7c66a32f0fd12d6588d168a5b381344e8780395d",
        "Movies_and_TV_train.tsv": "ad40867fdf178fc41b5dc8f7d9655cf4800a6eebf0c94fcd8fed8d6835a7c188",
        "Musical_Instruments_train.tsv": "7a63cf78a4b9fa445ae6acfbd31a0f93ae958e5211311a3815fa17361dbec437",
        "Office_Products_train.tsv": "2435f767f3a35d4b21a9278c5d51eedcb2e7e3972e3df401fb407afdc848a8ee",
        "Patio_Lawn_and_Garden_train.tsv": "f1fc8d6292ffbc98b0330267cceef33c873feeaa1bc09d35f071aa5498cb6690",
        "Pet_Supplies_train.tsv": "8505bd25a5a3d1d9e6db3bee2e9d55362158e4d576a229b5652d6e379de556f1",
        "Sports_and_Outdoors_train.tsv": "debbaccde0d791edc42ab50e45fd8fc245ef3ce996f41e3b30b6fb1507efe703",
        "Tools_and_Home_Improvement_train.tsv": "680b200dd72017860f0918bf646955a9e2be0e0fb6ad1d3165780dee7469ad1e",
        "Toys_and_Games_train.tsv": "1b4df6085f8a11b51bb43617f052745a2edf8a342fb6de4f34078dadb9c72baf",
        "Video_Games_train.tsv": "d0cfc0653fa87893bf749a6efe0e5c34ada62c30be77e7e227eb06221c14c013",
    },
)
_SENTENCE_END = re.compile(r"(?<= [.!?]) +(?![.!? ])")


def read_amazon(files: Iterable[Path] | None = None) -> Iterator[str]:
    """Each line is a whole review, a tab, and its sentiment."""
    for line in filled_lines(SOURCE.fetch_all() if files is None else files):
        review = line.rsplit("\t", 1)[0]
        yield from _SENTENCE_END.split(" ".join(review.split()))
