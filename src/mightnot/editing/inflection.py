"""Verb forms from lemminflect's table, with the regular rules for verbs that it lacks.

The table is read directly because importing lemminflect also imports spaCy, where that is installed.
"""

import gzip
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from mightnot.errors import MissingExtraError

Form = Literal["base", "s", "past", "participle"]


class _Verb(NamedTuple):
    base: str
    s: str
    past: str
    participle: str


_BE = _Verb("be", "is", "was", "been")
_PREFERRED = {
    "be": _BE,
    "fit": _Verb("fit", "fits", "fit", "fit"),
    "get": _Verb("get", "gets", "got", "gotten"),
    "lie": _Verb("lie", "lies", "lied", "lied"),
    "quit": _Verb("quit", "quits", "quit", "quit"),
    "learn": _Verb("learn", "learns", "learned", "learned"),
}
_COMMONER_BASES = {"past": {"lay": "lie", "bore": "bear", "routed": "route", "singed": "singe"}}
SHORTEST_UNLISTED = 6
_PAST_ENDINGS = (("ied$", "y"), (r"([bgmnpt])\1ed$", r"\1"), ("(?<=[^eo]at|.[iy][sz]|..[cv])ed$", "e"), ("ed$", ""))
_REGULAR_ENDINGS = {
    "base": (("(?<!ed)(?<!ing)(?<![^su]s)(?<!ly)$", ""),),
    "s": (("ies$", "y"), ("(?<=[cs]h|ss|.x)es$", ""), ("(?<![su])s$", "")),
    "past": _PAST_ENDINGS,
    "participle": _PAST_ENDINGS,
}


@cache
def _table() -> str:
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise MissingExtraError("Rewriting needs lemminflect, which is not installed; reinstall mightnot")
    packed = (Path(spec.origin).parent / "resources" / "infl_lu.csv.gz").read_bytes()
    return "\n" + gzip.decompress(packed).decode()


@cache
def _verbs() -> dict[str, list[str]]:
    """Each base form's past, participle, -ing and -s forms, with alternatives split by a slash."""
    return {base: forms.split(",") for base, forms in re.findall(r"\n([a-z-]+),verb,(.*)", _table())}


@cache
def _bases(form: Form) -> dict[str, str]:
    column = {"past": 0, "participle": 1, "s": 3}[form]
    bases: dict[str, str] = {}
    for base, forms in _verbs().items():
        for spelling in (forms[column] or forms[0]).split("/"):
            bases.setdefault(spelling, base)
    return bases | _COMMONER_BASES.get(form, {})


def is_verb(word: str, form: Form) -> bool:
    """Whether the lower-case word is listed as this form of some verb."""
    if word == getattr(_BE, form):
        return True
    return word in (_verbs() if form == "base" else _bases(form))


def base_of(word: str, form: Form) -> str | None:
    """The base form, or None if the word cannot be this form of a verb."""
    prefix, hyphen, stem = word.rpartition("-")
    if hyphen:
        base = base_of(stem, form)
        return base and f"{prefix}-{base}"
    if word == getattr(_BE, form):
        return "be"
    if is_verb(word, form):
        return word if form == "base" else _bases(form)[word]
    for prefix in ("re", "un", "up", "down", "over", "under", "co", "de", "pre", "mis", "out"):
        stem = word.removeprefix(prefix)
        if len(stem) > 3 and is_verb(stem, form):
            return f"{prefix}{base_of(stem, form)}"
    return None


def base_of_any(word: str, form: Form) -> str | None:
    """As `base_of`, for a word that is taken to be a verb. The table lacks many, such as "correlate"."""
    if (listed := base_of(word, form)) or any(base_of(word, other) for other in get_args(Form)):
        return listed
    endings = _REGULAR_ENDINGS[form] if word.isalpha() and len(word) >= SHORTEST_UNLISTED else ()
    return next((re.sub(ending, base, word) for ending, base in endings if re.search(ending, word)), None)


def inflect(base: str, form: Form) -> str:
    if base in _PREFERRED:
        return getattr(_PREFERRED[base], form)
    if form == "base":
        return base
    if base in _verbs():
        past, participle, _, third = (spellings.split("/")[0] for spellings in _verbs()[base])
        return {"s": third, "past": past, "participle": participle or past}[form]
    if re.search(r"[^aeiou]y$", base):
        return base[:-1] + ("ies" if form == "s" else "ied")
    if form == "s":
        return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
    return base + ("d" if base.endswith("e") else "ed")


@lru_cache(maxsize=10_000)
def is_common_word(word: str) -> bool:
    """Whether the lower-case word is a form of a listed noun, verb, adjective or adverb."""
    table = _table()
    return any(place in table for place in (f"\n{word},", f",{word}\n", f",{word},", f",{word}/"))


@cache
def _adjectives() -> frozenset[str]:
    entries = re.findall(r"\n([a-z-]+),adj,(.*)", _table())
    return frozenset(form for plain, graded in entries for form in (plain, *re.split("[,/]", graded)) if form)


def is_adjective(word: str) -> bool:
    return word in _adjectives() or word.endswith(("ive", "ous", "ful", "ble", "ish", "ic", "ult", "ward"))


@cache
def _plurals() -> dict[str, list[str]]:
    return {noun: forms.split("/") for noun, forms in re.findall(r"\n([a-z-]+),noun,(.*)", _table())}


@cache
def _plural_forms() -> set[str]:
    return {plural for noun, plurals in _plurals().items() for plural in plurals if plural != noun}


def can_be_mass_noun(noun: str) -> bool:
    """Whether the table lists the singular among the noun's plurals, as it does for "evidence"."""
    return noun in _plurals().get(noun, ())


def is_plural_noun(word: str) -> bool:
    return word in _plural_forms() and word not in ("news", "series", "species")


def is_singular_noun(word: str, only: bool = False) -> bool:
    """With `only`, a word that can also be an adjective does not count."""
    return word in _plurals() and word not in _plural_forms() and not (only and word in _adjectives())


def finite(base: str, tense: str, subject: str = "") -> str:
    """`tense` is "s" (third person singular), "present", "past" or "past_plural"."""
    if base == "be" and tense in ("present", "past_plural"):
        return "were" if tense == "past_plural" else "am" if subject == "i" else "are"
    if base == "be" and tense == "past" and subject in ("you", "we", "they"):
        return "were"
    return base if tense == "present" else inflect(base, "s" if tense == "s" else "past")
