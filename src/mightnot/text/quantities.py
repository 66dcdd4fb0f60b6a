"""The numbers, dates and units that a statement names, each in one spelling."""

import re
from collections.abc import Iterator, Sequence

from mightnot.text.words import Word, model_form

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES: dict[str, float] = {
    **{name: value for value, name in enumerate(_SMALL.split())},
    **{name: value for value, name in enumerate(_ORDINALS.split(), 1)},
    **{name: 10 * value for value, name in enumerate(_TENS.split(), 2)},
    **{"half": 0.5, "twice": 2, "noon": 12},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_DATES = """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
_DATE_OF = {form: name for name in _DATES.split() for form in (name, f"{name}s", name[:3])} | {
    name: name for name in ("yesterday", "today", "tomorrow")
}
# These name a date only with a capital, and not at the start of a sentence.
_ALSO_WORDS = ("may", "march", "marchs", "august", "mar", "sat", "sun", "wed")
_UNITS = """second sec s, minute min, hour hr h, day, week wk, month, year yr, am a.m., pm p.m., microgram mcg,
    milligram mg, gram g, kilogram kg kilo, millilitre milliliter ml, litre liter l, millimetre millimeter mm,
    centimetre centimeter cm, metre meter m, kilometre kilometer km, mile, mb, gb, tb"""
_UNIT_OF = {form: unit.split()[0] for unit in _UNITS.split(",") for name in unit.split() for form in (name, f"{name}s")}
_PART = re.compile(r"[ap]\.m\.|\d+(?:[.,:/]\d+)*|[^\W\d]+")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")


def quantities(words: Sequence[Word]) -> set[float | str]:
    found: list[float | str] = []
    in_number = False
    for part, is_named in _parts(words):
        last = found[-1] if in_number else None
        if part in _SCALES:
            found += [_SCALES[part]] if isinstance(last, str | None) else [_SCALES[part] * float(found.pop())]
        elif in_number and part in _UNIT_OF:
            found.append(_UNIT_OF[part])
        elif part in _VALUES:
            continues = isinstance(last, int | float) and last >= 20 and last % 10 == 0 and _VALUES[part] < last
            found.append(_VALUES[part] + (float(found.pop()) if continues else 0))
        elif part[0].isdecimal():
            plain = part.removesuffix(":00")
            found.append(float(plain.replace(",", "")) if _GROUPED.fullmatch(plain) else plain)
        elif part in _DATE_OF and (is_named or part not in _ALSO_WORDS):
            found.append(_DATE_OF[part])
        is_unit = in_number and part in _UNIT_OF
        in_number = not is_unit and (part in _SCALES or part in _VALUES or part[0].isdecimal())
    return set(found)


def differ(left: set[float | str], right: set[float | str]) -> bool:
    """A statement that only adds a quantity to the other's does not differ from it."""
    return not (left <= right or right <= left)


def _parts(words: Sequence[Word]) -> Iterator[tuple[str, bool]]:
    for at, word in enumerate(words):
        yield from ((part, at > 0 and word.text.istitle()) for part in _PART.findall(model_form(word.text)))
