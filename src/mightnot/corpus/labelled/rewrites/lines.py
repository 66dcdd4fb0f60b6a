"""A judged rewrite, and the line that stores it without its sentence. docs/judging.md explains the notation."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from mightnot.corpus.labelled.markup import digest
from mightnot.editing.differences import differences, spaced_words
from mightnot.errors import InputError
from mightnot.text.words import split_words

DIRECTIONS = ("NEGATE", "AFFIRM", "HEDGE", "CERTAIN")
GOOD, CORRECTED = "good", "corrected"
REASONS = ("no_statement", "fixed", "clash", "commitment", "quoted", "other")
VERDICTS = (GOOD, CORRECTED, *REASONS)
LONGEST_QUOTATION = 4

Replacement = tuple[int, int, str]


@dataclass(frozen=True)
class JudgedRewrite:
    """`output` is None where the model refused, and `target` where it should.

    `at` is the offset of the word that the rewrite was aimed at, and `mends` is as for a `Move`.
    """

    source: str
    text: str
    direction: str
    output: str | None
    verdict: str
    target: str | None
    at: int | None = None
    mends: bool = False

    def __post_init__(self) -> None:
        if self.direction not in DIRECTIONS:
            raise InputError(f"{self.direction!r} is no direction; use one of {', '.join(DIRECTIONS)}")
        if self.verdict not in VERDICTS:
            raise InputError(f"{self.verdict!r} is no verdict; use one of {', '.join(VERDICTS)}")
        if self.at is not None and not (isinstance(self.at, int) and 0 <= self.at < len(self.text.rstrip())):
            raise InputError(f"the aim {self.at!r} is not in the sentence; give the offset of a word")
        implied = REASONS if self.target is None else (GOOD if self.target == self.output else CORRECTED,)
        if self.verdict not in implied or self.target == self.text:
            raise InputError(
                f"the target does not suit the verdict {self.verdict!r}; "
                "give the output if it is good, another rewrite if it is corrected, and otherwise none"
            )


def stored_line(rewrite: JudgedRewrite) -> str | None:
    """The line for its source's file, or None if that would quote a long stretch of the sentence."""
    output = _replacements(rewrite.text, rewrite.output)
    correction = _replacements(rewrite.text, rewrite.target if rewrite.verdict == CORRECTED else None)
    if any(_quotes(words, rewrite.text) for _, _, words in (output or []) + (correction or [])):
        return None
    fields: list[object] = [digest(rewrite.text), rewrite.direction, output, rewrite.verdict, correction]
    fields += [] if rewrite.at is None else [rewrite.at, rewrite.mends]
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def rewrite_of(line: str, source: str, texts: Mapping[str, str]) -> JudgedRewrite:
    """The record that `stored_line` stored. `texts` holds the source's sentences by digest."""
    try:
        key, direction, replacements, verdict, correction, *aim = json.loads(line)
        if key not in texts:
            raise InputError(f"it judges a sentence that {source} lacks; remove the line")
        output, corrected = _replaced(texts[key], replacements), _replaced(texts[key], correction)
    except InputError:
        raise
    except (ValueError, TypeError):
        raise InputError("it is not a stored rewrite; make it with stored_line") from None
    target = output if verdict == GOOD else corrected
    return JudgedRewrite(source, texts[key], direction, output, verdict, target, *aim[:2])


def composed_rewrite(line: str, source: str) -> JudgedRewrite:
    """A direction, a sentence, and its rewrite or the reason to refuse, split by tabs."""
    cells = line.split("\t")
    if len(cells) != 3 or not all(map(str.strip, cells)):
        raise InputError("it does not hold a direction, a sentence and an answer; put a tab between them")
    direction, text, answer = cells
    verdict, target = (answer, None) if answer in REASONS else (CORRECTED, answer)
    return JudgedRewrite(source, text, direction, None, verdict, target)


def _replacements(text: str, edited: str | None) -> list[Replacement] | None:
    if edited is None:
        return None
    old, new = (spaced_words(one, split_words(one)) for one in (text, edited))
    offsets = [0, *accumulate(map(len, old))]
    return [
        (offsets[gone.start], offsets[gone.stop], "".join(new[written.start : written.stop]))
        for gone, written in differences(old, new)
    ]


def _replaced(text: str, replacements: list[Replacement] | None) -> str | None:
    if replacements is None:
        return None
    for start, end, words in reversed(replacements):
        text = text[:start] + words + text[end:]
    return text


def _quotes(replacement: str, text: str) -> bool:
    return not _long_stretches(replacement).isdisjoint(_long_stretches(text))


def _long_stretches(text: str) -> set[tuple[str, ...]]:
    words = [word.text.lower() for word in split_words(text) if word.text[0].isalnum()]
    return {tuple(words[start : start + LONGEST_QUOTATION + 1]) for start in range(len(words) - LONGEST_QUOTATION)}
