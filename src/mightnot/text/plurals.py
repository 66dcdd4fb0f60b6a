"""The plurals that a noun may have, by its spelling alone, since terms are often in no dictionary."""

from mightnot.text.lexicon import word_set

_WHOLE = {"ox": "oxen", "louse": "lice", "genus": "genera", "corpus": "corpora", "viscus": "viscera", "ovum": "ova"}
_ENDINGS = {
    "child": "children", "person": "people", "foot": "feet", "tooth": "teeth", "goose": "geese", "mouse": "mice",
    "man": "men", "quiz": "quizzes", "knife": "knives", "wife": "wives", "life": "lives", "leaf": "leaves",
    "loaf": "loaves", "thief": "thieves", "hoof": "hooves", "lf": "lves", "arf": "arves",
    "criterion": "criteria", "menon": "mena", "ganglion": "ganglia", "drion": "dria", "zoon": "zoa",
    "itis": "itides", "sis": "ses", "xis": "xes", "testis": "testes", "pelvis": "pelves", "naris": "nares",
    "oma": "omata", "gma": "gmata", "ema": "emata", "men": "mina", "nx": "nges", "rax": "races", "yx": "yces",
    "eau": "eaux", "apex": "apices",
}  # fmt: skip
_LATIN_ENDINGS = {"us": "i", "um": "a", "a": "ae", "ex": "ices", "ix": "ices"}
# "Bus" and "sum" are no Latin.
_SHORTEST_LATIN = 5
_SPECIAL, _LATIN = tuple(_ENDINGS), tuple(_LATIN_ENDINGS)
# A short term plus "s" may spell one of these: "HA" and "has", "DOE" and "does".
_OTHER_WORDS = word_set("as does goes has his is its ms news this us was yes")


def plurals(noun: str) -> list[str]:
    """For a lower-case noun. Some may be no words, which does no harm in a search."""
    if noun.endswith(("s", "x", "z", "sh")):
        forms = [f"{noun}es"] if len(noun) > 2 else []
    elif noun.endswith(("ch", "o")):
        forms = [f"{noun}s", f"{noun}es"]
    elif noun.endswith("y") and noun[-2:-1] not in "aeo":
        forms = [f"{noun}s", f"{noun[:-1]}ies"]
    else:
        forms = [f"{noun}s"]
    if noun in _WHOLE:
        forms.append(_WHOLE[noun])
    elif noun.endswith(_SPECIAL):
        forms.append(_with_ending(noun, _ENDINGS))
    elif len(noun) >= _SHORTEST_LATIN and noun.endswith(_LATIN):
        forms.append(_with_ending(noun, _LATIN_ENDINGS))
    return [form for form in forms if form not in _OTHER_WORDS]


def _with_ending(noun: str, endings: dict[str, str]) -> str:
    ending = next(filter(noun.endswith, endings))
    return noun.removesuffix(ending) + endings[ending]
