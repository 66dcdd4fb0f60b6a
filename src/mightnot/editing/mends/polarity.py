"""Words that suit only an affirmative or only a negative sentence, and so change with a verb's polarity."""

from mightnot.editing.draft import Draft
from mightnot.editing.inflection import is_adjective, is_plural_noun, is_singular_noun
from mightnot.text.lexicon import CLAUSE_BREAKS, FUNCTION_WORDS, NEGATORS, SUBJECTS, SWAPS, is_adverb, word_set

_ASSERTIVE = word_set("some something someone somebody")
_POLARITY_ITEMS = _ASSERTIVE | word_set("any anything anyone anybody anywhere much or pretty too even ever yet that")
_OBJECTS = word_set("me you him her us them")
_MINIMISERS = ("one bit", "in the least", "in the slightest")
# After other verbs, as in "didn't notice a drop", the drop is a real one.
_VERBS_OF_LIQUID = word_set("spill leak drip drink print pour rain spilled leaked dripped drunk printed rained")
_DOWNTONERS = word_set("somewhat rather fairly relatively kinda sorta")
_DOWNTONING_PAIRS = frozenset({"kind of", "sort of", "a little", "a bit", "a tad"})
# Before these, the "too" of "not too" means "very".
_UNDERSTATED = word_set("bad shabby sure happy impressed keen fond thrilled good great well pleased crazy badly")
_DENIED_PRONOUNS = dict.fromkeys(word_set("anyone anybody someone somebody"), "nobody") | {"anything": "nothing"}
_AMOUNTS = {"quite a bit": "much", "quite a lot": "much", "quite a few": "many"}


def is_follower(tag: str, form: str) -> bool:
    """Whether the tag only makes its word suit an edit that stands elsewhere."""
    return tag.startswith("FORM:") or (form in _POLARITY_ITEMS and tag.startswith(("SWAP", "DELETE", "REPLACE")))


def some_to_any(draft: Draft, index: int) -> None:
    index += draft.form(index) in _OBJECTS
    if draft.form(index) in _ASSERTIVE and draft.form(index + 1) not in ("of", "time", "like"):
        draft.replace(index, SWAPS[draft.form(index)])


def _too_to_either(draft: Draft, verb: int) -> None:
    for index in range(verb + 1, len(draft.forms)):
        if draft.form(index) in CLAUSE_BREAKS:
            return
        if end := _closing_phrase(draft, index, ("too", "as well", "also")):
            draft.replace(index, "either")
            draft.delete(*range(index + 1, end))
        elif draft.form(index) == "also" and index > verb + 1 and "," not in draft.forms[verb:index]:
            draft.delete(index)


def suit_to_negation(draft: Draft, verb: int) -> None:
    """Change the words around a newly negated verb that only an affirmative sentence allows."""
    _too_to_either(draft, verb)
    _yes_to_no(draft, verb)
    for start in (verb - 2, verb + 1):
        if (draft.form(start), draft.form(start + 1)) == ("pretty", "much"):
            draft.delete(start, start + 1)
    for index in range(verb + 1, len(draft.forms)):
        if draft.form(index) in CLAUSE_BREAKS or draft.form(index) == ",":
            return
        if amount := _AMOUNTS.get(" ".join(draft.forms[index : index + 3])):
            drops_of = draft.form(index + 3) == "of" and draft.form(index + 4) not in FUNCTION_WORDS | _OBJECTS
            draft.replace(index, "many" if drops_of and is_plural_noun(draft.form(index + 4)) else amount)
            draft.delete(*range(index + 1, index + 3 + drops_of))
            return


def _yes_to_no(draft: Draft, verb: int) -> None:
    opens_with_yes = draft.form(0) in ("yes", "yeah", "yep") and draft.form(1) in (",", *SUBJECTS)
    if opens_with_yes and not draft.is_question and CLAUSE_BREAKS.isdisjoint(draft.forms[:verb]):
        draft.replace(0, "no")


def negate_without_not(draft: Draft, verb: int, still: int) -> bool:
    """Deny the word that "not" would not reach: "still hums" → "no longer hums", "Any key fits" → "No key fits"."""
    first, rest = draft.form(0), draft.forms[1:verb]
    is_partitive = rest[:1] == ["of"]
    nouns = rest[2:] if is_partitive else rest
    is_phrase = len(nouns) < 3 and all(
        noun.isalpha() and noun not in FUNCTION_WORDS | SUBJECTS and not is_adverb(noun) for noun in nouns
    )
    if draft.is_question:
        return False
    if draft.form(still) == "still" and draft.form(still + 1).isalnum() and draft.form(still + 1) not in ("and", "as"):
        draft.replace(still, "no longer")
    elif first in _DENIED_PRONOUNS and verb == 1:
        draft.replace(0, _DENIED_PRONOUNS[first])
    elif first in ("any", "some", "several") and verb > 0 and is_phrase and (rest or first != "any"):
        draft.replace(0, "none" if is_partitive or not rest else "no")
    else:
        return False
    some_to_any(draft, max(verb, still) + 1)
    _too_to_either(draft, verb)
    _yes_to_no(draft, verb)
    draft.keeps_verb_forms = True
    return True


