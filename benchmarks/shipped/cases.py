"""Reading the case files, and judging a model's answers to them."""

import csv
import re
from pathlib import Path

from mightnot import Model
from mightnot.text.lexicon import STEMS
from mightnot.text.words import model_form, split_words

CASES = Path(__file__).parents[2] / "tests" / "cases"
TARGETS = {
    "negated": {"negated": True},
    "affirmed": {"negated": False},
    "uncertain": {"uncertain": True},
    "certain": {"uncertain": False},
}
SPELLED_OUT = STEMS | {"n't": "not", "'s": "is", "'re": "are", "'m": "am", "'ll": "will", "'ve": "have", "'d": "would"}


def same_wording(left: str, right: str) -> bool:
    """Equal but for case, spacing and the spelling of contractions."""

    def plain(text: str) -> str:
        return "".join(SPELLED_OUT.get(form := model_form(word.text), form) for word in split_words(text))

    return plain(left) == plain(right)


def read_cases(name: str) -> list[dict[str, str]]:
    """The rows of tests/cases/NAME.tsv, with their line breaks and tabs restored."""
    with (CASES / f"{name}.tsv").open(encoding="utf-8", newline="") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [{key: cell.replace(r"\n", "\n").replace(r"\t", "\t") for key, cell in row.items()} for row in rows]


def term_of(case: dict[str, str]) -> tuple[str, tuple[int, int]]:
    """The text, and the place of the term that stood in [[ ]]."""
    before, term, after = re.split(r"\[\[|\]\]", case["text"])
    return before + term + after, (len(before), len(before) + len(term))


def analyze_case_passes(model: Model, case: dict[str, str]) -> bool:
    return all(label == (case[field] == "1") for field, label in model.analyze(case["text"]).labels.items())


def rewrite_case_passes(model: Model, case: dict[str, str]) -> bool:
    result, accepted = model.rewrite(case["text"], **TARGETS[case["target"]]), case["accepted"].split("|")
    if result.status != "changed":
        return result.status.upper() in accepted
    return any(same_wording(result.rewrite, wording) for wording in accepted)
