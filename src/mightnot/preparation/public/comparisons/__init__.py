"""The corpus of the shipped model's comparer: statements, and how each stands to some others."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from mightnot.corpus.labelled.claims import QUERIES, Family, written_families, written_opposites
from mightnot.corpus.labelled.rewrites import judged_rewrites
from mightnot.corpus.sieve import text_key
from mightnot.corpus.sources import cannot, semantoneg, sick, stsb
from mightnot.editing.teacher.parsing import Parser
from mightnot.preparation.public.comparisons.edited import nouns_of, refuted_family, rewritten_families
from mightnot.preparation.public.comparisons.opposed import framed_families, is_predicative, reframed_family
from mightnot.preparation.public.comparisons.pairing import paired
from mightnot.preparation.public.comparisons.taught import taught_opposites
from mightnot.preparation.public.reserved import held_out_review_keys, is_reserved, scoring_keys
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.rows import Row

DEV_EVERY = 25
REFRAMINGS = 3


def build_comparisons(seed: int, parse_cache: Path | None = None) -> UnsavedCorpus:
    """Written families give gold rows. A family stays in one split."""
    rng, reserved = Random(seed), _reserved_keys(seed)
    families, strangers = [], defaultdict[str, list[str]](list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for source, gold, key, family in _families(Parser(parse_cache), rng):
        free = [line for line in family if not is_reserved(line.text, reserved)]
        counts[source].update(read=len(family), kept=len(free), reserved=len(family) - len(free))
        families.append((source, gold, key, free))
        strangers[source] += [line.text for line in free if line.mark not in QUERIES]
    splits: dict[str, list[Row]] = {"train": [], "dev": [], "test": []}
    for number, (source, gold, key, family) in enumerate(families):
        rows = splits["train" if zlib.crc32(key.encode()) % DEV_EVERY else "dev"]
        group = f"{source}-{number}"
        for at, (text, counterparts) in enumerate(paired(family, strangers[source], rng)):
            rows.append(Row(f"{group}-{at}", text, {}, source, gold, group=group, counterparts=tuple(counterparts)))
    return UnsavedCorpus(splits, counts)


def _reserved_keys(seed: int) -> set[str]:
    scored = [text for left, right, _ in (*sick.read_pairs(), *stsb.read_pairs()) for text in (left, right)]
    scored += [text for choice in semantoneg.read_choices() for text in (choice.text, *choice.options)]
    return scoring_keys() | held_out_review_keys(seed) | set(map(text_key, scored))


def _families(parser: Parser, rng: Random) -> Iterator[tuple[str, bool, str, Family]]:
    """Each with its source, whether it is gold, and the key that decides its split."""
    yield from ((name, True, family[0].text, family) for name, family in written_families())
    entries, refutations = list(written_opposites()), cannot.read_refutations()
    adjectives = [word for entry in entries if is_predicative(entry) for word in (*entry.left, *entry.right)]
    for entry, family in zip(entries, framed_families(entries, adjectives, parser, rng), strict=True):
        yield "opposites", True, min(entry.left[0], entry.right[0]), family
    taught = taught_opposites({word.lower() for pair in refutations for text in pair for word in text.split()})
    for entry in [*filter(is_predicative, entries), *taught] * REFRAMINGS:
        yield "adjectives", False, min(entry.left[0], entry.right[0]), reframed_family(entry, adjectives, rng)
    opposites = {(a, b) for entry in entries + taught for a in entry.left for b in entry.right}
    nouns = nouns_of(claim for claim, _ in refutations)
    for claim, refutation in refutations:
        yield cannot.SOURCE.name, False, claim, refuted_family(claim, refutation, opposites, nouns, rng)
    rewrites = list(judged_rewrites())
    for family in rewritten_families(rewrites, nouns_of(dict.fromkeys(one.text for one in rewrites)), rng):
        if family:
            yield "rewrites", False, family[-1].text, family
