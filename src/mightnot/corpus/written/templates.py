"""Fill the templates of this folder's TOML files.

In a template, `<a|b>` is a choice, `{name}` is an entry of a word list, and `[n:…]` and `[u:…]` mark the
cues of negation and uncertainty. An entry that starts "go/goes/went/gone" is a verb phrase, and
`{name.s}`, `{name.past}` and `{name.done}` pick its other forms.
"""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib import resources

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.sieve import text_key
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Cue, Row

SOURCE = "written"
TEMPLATE_FILES = ("clinical.toml", "everyday.toml", "reported.toml")
# A kind with few wordings gives fewer rows than it asks for, rather than repeats.
TRIES_PER_ROW = 6

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)(?:\.(s|past|done))?\}")
_VERB_FORMS = (None, "s", "past", "done")
_CUE = re.compile(r"\[([nu]):([^\]]+)\]", re.IGNORECASE)
_FACTORS = {"n": NEGATION.name, "u": UNCERTAINTY.name}
_ARTICLE = re.compile(r"\b([Aa]) (?=(?:\[\w:)?[aeio])")
_FIRST_LETTER = re.compile(r"^(\[\w:)?(\w)")


def write_rows(seed: int) -> list[Row]:
    rng = random.Random(seed)
    rows: dict[str, Row] = {}
    for name in TEMPLATE_FILES:
        book = tomllib.loads(resources.files(__package__).joinpath(name).read_text("utf-8"))
        for kind, recipe in book["kinds"].items():
            first = len(rows)
            for attempt in range(recipe["rows"] * TRIES_PER_ROW):
                if len(rows) - first == recipe["rows"]:
                    break
                template = recipe["templates"][attempt % len(recipe["templates"])]
                text, cues = read_marks(_styled(fill(template, book["words"], rng), rng))
                row = row_from_cues(f"{SOURCE}-{kind}-{attempt}", text, cues, SOURCE, gold=False)
                rows.setdefault(text_key(text), row)
    return list(rows.values())


def fill(template: str, words: Mapping[str, Sequence[str]], rng: random.Random) -> str:
    def entry(slot: re.Match[str]) -> str:
        chosen = rng.choice(words[slot[1]])
        verb, space, rest = chosen.partition(" ")
        forms = verb.split("/")
        return forms[_VERB_FORMS.index(slot[2])] + space + rest if len(forms) == len(_VERB_FORMS) else chosen

    text, before = template, None
    while text != before:
        before = text
        text = _SLOT.sub(entry, _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text))
    return _ARTICLE.sub(r"\1n ", text)


def read_marks(marked: str) -> tuple[str, list[Cue]]:
    """The text without its cue marks, and the cues."""
    text, cues, position = "", [], 0
    for mark in _CUE.finditer(marked):
        text += marked[position : mark.start()]
        cues.append(Cue(_FACTORS[mark[1].lower()], len(text), len(text) + len(mark[2]), mark[2]))
        text += mark[2]
        position = mark.end()
    return text + marked[position:], cues


def _styled(marked: str, rng: random.Random) -> str:
    """Most rows are tidy; the rest are typed as people type."""
    style = rng.random()
    if style < 0.05:
        return marked.upper()
    if style < 0.15:
        return marked.lower().replace("n't", "nt").rstrip(".")
    if style < 0.22:
        marked = marked.replace("'", "’")
    elif style < 0.3:
        marked = marked.rstrip(".")
    return _FIRST_LETTER.sub(lambda start: (start[1] or "") + start[2].upper(), marked)