def _closing_phrase(draft: Draft, index: int, phrases: tuple[str, ...]) -> int | None:
    """The end of whichever phrase starts at `index` and closes the sentence."""
    for words in map(str.split, phrases):
        end = index + len(words)
        if draft.forms[index:end] == words and draft.form(end) in ("", ".", "!"):
            return end
    return None


def drop_downtoner(draft: Draft, index: int, is_linked: bool = True) -> None:
    """Nobody says "isn't a bit slow" to deny "is a bit slow"."""
    pair = f"{draft.form(index)} {draft.form(index + 1)}"
    if pair == "by far":
        draft.delete(index, index + 1)
        return
    end = index + 2 if pair in _DOWNTONING_PAIRS else index + (draft.form(index) in _DOWNTONERS)
    end += (pair, draft.form(end)) == ("a little", "bit")
    quality, following = draft.form(end), draft.form(end + 1)
    is_quality = quality == "too" or quality.endswith(("ed", "ing")) or is_adjective(quality)
    # In "a little red car", the words are the noun's.
    modifies_noun = pair == "a little" and quality != "too" and is_singular_noun(following, only=True)
    # After a verb that takes an object, only a quality that ends its phrase is safe: "sits a little low".
    ends_phrase = not following[:1].isalnum() or following in FUNCTION_WORDS or quality == "too"
    if is_quality and not modifies_noun and (is_linked or (ends_phrase and not is_singular_noun(quality, only=True))):
        draft.delete(*range(index, end))


def already_to_yet(draft: Draft, index: int) -> None:
    if draft.form(index) == "already":
        draft.replace(index, "yet")


def drop_understatement(draft: Draft, after_not: int) -> None:
    """Affirmed, "not too bad" is "bad", and "didn't say a word" is "said something"."""
    if draft.form(after_not) in ("too", "so") and draft.form(after_not + 1) in _UNDERSTATED:
        draft.delete(after_not)
    if draft.form(after_not) == "exactly":
        draft.delete(after_not)
    if draft.forms[after_not : after_not + 3] == ["the", "least", "bit"]:
        draft.delete(*range(after_not, after_not + 3))
    for index in range(after_not, len(draft.forms)):
        if draft.form(index) in CLAUSE_BREAKS:
            break
        if end := _closing_phrase(draft, index, _MINIMISERS):
            draft.delete(*range(index, end))
        if draft.form(index - 1) in _VERBS_OF_LIQUID and (end := _closing_phrase(draft, index, ("a drop",))):
            draft.delete(*range(index, end))
        if (draft.form(index), draft.form(index + 1)) == ("all", "that") and _is_degree(draft, index, after_not):
            draft.delete(index, index + 1)
        if index > after_not and (draft.form(index), draft.form(index + 1)) == ("too", "well"):
            draft.replace(index, "very")
    article, noun, following = (draft.form(after_not + offset) for offset in (1, 2, 3))
    if article == "a" and noun in ("thing", "word") and not following[:1].isalnum():
        draft.delete(after_not + 1)
        draft.replace(after_not + 2, "something")


def _is_degree(draft: Draft, index: int, after_not: int) -> bool:
    """Whether the "all that" at `index` means "very", as it doesn't in "all that hard work"."""
    quality, following = draft.form(index + 2), draft.form(index + 3)
    is_quality = is_adjective(quality) or quality in ("well", "often", "fun") or quality.endswith(("ed", "ing"))
    ends_phrase = not following[:1].isalnum() or following in FUNCTION_WORDS
    return is_quality and quality != "much" and (ends_phrase or draft.skip_adverbs(after_not) == index)


def drop_so_far(draft: Draft, negator: int) -> None:
    """ "So far it hasn't torn" waits for an event; once it has torn, the wait is over."""
    if draft.form(negator - 1) not in ("has", "have", "'ve"):
        return
    for index in range(max(negator - 6, 0), len(draft.forms)):
        between = set(draft.forms[min(index, negator) : max(index, negator)]) - {"so"}
        is_phrase = (draft.form(index), draft.form(index + 1)) == ("so", "far")
        if is_phrase and draft.form(index + 2) not in ("as", "so", "from") and CLAUSE_BREAKS.isdisjoint(between):
            draft.delete(index, index + 1)


def widen_witness(draft: Draft, negator: int) -> None:
    """ "No rust that I can see" → "Some rust as far as I can see"."""
    for index in range(negator + 2, len(draft.forms) - 3):
        that, subject, modal, verb = draft.forms[index : index + 4]
        is_witness = that == "that" and subject in ("i", "we") and modal in ("can", "could")
        if is_witness and verb in ("tell", "see") and not draft.form(index + 4)[:1].isalnum():
            draft.replace(index, "as far as")


def drop_contrast(draft: Draft, negator: int) -> None:
    """The "but" of "cheap but it doesn't work" rests on the negation."""
    for index in range(negator - 1, max(negator - 6, 1), -1):
        if draft.form(index) == "but":
            is_warning = draft.form(index + 1) == "do"  # "It works, but don't expect much"
            if not is_warning and (NEGATORS | {"sorry", "without", "but", "."}).isdisjoint(draft.forms[:index]):
                draft.replace(index, "and")
            return
        if draft.form(index) in CLAUSE_BREAKS or draft.form(index) in ("still", "least", ","):
            return
