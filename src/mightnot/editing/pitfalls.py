"""Edits that are well formed word by word, and still bad English."""

import re
from collections.abc import Sequence

from mightnot.editing.inflection import is_verb
from mightnot.editing.nouns import opens_with_article, subject_takes_s
from mightnot.text import lexicon
from mightnot.text.lexicon import SUBJECTS, any_of, is_adverb, word_set
from mightnot.text.reading import read_words
from mightnot.text.shorthand import Shorthand
from mightnot.text.words import Word, model_form

_AUXILIARY = "(?:do|does|did|is|are|was|were|has|have|had|can|will)"
_NEGATOR = rf"(?:\b{any_of(lexicon.POLARITY_LICENSERS)}\b|\?)"
_BEFORE_PARTICIPLE = word_set("not n't all both since long so far earlier further later")
_INTRANSITIVE_PASTS = word_set("arrived came went lasted died happened fell")
_MOMENTARY = "(?:arrived?|came|comes?|start(?:s|ed)?|realized?|noticed?|f(?:ou|i)nd out|beg[ai]n|discover(?:ed)?)"
_TAG_QUESTION = re.compile(rf", {_AUXILIARY}(?: not)? (?:i|you|he|she|it|we|they|there) \?")

# The negator of a fixed phrase denies nothing that could be affirmed.
_IDIOMS = re.compile(rf"\b(?:{any_of(lexicon.IDIOMS)}|{lexicon.IDIOMS_IN_CONTEXT})\b")
_CLASHES = [
    re.compile(pattern)
    for pattern in (
        # A cue in an opening subordinate clause leaves the statement as it was.
        r"^(?:but |and |so )?(?:when|while|once|although|whenever) (?:\w+ ){1,3}(?:not|probably|might)\b",
        # Words that only an affirmative sentence allows.
        rf"\b(?:they|we|you|these) (?:all|both|each) {_AUXILIARY} not\b",
        rf"\bnot\b.* and so {_AUXILIARY}\b",
        r"\bnot (?:by far|relatively|somewhat|rather|fairly|kind of|kinda|sort of|a tad|almost)\b",
        r"\bnot\b.* at best\b|^not most\b|^the (?:more|less|\w+er) .+ , the .*\b(?:not|probably)\b",
        r"^do not let me (?:\w+ )?(?:start|begin|say|tell|explain)\b",
        rf"\bfinally {_AUXILIARY} not\b",
        r"^(?:\W |and |but |so )?here (?:is|are|'s|does|do) not\b",
        r"^all (?:i|you|we|it|they) \w+ not\b|\bnot very much (?:all|every|the)\b",
        # Words that only a negative sentence allows.
        rf"^(?!.*{_NEGATOR}).*\b(?:at all|anymore|whatsoever|in the (?:least|slightest)|one bit|that much)(?: \W|$)",
        rf"^(?!.*{_NEGATOR}).*\bthe least bit\b",
        r"\b(?:just|simply) (?:can|could) (?!not)",
        rf"^(?!.*{_NEGATOR}).*\b{_MOMENTARY} (?:\w+ ){{0,2}}(?:until|till)\b",
        r"\bbut more (?:\W|$)",
        r"^(?:an idea|a way|a need|a one)\b|\ba (?:more (?:\W|$)|(?:to|of|in|on|for|and)\b)",
        r"^both .+ and (?:\w+ ){1,3}(?:is|was|has|does|works)\b",
        # What did not happen, or is only wished for, cannot be made certain.
        r"(?:\bwill|'ll) (?:\w+ )?have (?:\w+(?:ed|en|ght)|had|made|done|gone)\b",
        r"\b(?:wish|wished)\b.* will\b|^one will\b|\bwill (?:rather|like to|as well)\b",
        # A hedge beside a word of certainty, or on a wish.
        r"\b(?:without a doubt|no doubt|of course|for sure|obviously)\b.* (?:probably|i think)\b",
        r"\bprobably\b.*\b(?:for sure|without a doubt)\b",
        r"\b(?:probably|i think i|might) (?:wish|hope|guess|swear|promise)\b",
        r"\b(?:probably|might) (?:\w+ ){0,2}(?:definitely|certainly|surely|obviously)\b|\bi think i think\b",
        r"\b(?:probably|perhaps|might be) (?:an? |the )?(?:definite|undeniable|undoubted)\b",
        # Punctuation that a deletion stranded.
        r"\b(?:that|the|of) ;|[,;] [,;]",
        # The "that" of a dropped frame, left behind.
        r"(?:^|\b(?:although|because|but) )that (?:the|a|i|it|this|they|we|he|she|there|nothing)\b",
        # An auxiliary taken for a main verb, or a doubled cue.
        r"\bnot do (?:like|love|enjoy|have|need|want|get|find|think|feel|know|see|make|take|seem|notice)\b",
        r"\bprobably\b.*\bprobably\b|\bnot not\b|\bfar probably\b|^so (?:not|probably) (?!a\b)",
    )
]
# Good English, but odd: people know their own habits and feelings, and "of course" leaves no doubt.
_ODD_HEDGES = re.compile(
    r"""\b(?:
      i\ think\ i\ (?:do\ not | (?:am|'m|was)\ so)
    | (?:i|we)\ probably\ (?:\w+ly\ )?(?:use|own|keep|help|like|love|enjoy|hate|prefer|want|recommend|live)
    | (?:i|we)\ (?:am|'m|are|'re)\ probably\ (?:\w+\ )?(?!going)\w+ing
    | probably\ \w+ed\ (?:me|us) | (?:probably|might\ be)\ so\ \w+
    | of\ course\b.*\ might | (?:probably|might)\ .*\bof\ course
    )\b""",
    re.VERBOSE,
)
_NOT_ALTERNATIVES = SUBJECTS | word_set("so two less more else not otherwise maybe")


def _spelled_out(words: Sequence[Word]) -> str:
    return " ".join(lexicon.SPELLED_OUT.get(form := model_form(word.text), form) for word in words)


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


def reads_badly(words: Sequence[Word], edited: str, shorthand: Shorthand | None = None) -> bool:
    """Whether the edit broke an idiom, or made a clash that the original did not have."""
    before, after = _spelled_out(words), _spelled_out(read_words(edited, shorthand))
    if any(phrase not in after for phrase in _IDIOMS.findall(before) + _TAG_QUESTION.findall(before)):
        return True
    return any(clash.search(after) and not clash.search(before) for clash in _CLASHES)


def reads_oddly(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Whether the edit added a hedge that is worth using only if no other fits."""
    return bool(_ODD_HEDGES.search(_spelled_out(after))) and not _ODD_HEDGES.search(_spelled_out(before))
