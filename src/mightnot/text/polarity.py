"""Words that suit only an affirmative or only a negative sentence, and so change with a verb's polarity."""

from mightnot.text.draft import Draft
from mightnot.text.inflection import is_adjective, is_singular_noun
from mightnot.text.lexicon import SWAPS, word_set

_ASSERTIVE = word_set("some something someone somebody")
_POLARITY_ITEMS = _ASSERTIVE | word_set("any anything anyone anybody anywhere much or pretty too even ever yet that")
_OBJECTS = word_set("me you him her us them")
_CLAUSE_BREAKS = word_set("and but so because that which who when if ;")
_MINIMISERS = ("one bit", "in the least", "in the slightest")
_DOWNTONERS = word_set("somewhat rather fairly relatively kinda sorta")
_DOWNTONING_PAIRS = frozenset({"kind of", "sort of", "a little", "a bit", "a tad"})
# Before these, the "too" of "not too" means "very".
_UNDERSTATED = word_set("bad shabby sure happy impressed keen fond thrilled good great well pleased crazy badly")


def is_follower(tag: str, form: str) -> bool:
    """Whether the tag only makes its word suit an edit that stands elsewhere."""
    return tag.startswith("FORM:") or (form in _POLARITY_ITEMS and tag.startswith(("SWAP", "DELETE", "REPLACE")))


def some_to_any(draft: Draft, index: int) -> None:
    index += draft.form(index) in _OBJECTS
    if draft.form(index) in _ASSERTIVE and draft.form(index + 1) not in ("of", "time", "like"):
        draft.replace(index, SWAPS[draft.form(index)])


def too_to_either(draft: Draft, verb: int) -> None:
    for index in range(verb + 1, len(draft.forms)):
        if draft.form(index) in _CLAUSE_BREAKS:
            return
        if end := _closing_phrase(draft, index, ("too", "as well")):
            draft.replace(index, "either")
            draft.delete(*range(index + 1, end))


def _closing_phrase(draft: Draft, index: int, phrases: tuple[str, ...]) -> int | None:
    """The end of whichever phrase starts at `index` and closes the sentence."""
    for words in map(str.split, phrases):
        end = index + len(words)
        if draft.forms[index:end] == words and draft.form(end) in ("", ".", "!"):
            return end
    return None


def drop_downtoner(draft: Draft, index: int) -> None:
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
    if is_quality and not modifies_noun:
        draft.delete(*range(index, end))


def already_to_yet(draft: Draft, index: int) -> None:
    if draft.form(index) == "already":
        draft.replace(index, "yet")


def drop_understatement(draft: Draft, after_not: int) -> None:
    """Affirmed, "not too bad" is "bad", and "didn't say a word" is "said something"."""
    if draft.form(after_not) == "too" and draft.form(after_not + 1) in _UNDERSTATED:
        draft.delete(after_not)
    if draft.form(after_not) == "exactly":
        draft.delete(after_not)
    if draft.forms[after_not : after_not + 3] == ["the", "least", "bit"]:
        draft.delete(*range(after_not, after_not + 3))
    for index in range(after_not, len(draft.forms)):
        if draft.form(index) in _CLAUSE_BREAKS:
            break
        if end := _closing_phrase(draft, index, _MINIMISERS):
            draft.delete(*range(index, end))
        if index > after_not and (draft.form(index), draft.form(index + 1)) == ("too", "well"):
            draft.replace(index, "very")
    article, noun, following = (draft.form(after_not + offset) for offset in (1, 2, 3))
    if article == "a" and noun in ("thing", "word") and not following[:1].isalnum():
        draft.delete(after_not + 1)
        draft.replace(after_not + 2, "something")
