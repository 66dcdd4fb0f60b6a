"""Families made from a real sentence and one edit of it: a person's refutation, or a rewrite that was judged good."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from mightnot.corpus.labelled.claims import NO_SIDE, OTHER_CLAIM, OTHER_NUMBER, OTHER_WORD, Family, Line
from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite
from mightnot.editing.differences import Wording, differences
from mightnot.text.lexicon import DENYING_VERBS, FORMAL_NEGATORS, FUNCTION_WORDS, NEGATORS, word_set

_DENIALS = NEGATORS | DENYING_VERBS | FORMAL_NEGATORS | word_set("without unable rarely seldom hardly few")
_DETERMINERS = word_set("the a my his her their its our this")
_ASKERS = ("What {}?", "What {}?", "Who {}?", "Which {}?", "Where {}?", "{}")
MOST_CHANGES, LONGEST_RENAMED = 2, 13
ONLY_HEDGED_SHARE = 0.4


def rewritten_families(rewrites: Iterable[JudgedRewrite], nouns: Sequence[str], rng: Random) -> Iterator[Family]:
    targets: dict[str, dict[str, str]] = defaultdict(dict)
    for rewrite in rewrites:
        # An aimed edit may lie in a relative clause or a condition, where it denies nothing.
        if rewrite.target and rewrite.at is None and "?" not in rewrite.text:
            targets[rewrite.text][rewrite.direction] = rewrite.target
    for text, found in targets.items():
        if plain := found.get("CERTAIN"):
            yield [Line("+", plain), Line(NO_SIDE, text), *_other_claims([plain, text], nouns, rng)]
            continue
        hedged = [Line(NO_SIDE, found["HEDGE"])] if "HEDGE" in found else []
        flipped = found.get("NEGATE") or found.get("AFFIRM")
        if flipped or rng.random() < ONLY_HEDGED_SHARE:
            yield hedged + (_opposed(text, flipped, nouns, rng) if flipped else [Line("+", text)])


def refuted_family(
    claim: str, refutation: str, opposites: Container[tuple[str, str]], nouns: Sequence[str], rng: Random
) -> Family:
    """Many refutations only put another thing in one's place, which need be no contradiction."""
    old, new = Wording(claim).forms, Wording(refutation).forms
    changes = differences(old, new)
    gone, written = ({forms[at] for one in changes for at in one[side]} for side, forms in enumerate((old, new)))
    denies = _DENIALS.isdisjoint(gone) != _DENIALS.isdisjoint(written)
    if denies or any((a, b) in opposites or (b, a) in opposites for a in gone for b in written):
        return _opposed(claim, refutation, nouns, rng)
    return [Line("+", claim), *([Line(OTHER_WORD, refutation)] if gone != written else []), *_shortened(claim, rng)]


def nouns_of(texts: Iterable[str]) -> list[str]:
    return [wording.words[at].text for wording in map(Wording, texts) for at in _noun_places(wording)]


def _opposed(text: str, denial: str, nouns: Sequence[str], rng: Random) -> Family:
    old, new = Wording(text), Wording(denial)
    if not (changes := differences(old.forms, new.forms)):
        return []
    family = [Line("+", text), Line("-", denial), *_recounted(old, rng)]
    # A query may leave out the very noun that another claim changes, so no family has both.
    if others := _other_claims([text, denial], nouns, rng):
        return family + others
    if len(changes) <= MOST_CHANGES:
        asker, before, after = rng.choice(_ASKERS), rng.randint(1, 3), rng.randint(2, 8)
        for side, (mark, wording) in enumerate((("q+", old), ("q-", new))):
            first, last = changes[0][side], changes[-1][side]
            words = wording.spaced[max(0, first.start - before) : last.stop + after]
            if len(words) > 2:
                family.append(Line(mark, asker.format("".join(words).strip(" .,;!"))))
    return family


def _noun_places(wording: Wording) -> list[int]:
    """Good enough without a parser: a long word between a determiner and a function word."""
    return [
        at
        for at, ((before, form), after) in enumerate(zip(pairwise(wording.forms), wording.forms[2:], strict=False), 1)
        if before in _DETERMINERS and form.isalpha() and len(form) > 3 and (after in FUNCTION_WORDS or after == ".")
    ]


def _other_claims(texts: list[str], nouns: Sequence[str], rng: Random) -> list[Line]:
    wording, noun = Wording(rng.choice(texts)), rng.choice(nouns)
    places = [at for at in _noun_places(wording) if wording.forms[at] != noun.lower()]
    # In a long sentence one noun seldom changes the claim.
    if not places or len(wording.words) > LONGEST_RENAMED:
        return []
    return [Line(OTHER_CLAIM, _replaced(wording, rng.choice(places), noun))]


def _recounted(wording: Wording, rng: Random) -> list[Line]:
    places = [at for at, form in enumerate(wording.forms) if form.isascii() and form.isdigit()]
    if not places or not _DENIALS.isdisjoint(wording.forms):
        return []
    at = rng.choice(places)
    return [Line(OTHER_NUMBER, _replaced(wording, at, str(int(wording.forms[at]) + rng.randint(1, 9))))]


def _shortened(text: str, rng: Random) -> list[Line]:
    """The sentence without its last prepositional phrase, or the like."""
    wording = Wording(text)
    ends = [at for at, form in enumerate(wording.forms) if at > 5 and form in ("in", "on", "at", "during", ",", "and")]
    if not ends or not _DENIALS.isdisjoint(wording.forms):
        return []
    return [Line("q+", text[: wording.words[rng.choice(ends) - 1].end] + ".")]


def _replaced(wording: Wording, at: int, word: str) -> str:
    return wording.text[: wording.words[at].start] + word + wording.text[wording.words[at].end :]
