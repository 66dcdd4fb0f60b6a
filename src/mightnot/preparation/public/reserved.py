"""Texts that no training row may equal, because models are scored on them."""

import hashlib
from collections.abc import Container
from functools import cache
from importlib import resources

from mightnot.corpus.sieve import Sieve, text_key
from mightnot.corpus.sources import all_sources, sfu
from mightnot.preparation.public.augmented import AMAZON, draw_sentences


def scoring_keys() -> set[str]:
    """Stock sentences ("No fever.") recur across corpora and across the halves of one."""
    return {text_key(text) for source in all_sources() for text in source.scored_texts()}


def held_out_review_keys(seed: int) -> set[str]:
    """Dev and test of sfu-amazon."""
    sieve = Sieve()
    statements, _ = sfu.split_statements(sfu.read_sentences(), seed, sieve)
    amazon, _ = draw_sentences(AMAZON, seed, sieve)
    texts = [row.text for row in statements["dev"] + statements["test"]]
    return set(map(text_key, texts + [text for _, text in amazon["dev"] + amazon["test"]]))


def is_reserved(text: str, keys: Container[str]) -> bool:
    return text_key(text) in keys or is_acceptance_case(text)


def is_acceptance_case(text: str) -> bool:
    """The acceptance cases are short and ordinary, so real reviews hold some of them word for word."""
    return digest(text) in _case_digests()


def digest(text: str) -> str:
    words = text_key(text).replace("'", "").replace(" ", "").strip(".!?")
    return hashlib.sha256(words.encode()).hexdigest()[:12]


@cache
def _case_digests() -> frozenset[str]:
    lines = resources.files(__package__).joinpath("reserved.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
