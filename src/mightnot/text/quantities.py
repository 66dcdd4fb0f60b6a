"""The numbers, dates and units that a statement names, each in one spelling."""

import re
from collections.abc import Callable, Iterator, Sequence

from mightnot.text.words import Word, model_form

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES: dict[str, float] = {
    **{name: value for value, name in enumerate(_SMALL.split())},
    **{name: value for value, name in enumerate(_ORDINALS.split(), 1)},
    **{name: 10 * value for value, name in enumerate(_TENS.split(), 2)},
    **{"half": 0.5, "twice": 2, "noon": 12, "thirtieth": 30},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_DATES = """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
_DATE_OF = {
    **{form: name for name in _DATES.split() for form in (name, f"{name}s", name[:3])},
    **{name: name for name in ("yesterday", "today", "tomorrow")},
    **{"sept": "september", "tues": "tuesday", "thurs": "thursday"},
}
# These name a date only with a capital, and at the start of a sentence only before a number.
_ALSO_WORDS = ("may", "march", "marchs", "august", "mar", "sat", "sun", "wed")
_UNITS = """second sec s, minute min, hour hr h, day, week wk, month, year yr, am a.m., pm p.m., microgram mcg,
    milligram mg, gram g, kilogram kg kilo, millilitre milliliter ml, litre liter l, millimetre millimeter mm,
    centimetre centimeter cm, metre meter m, kilometre kilometer km, mile, mb, gb, tb"""
_UNIT_OF = {form: unit.split()[0] for unit in _UNITS.split(",") for name in unit.split() for form in (name, f"{name}s")}
# Other spellings, each with the one that is read.
_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b", lambda date: f"{date[1]} {_DATES.split()[int(date[2]) - 1]} {date[3]}"),
    (r"\b(1[3-9]|2[0-3])(:\d\d)\b(?!:)", lambda time: f"{int(time[1]) - 12}{time[2]} pm"),
    (r"\b(\d\d?)\.(\d\d) ?(?=[ap]\.?m\b)", r"\1:\2 "),
    (r"\b0(?=\d:\d)|(?<=\d):00\b", ""),
    (r"(?<!\S)\.(?=\d)", "0."),
    (r"(?<![\d/])1/2(?![\d/])|½", " half "),
    (r"(?<=\d{3}0)(?: ')?s\b", ""),
    (r"(?<=\d)k\b", " thousand"),
    (r"\bhalf an? |\band a half\b", " half "),
    (r"\b(hundred|thousand|million) and\b", r"\1"),
    (r"\b(?:no|this|that|which)[ -]one\b(?!-)", ""),
]
_PART = re.compile(r"[ap]\.m\.|(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*|[^\W\d]+")
_GROUPED = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?")


def quantities(words: Sequence[Word]) -> set[float | str]:
    found: set[float | str] = set()
    numbers: list[list[float]] = []
    # A value below `room` adds to the last number, as "one" does to "twenty". Outside a number there is none.
    room = 0.0
    for part in _parts(words):
        value = float(part.replace(",", "")) if _GROUPED.fullmatch(part) else _VALUES.get(part)
        if room and part in _UNIT_OF:
            found.add(_UNIT_OF[part])
            room = 0
        elif part in _SCALES:
            terms, room = numbers.pop() if room else [], _SCALES[part]
            # In "two thousand five hundred", only the five counts hundreds.
            larger = [term for term in terms[:-1] if term > room]
            numbers.append([*larger, room * (sum(terms[len(larger) :]) or 1)])
        elif value is not None:
            if part in _VALUES and value < room:
                numbers[-1].append(value)
            else:
                numbers.append([value])
            room = 10 if part in _TENS.split() else 1 if value >= 1 else 0.5
        elif part[-1].isdecimal():
            found.add(part)
            numbers.append([])
            room = 0.5
        else:
            found.update([_DATE_OF[part]] if part in _DATE_OF else [])
            room = 0
    # In floats, 1.1 million is not quite 1,100,000.
    return found | {float(f"{sum(terms):.15g}") for terms in numbers if terms}


def differ(left: set[float | str], right: set[float | str]) -> bool:
    """A statement that only adds a quantity to the other's does not differ from it."""
    return not (left <= right or right <= left)


def _parts(words: Sequence[Word]) -> list[str]:
    text = "".join(_forms(words)).replace("−", "-")
    for spelling, usual in _RESPELLINGS:
        text = re.sub(spelling, usual, text)
    return _PART.findall(text)


def _forms(words: Sequence[Word]) -> Iterator[str]:
    for at, word in enumerate(words):
        form, after = model_form(word.text), words[at + 1] if at + 1 < len(words) else None
        is_named = word.text.istitle() and (at > 0 or (after and after.text[0].isdecimal()))
        yield "," if form in _ALSO_WORDS and not is_named else form
        is_apart = at == 0 or words[at - 1].end < word.start
        # A sign or a point belongs to the digits that it touches.
        yield "" if after and after.start == word.end and form in ("-", "−", ".") and is_apart else " "
