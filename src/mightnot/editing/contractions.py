"""Writing an edit's words without contractions."""

import re

from mightnot.editing.differences import Wording
from mightnot.text.words import model_form, split_words

# A tag may write a clitic for a word that is already there, so "n't" can stand alone.
_NEGATED = re.compile(r"(\w*)n['’]t\b", re.IGNORECASE)
_IRREGULAR = {"ca": "cannot", "wo": "will not", "sha": "shall not", "": "not"}


def spelled_out(words: str) -> str | None:
    """None for a contraction whose full form depends on the words before it, as in "ain't" or a bare "'s"."""
    if "'" not in words and "’" not in words:
        return words
    forms = [model_form(word.text) for word in split_words(words)]
    if "ai" in forms or forms[0] == "'s":
        return None
    words = _NEGATED.sub(lambda found: _IRREGULAR.get(found[1].lower(), f"{found[1]} not"), words)
    return "".join(Wording(words).spaced).strip()
