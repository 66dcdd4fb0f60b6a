"""A sentence being edited word by word, and its rendering in the original's spacing, case and apostrophes."""

import itertools
import re
from collections.abc import Sequence

from mightnot.editing.contractions import spelled_out
from mightnot.editing.inflection import is_common_word
from mightnot.editing.splicing import splice
from mightnot.text.lexicon import FUNCTION_WORDS, SENTENCE_ENDS, is_adverb
from mightnot.text.reading import as_read
from mightnot.text.words import Word, model_form

_FORMAL_LENGTH = 20
_VOWEL_SOUND = re.compile(r"(?!uni(?![mn])|us[eua]|uti|eu|one\b|once|ubi|ur[aei])[aeiou]|hour|hon[eo]|heir|8|1[18]\b")


class CannotEdit(Exception):
    """The tags do not fit these words."""


class Draft:
    """Edits are written in lower case with straight apostrophes; `render` restyles them."""

    def __init__(
        self, text: str, words: Sequence[Word], contract: bool | None = None, spells_out: bool = False
    ) -> None:
        """`contract` is a preference. With `spells_out`, no edit writes a contraction."""
        self.input, self.spells_out = text, spells_out
        self.text = as_read(words)
        self.words = words
        self.forms = [model_form(word.text) for word in words]
        self.is_question = "?" in self.forms[-2:]
        is_plain = len(words) <= _FORMAL_LENGTH and sum(len(form) > 9 for form in self.forms) < 2
        informal = is_plain or any(form in ("i", "you") or "'" in form for form in self.forms)
        self.contract = informal if contract is None else contract
        # "No longer" and "nobody" negate with no auxiliary, so conjoined verbs must stay as they are.
        self.keeps_verb_forms = False
        self._replaced: dict[int, str] = {}
        self._before: dict[int, str] = {}
        self._after: dict[int, str] = {}
        self._unspaced: set[int] = set()

    def form(self, index: int) -> str:
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def skip_adverbs(self, index: int, step: int = 1) -> int:
        """The first index from `index` on, going in the direction of `step`, that holds no adverb."""
        while is_adverb(self.form(index)):
            index += step
        return index

    def replace(self, index: int, new: str) -> None:
        if self._replaced.setdefault(index, new) != new:
            raise CannotEdit

    def delete(self, *indices: int) -> None:
        for index in indices:
            self.replace(index, "")

    def insert_before(self, index: int, new: str) -> None:
        self._before[index] = f"{self._before.get(index, '')} {new}".strip()

    def insert_after(self, index: int, new: str, spaced: bool = True) -> None:
        if not spaced and index not in self._after:
            self._unspaced.add(index)
        self._after[index] = f"{self._after.get(index, '')} {new}".strip()

    def render(self) -> str:
        self._drop_stranded_commas()
        pieces = [self._piece(index) for index in range(len(self.words))]
        self._mend_articles(pieces)
        self._move_capitals(pieces)
        if not any(character.isalnum() for piece in pieces for character in piece):
            raise CannotEdit
        return splice(self.input, self.words, pieces, self._after)

    def _is_deleted(self, index: int) -> bool:
        return self._replaced.get(index) == "" and index not in self._before and index not in self._after

    def _opens_sentence(self, index: int) -> bool:
        before = self.form(index - 1)
        if before in SENTENCE_ENDS or before in (":", '"', "(", "'"):
            return True
        return not any(form[0].isalnum() for form in self.forms[:index])

    def _drop_stranded_commas(self) -> None:
        for first in [i for i in self._replaced if self._is_deleted(i) and not self._is_deleted(i - 1)]:
            after = first
            while self._is_deleted(after):
                after += 1
            left, right = self.form(first - 1), self.form(after)
            if right == "," and (left in (",", "but", "and") or self._opens_sentence(first)):
                self.delete(after)
                if left == "," and first > 3:
                    self.delete(first - 1)
            elif left == "," and (not right or right in SENTENCE_ENDS):
                self.delete(first - 1)
            elif (left, right) == ("(", ")"):
                self.delete(first - 1, after)

    def _piece(self, index: int) -> str:
        word = self.words[index].text
        if index in self._replaced:
            word = self._styled(self._replaced[index], index)
        elif index in self._before and self._opens_sentence(index) and self._has_sentence_capital(index):
            word = word[0].lower() + word[1:]
        before, after = (self._styled(side.get(index, ""), index) for side in (self._before, self._after))
        if before.lower().split()[-1:] == ["a"] and _VOWEL_SOUND.match(word.lower()):
            before += "N" if self._is_shouted(index) else "n"
        if index in self._unspaced:
            word, after = word + after, ""
        return " ".join(part for part in (before, word, after) if part)

    def _has_sentence_capital(self, index: int) -> bool:
        """Whether the word owes its capital to its place alone, unlike a name."""
        word, form = self.words[index].text, self.forms[index]
        if word[1:] != word[1:].lower() or form == "i" or self._is_shouted(index) or self._is_title():
            return False
        if form in FUNCTION_WORDS or is_adverb(form):
            return True
        starts_name = index + 1 < len(self.words) and self.words[index + 1].text.istitle()
        return (not starts_name or self.form(index + 1) == "i") and is_common_word(form.split("-")[0])

    def _is_shouted(self, index: int) -> bool:
        near = [
            word.text for word in self.words[max(index - 2, 0) : index + 3] if word.text.lower() != word.text.upper()
        ]
        return self.text.isupper() or (len(near) > 1 and all(word.isupper() for word in near))

    def _is_title(self) -> bool:
        """Whether Every Word Has A Capital."""
        words = [word for word in self.text.split() if word[0].isalpha() and model_form(word) != "n't"]
        return len(words) > 2 and all(word[0].isupper() for word in words)

    def _styled(self, new: str, index: int) -> str:
        if not new:
            return new
        if self.spells_out:
            if (in_full := spelled_out(new)) is None:
                raise CannotEdit
            new = in_full
        if "’" in self.text:
            new = new.replace("'", "’")
        if self._is_shouted(index):
            return new.upper()
        if self._is_title():
            return re.sub(r"(?<!\S)(?!n?['’])[a-z]", lambda letter: letter[0].upper(), new)
        return new if self.text.islower() else re.sub(r"\bi\b", "I", new)

    def _mend_articles(self, pieces: list[str]) -> None:
        kept = [index for index, piece in enumerate(pieces) if piece]
        for left, right in itertools.pairwise(kept):
            head, space, article = pieces[left].rpartition(" ")
            touched = any(pieces[i] != self.words[i].text for i in range(left, right + 1))
            # The "A" of "vitamin A" is a name.
            is_letter = article == "A" and not (
                self._opens_sentence(left) or self._is_shouted(left) or self._is_title()
            )
            if touched and article.lower() in ("a", "an") and not is_letter:
                ending = "n" if _VOWEL_SOUND.match(pieces[right].lower()) else ""
                pieces[left] = head + space + article[0] + (ending.upper() if self._is_shouted(left) else ending)

    def _move_capitals(self, pieces: list[str]) -> None:
        for index, word in enumerate(self.words):
            if pieces[index] == word.text or not word.text[0].isupper() or not self._opens_sentence(index):
                continue
            heir = next((i for i in range(index, len(pieces)) if pieces[i]), None)
            # "iPhone" and "mRNA" keep their spelling.
            if heir is not None and pieces[heir].split()[0].islower():
                pieces[heir] = pieces[heir][0].upper() + pieces[heir][1:]
