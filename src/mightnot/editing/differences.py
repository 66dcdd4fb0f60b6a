"""Where two texts differ, word by word."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from mightnot.text.lexicon import AUXILIARIES, STEMS, SUBJECTS, word_set
from mightnot.text.words import Word, model_form, split_words

_IN_FULL = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "are", "'m": "am", "'d": "would", "'s": "is"}
# After other words, "'s" may be a possessive.
_HOSTS_OF_IS = SUBJECTS | word_set("that there here what who")


class Difference(NamedTuple):
    """The places of the old words, and of the new ones that stand for them. Either may be empty."""

    old: range
    new: range


class Wording:
    """A text's words with its contractions spelled out, so that "can't" and "cannot" compare equal."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = split_words(text)
        self.spaced = spaced_words(text, self.words)
        spelled = ["", *(model_form(word.text) for word in self.words), ""]
        self.forms = [_in_full(*spelled[index : index + 3]) for index in range(len(self.words))]
        for index, (word, form) in enumerate(zip(self.words, self.forms, strict=True)):
            if form != spelled[index + 1] or (form == "not" and spelled[index] == "can"):
                self.spaced[index] = _respelled(self.spaced[index], word.text, form)

    def reads_as(self, other: "Wording") -> bool:
        """Case, spacing and punctuation all count."""
        return self.spaced == other.spaced


class Alignment:
    """Which words an edit kept. `origins` holds, for each new word, its place among the old ones, or None."""

    def __init__(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        self.source_length = len(old)
        self.changes = differences(*([model_form(word.text) for word in words] for words in (old, new)))
        self.removed = [index for change in self.changes for index in change.old]
        self.added = [index for change in self.changes for index in change.new]
        kept = iter(sorted(set(range(len(old))).difference(self.removed)))
        self.origins = [None if index in self.added else next(kept) for index in range(len(new))]

    def follow(self, index: int) -> int:
        """An old word's new place: its own, that of the last word written for it, or that of the next one left."""
        for old, new in self.changes:
            if index in old:
                return new[-1] if new else min(new.start, len(self.origins) - 1)
        return self.origins.index(index)


def spaced_words(text: str, words: Sequence[Word]) -> list[str]:
    """Each word with the space before it, and the last with the space after it too, so that they join to the text."""
    edges = [0, *(word.end for word in words[:-1]), len(text)] if words else []
    return [text[start:end] for start, end in pairwise(edges)]


def differences(old: Sequence[str], new: Sequence[str]) -> list[Difference]:
    # The matcher is slow, and edits leave most of both ends alone.
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    return [
        Difference(range(head + old_start, head + old_end), range(head + new_start, head + new_end))
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if kind != "equal"
    ]


def _in_full(before: str, form: str, after: str) -> str:
    if after == "n't":
        return STEMS.get(form, form)
    if (form == "'s" and before not in _HOSTS_OF_IS) or (form == "n't" and before not in AUXILIARIES):
        return form
    return _IN_FULL.get(form, form)


def _respelled(spaced: str, word: str, form: str) -> str:
    if form in ("can", "shall") or word.lower() == "wo":
        return spaced.replace(word, form.upper() if word.isupper() else word[0] + form[1:])
    return " " + spaced.lstrip().replace(word, form.upper() if word.isupper() else form)
