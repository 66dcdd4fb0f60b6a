"""What spelling alone tells of a noun phrase: whether it is plural, and whether it needs an article."""

from collections.abc import Sequence
from itertools import takewhile

from mightnot.editing.inflection import can_be_mass_noun, is_adjective, is_plural_noun, is_singular_noun, is_verb
from mightnot.text.lexicon import CLAUSE_OPENERS, FUNCTION_WORDS, RELATIVE_PRONOUNS, is_adverb, word_set

_MASS_NOUNS = word_set(
    """quality service sound stuff food value fun work evidence information support help time money power
    luck shipping delivery packaging music acting writing software hardware advice equipment pain fever
    water noise room space trouble damage use control protection reception performance construction
    sense interest coffee flavor taste comfort edema distress nausea disease activity expression
    hope faith doubt fear blood air heat oil soap smell odor dust dirt smoke sugar salt fat hair light
    bass depth plot action humor suspense content data cash gas rust residue mess fuss hassle effort proof
    harm joy love respect skill talent style soul feedback access signal static lag grip alcohol tobacco
    cough weight stress sleep fluid growth research progress material plastic metal glue paper tea milk
    weather furniture luggage knowledge fruit rice bread beer wine cheese pizza sushi staff parking art rain snow
    entertainment gameplay audio volume speed traffic assembly substance news trace smoking diarrhea shortness"""
)
_ABSTRACT_ENDINGS = ("ion", "ity", "ance", "ence", "ment", "ism", "age", "sis", "y", "ure", "th", "dge", "ship")
_COUNT_NOUNS = word_set(
    """product price problem idea way reason case issue book movie show story purchase choice deal phone
    point need effect difference change history chance question answer sign fit design size job buy
    character place man thing part color picture game end life mind unit item cable battery day copy
    option feature version instrument attachment solution addition edition collection warranty exception threat
    surprise accident mistake expert invention creation selection decision transaction investment improvement
    disappointment"""
)
_DETERMINERS = word_set("the a an this that these those my your his her its our their some any no each every")
_PRONOUN_TAKES_S = dict.fromkeys(word_set("i you we they these those people"), False) | dict.fromkeys(
    word_set("he she it this"), True
)
_AFTER_PHRASE = word_set("about into over under around than like whatsoever here yet anymore left needed required")
_PREPOSITIONS = word_set("in on at for from with")
LONGEST_PHRASE = 3


def is_counted(noun: str) -> bool:
    """Whether a singular noun needs "a"."""
    if noun in _MASS_NOUNS or noun.endswith(("ing", "ness")):
        return False
    is_abstract = noun.endswith(_ABSTRACT_ENDINGS) and (noun.endswith("ity") or can_be_mass_noun(noun))
    return noun in _COUNT_NOUNS or not (is_abstract or noun.endswith(("ia", "itis", "osis", "pathy", "megaly")))


def _is_content(form: str) -> bool:
    return form[0].isalpha() and form not in FUNCTION_WORDS and form not in _AFTER_PHRASE and not is_adverb(form)


def opens_with_article(forms: Sequence[str]) -> bool | None:
    """Whether the noun phrase that `forms` begins with needs "a"; None where spelling cannot tell."""
    phrase = list(takewhile(_is_content, forms[: LONGEST_PHRASE + 1]))
    if not any(form[0].isalnum() and not is_adverb(form) for form in forms[:2]):
        return False
    if not 0 < len(phrase) <= LONGEST_PHRASE:
        return None
    if is_plural_noun(phrase[-1]) or not is_counted(phrase[-1]):
        # In "no doctor comes", the last word is a verb.
        return None if len(phrase) > 1 and is_singular_noun(phrase[-2], only=True) else False
    return True if phrase[-1] in _COUNT_NOUNS and all(map(is_adjective, phrase[:-1])) else None


def is_bare_count_phrase(forms: Sequence[str]) -> bool:
    """Whether `forms` opens with a whole remark like "Lovely kettle!", which has lost its "a"."""
    phrase = list(takewhile(lambda form: form[0].isalnum(), forms))
    if not 1 < len(phrase) <= LONGEST_PHRASE or not all(map(_is_content, phrase)):
        return False
    *qualities, noun = phrase
    is_plain = all(is_adjective(word) and not word.endswith(("est", "worst")) for word in qualities)
    return is_plain and is_singular_noun(noun, only=True) and is_counted(noun)


def opens_noun_phrase(form: str) -> bool:
    return form in _DETERMINERS or form[:1].isdigit() or is_plural_noun(form)


def subject_takes_s(forms: Sequence[str]) -> bool | None:
    """Whether the verb after `forms` takes -s, if its subject is a pronoun or is made of plain noun phrases."""
    words = list(forms)
    while words and is_adverb(words[-1]):
        words.pop()
    if words and words[-1] in _PRONOUN_TAKES_S and not {"of", "and"} & set(words[-2:]):
        return _PRONOUN_TAKES_S[words[-1]]
    if len(words) > 1 and words[-1] in RELATIVE_PRONOUNS:
        # In "a box of pens that", either noun may be meant.
        is_plain = not {"of", *_PREPOSITIONS} & set(words[-5:])
        return False if is_plain and is_plural_noun(words[-2]) else None
    clause: list[str] = []
    for word in reversed(words):
        if word in CLAUSE_OPENERS or (word == "that" and clause and clause[0] in _DETERMINERS):
            break
        clause.insert(0, word)
    link = next((at for at, word in enumerate(clause) if word == "and" or word in _PREPOSITIONS), None)
    if link is None:
        return _phrase_takes_s(clause)
    first, second = _phrase_takes_s(clause[:link]), _phrase_takes_s(clause[link + 1 :])
    nouns = [word for word in clause[:link] if word not in _DETERMINERS]
    # "The lid cracks and the base may bend" has two clauses.
    if first is None or second is None or any(is_verb(word, "s") or is_verb(word, "past") for word in nouns[1:]):
        return None
    if len(nouns) == link > 1:
        return None  # "Add water and the mix may foam"
    return first and clause[link] != "and"


def _phrase_takes_s(phrase: list[str]) -> bool | None:
    if phrase and phrase[0] in _DETERMINERS:
        phrase = phrase[1:]
    if not 0 < len(phrase) <= 2 or not all(map(_is_content, phrase)) or phrase[0].endswith("ing"):
        return None
    return False if is_plural_noun(phrase[-1]) else True if is_singular_noun(phrase[-1]) else None
