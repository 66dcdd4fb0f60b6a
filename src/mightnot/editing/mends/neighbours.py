"""Whether a tag agrees with the words around it."""

from collections.abc import Sequence

from mightnot.editing.inflection import is_verb
from mightnot.editing.mends.nouns import opens_with_article, subject_takes_s
from mightnot.text import lexicon
from mightnot.text.lexicon import SUBJECTS, is_adverb, word_set

_BEFORE_PARTICIPLE = word_set("not n't all both since long so far earlier further later")
_INTRANSITIVE_PASTS = word_set("arrived came went lasted died happened fell")
_NOT_ALTERNATIVES = SUBJECTS | word_set("so two less more else not otherwise maybe")


def suits_its_neighbours(tag: str, forms: Sequence[str], index: int) -> bool:
    """Whether a tag that fits its word also agrees with the words around it, where spelling can tell."""
    operation, _, argument = tag.partition(":")
    following = list(forms[index + 1 :])
    if forms[index] == "neither":
        return ("nor" in following) == (tag != "REPLACE:each") or operation == "BEFORE"
    if tag in ("NOT", "AFTER:probably") and forms[index] in ("has", "have", "had"):
        return "?" in following or _opens_perfect(following)
    if tag == "DELETE" and forms[index] in ("likely", "possible", "probable"):
        return following[:1] != ["that"] and following[:1] != ["to"]
    if tag == "BEFORE:not" and forms[index] in _INTRANSITIVE_PASTS:
        return False
    if forms[index] == "no" and following[:1] in (["one"], ["where"], ["longer"]):
        return tag == "SWAP" or operation == "BEFORE" or (tag, following[0]) == ("DELETE", "longer")
    if tag == "SWAP" and forms[index] == "or":
        return _is_negated_choice(forms, index)
    if tag == "SWAP" and forms[index] == "pretty":
        return following[:1] != ["much"]
    if tag == "DO_NOT:do" and index == 1:
        return forms[0] not in ("he", "she", "it", "this")
    if tag == "SWAP" and forms[index] == "suggested":
        return following[:1] == ["that"] and not {"i", "we", "you"} & set(following[1:2])  # else it is advice
    if operation == "DROP_VERB" and forms[index] in ("seem", "appear"):
        return not {"make", "makes", "made", "making"} & set(forms[max(index - 5, 0) : index])
    if operation == "DROP_MODAL" and index == 0:
        return following[:1] != ["be"]
    if tag == "REPLACE:while":
        return any(form.endswith("ing") for form in following[:2])
    if tag == "REPLACE:a" or (operation == "BEFORE" and argument.endswith(" a")):
        return opens_with_article(forms[index + (operation == "REPLACE") :]) is not False
    if tag in ("DELETE", "SWAP") and forms[index] in ("no", "any"):
        return not opens_with_article(following)
    if operation == "DROP_MODAL" and argument in ("s", "present"):
        return subject_takes_s(forms[:index]) in (None, argument == "s")
    if operation == "DROP_MODAL" and "been" in following[:3] and "i" not in forms[:index]:
        return subject_takes_s(forms[:index]) in (None, argument == "past")
    return True


def _is_negated_choice(forms: Sequence[str], index: int) -> bool:
    """Whether the "or" at `index` means "and not", and so becomes "and" when the negation goes."""
    if _NOT_ALTERNATIVES.intersection(forms[index + 1 : index + 2]) or forms[index - 1].isdigit():
        return False
    for form in reversed(forms[:index]):
        if form in lexicon.LIST_NEGATORS:
            return True
        if form in lexicon.POSSIBLE_LIST_ENDS:
            return False
    return False


def _opens_perfect(forms: Sequence[str]) -> bool:
    """Whether the words after "have" make it an auxiliary."""
    verb = next((form for form in forms if not is_adverb(form) and form not in _BEFORE_PARTICIPLE), "")
    is_past = is_verb(verb, "participle") or is_verb(verb, "past") or verb.endswith("ed")
    return is_past or verb in ("better", ",") or not verb[:1].isalnum()
