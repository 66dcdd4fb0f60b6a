"""Yes/no questions. One claims nothing, so a "no" answers it as well as a "yes"."""

from collections.abc import Sequence

from mightnot.text.lexicon import AUXILIARIES, NOT, word_set
from mightnot.text.words import Word, model_form

_ASKING = word_set("what which who whom whose where when why how")


def is_yes_or_no(words: Sequence[Word]) -> bool:
    forms = [model_form(word.text) for word in words]
    return forms[-1] == "?" and (forms[0] in AUXILIARIES or _ASKING.isdisjoint(forms))


def may_be_yes_or_no(words: Sequence[Word]) -> bool:
    """For a search query, where people leave the question mark out. It takes "can opener" for a question too."""
    forms = [model_form(word.text) for word in words]
    is_inverted = forms[0] in AUXILIARIES and NOT.isdisjoint(forms[1:2]) and forms[-1] != "."
    return is_inverted or "whether" in forms or is_yes_or_no(words)
