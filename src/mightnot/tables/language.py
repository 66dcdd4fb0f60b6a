"""A quick guess at whether a text is English, good enough for a warning."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_NON_LATIN = re.compile(r"[^\W\d_a-z\u00aa-\u024f\u1e00-\u1eff]")
_ENGLISH = frozenset(
    _WORD.findall(
        "the and of to it this that these with was were are be been have has had not for you they he she "
        "we my but very from at by would will might may can could does did there what which if or is its "
    )
)
# Common words of the main languages in Latin script that are not also English words.
_FOREIGN = frozenset(
    _WORD.findall(
        "der das und ist nicht ich ein eine einen kein keine sehr mit sich auch aber sind zu wir auf nur "
        "le les une est et pas je ne du des très avec pour dans il elle nous qui ce cette mais sont el "
        "los las una es muy que por para pero está esto este del y se lo la de un en funciona non che è "
        "molto sono della questo di gli não uma muito é você isso het een niet ik zijn voor och inte är "
        "det jag ikke og nie jest się bardzo bir değil çok bu yang tidak dan ini "
    )
)


def looks_english(text: str) -> bool:
    """True unless the script or the small words say otherwise."""
    start = text[:400].lower()
    words = _WORD.findall(start)
    if not start.isascii() and len(_NON_LATIN.findall(start)) > sum(map(len, words)) / 2:
        return False
    foreign = len(_FOREIGN.intersection(words))
    return foreign < 2 or foreign <= 2 * len(_ENGLISH.intersection(words))
