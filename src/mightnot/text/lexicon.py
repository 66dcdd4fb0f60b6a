"""The word lists that editing and labelling share. Every entry is in `model_form`."""

import re
from collections.abc import Iterable, Sequence


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def phrase_set(phrases: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in phrases.split(","))


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for any one of them. The longest comes first, so that it is the one matched."""
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase))))})"


NOT = word_set("not n't")
NEGATIVE_PRONOUNS = word_set("nobody nothing none nowhere")
NEGATORS = NOT | NEGATIVE_PRONOUNS | word_set("no never neither")
# These negate wherever they stand, which "no" ("No. 5") does not.
SURE_NEGATORS = NEGATIVE_PRONOUNS | word_set("never neither nor without")
DENYING_VERBS = word_set("deny denies denied")
# Scientists' and clinicians' corpora count these as negation, and the reviews' corpus does not.
FORMAL_NEGATORS = word_set("lack lacks lacked lacking fail fails failed absent absence")
# After these, "or" lists what is denied.
LIST_NEGATORS = NEGATORS | DENYING_VERBS | word_set("without negative unable absence")

# Idioms, with "n't" spelled out. These deny nothing.
PSEUDO_NEGATIONS = phrase_set(
    """not only, no doubt, no wonder, without doubt, without a doubt, without any doubt, nothing but,
    nothing short of, nothing less than, none other than, second to none, bar none"""
)
# People label these either way.
DISPUTED_NEGATIONS = phrase_set("no matter, not to mention, or not, if not, why not, none the less")
# These are negated, and have no affirmative form.
FIXED_NEGATIONS = phrase_set(
    """what not, but not least, not long after, not long before, not long ago, need not, not help but, not care less,
    is not to say, may or may not, may or might not, might or may not, might or might not, no thanks, no thank you,
    no such luck, no brainer, no less, no pun, no biggie, no big deal, like no other, in no time, to no avail,
    than nothing, than never, next to nothing, nothing short, out of nowhere, middle of nowhere, nowhere near,
    none other, none the, never mind, without question, without fail, go without saying, not wait to, not wait for,
    not wait until, not wait till"""
)
IDIOMS = PSEUDO_NEGATIONS | DISPUTED_NEGATIONS | FIXED_NEGATIONS

# Clause boundaries. Each use stops at more or fewer: "any" is still negated past a "when", and "or" is not.
SENTENCE_ENDS = word_set(". ! ? ...")
RELATIVE_PRONOUNS = word_set("that which who")
_FIRM_BREAKS = word_set("but because ;")
_CONCESSIONS = word_set("although though")
_FULL_STOPS = SENTENCE_ENDS - {"..."}
# Where a verb's own words end, if "and" may join another verb to it, and if not.
PREDICATE_ENDS = _FIRM_BREAKS | RELATIVE_PRONOUNS | word_set("if when")
CLAUSE_BREAKS = PREDICATE_ENDS | word_set("and so")
# A subject starts after these.
CLAUSE_OPENERS = _FIRM_BREAKS | _CONCESSIONS | _FULL_STOPS | word_set(": so when while")
# A negator before these does not govern an "or" after them. An edit needs to be surer of that than a label.
LIST_ENDS = _FIRM_BREAKS | word_set("if whether .")
POSSIBLE_LIST_ENDS = LIST_ENDS | word_set("when while although unless either : (")
# A negator before these does not govern an "any" or "ever" after them.
POLARITY_ENDS = LIST_ENDS | _CONCESSIONS | _FULL_STOPS | word_set("unless than")

DO = {"do": "present", "does": "s", "did": "past"}
BE = word_set("am is are was were 'm 's 're")
HAVE = word_set("have has had 've 'd 's")
STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
SPELLED_OUT = STEMS | {"n't": "not"}
MODALS = word_set("can could may might must shall should will would 'll 'd ought") | frozenset(STEMS)
AUXILIARIES = BE | HAVE | MODALS | frozenset(DO)
FUSED_COPULAS = word_set("its thats im theres hes shes theyre youre")  # typed without the apostrophe
SUBJECTS = word_set("i you he she it we they")
CONTRACTIONS = {"can": "can't", "will": "won't"} | {
    host: f"{host}n't" for host in word_set("do does did is are was were has have had could would should")
}
FUNCTION_WORDS = (
    SUBJECTS - {"i"}
    | AUXILIARIES
    | word_set(
        """a an the this that these those my your his her its our their there here some any no every each all
    both either neither one none nobody nothing somebody someone something everybody everyone everything
    anybody anyone anything who what which when where why how if as at by for from in of on to with without
    after before since until while because although though but and or so yet however not never many most
    several be been being such other another two three four five six seven eight nine ten during
    despite among"""
    )
)

# These stay to the left of a negator or a hedge: "I really don't like it", but "I don't fully agree".
SENTENCE_ADVERBS = word_set(
    """really probably also just still definitely certainly actually simply usually apparently possibly
    perhaps maybe likely obviously clearly honestly personally unfortunately fortunately luckily sadly
    generally normally typically basically therefore thus then now sometimes finally initially originally
    eventually surely presumably evidently occasionally frankly seriously literally currently seemingly
    supposedly consequently surprisingly interestingly additionally ultimately hopefully thankfully
    allegedly reportedly undoubtedly arguably mostly"""
)
_PLAIN_ADVERBS = word_set("always even ever often almost quite much yet already well rather very first once never")
_NOT_ADVERBS = word_set(
    """family assembly supply reply apply rely fly comply imply multiply ally belly jelly bully rally italy
    july lily butterfly anomaly monopoly elderly ugly lovely friendly silly holy tally kelly sally billy
    emily molly holly dolly cardiomegaly"""
)

PHRASES = frozenset({"at all", "any more", "any longer", "no longer"})

# What SWAP writes in place of a word or phrase.
SWAPS = {
    "no": "some", "none": "some", "nobody": "somebody", "no one": "someone",
    "no where": "somewhere", "no-one": "someone",
    "nothing": "something", "nowhere": "somewhere", "no longer": "still", "without": "with",
    "neither": "both", "nor": "and", "or": "and", "negative": "positive", "unable": "able",
    "absent": "present", "absence": "presence", "any": "some", "anybody": "somebody", "anyone": "someone",
    "anything": "something", "anywhere": "somewhere", "either": "too", "much": "a lot", "too": "either",
    "pretty": "very", "some": "any", "somebody": "anybody", "someone": "anyone", "something": "anything",
    "somewhere": "anywhere", "denying": "reporting", "suggesting": "showing", "indicating": "showing",
    "implying": "showing", "would": "will", "'d": "'ll", "should": "will", "may": "will", "might": "will",
    "could": "will", "suggestive": "diagnostic", "suspicious": "positive", "concerning": "positive",
    "likely": "certain",
} | {
    form: new
    for forms, news in (
        ("deny denies denied", "report reports reported"),
        ("lack lacks lacked", "have has had"),
        ("suggest suggests suggested", "show shows showed"),
        ("indicate indicates indicated", "show shows showed"),
        ("imply implies implied", "show shows showed"),
        ("think thinks thought", "know knows knew"),
        ("believe believes believed", "know knows knew"),
        ("suspect suspects suspected", "know knows knew"),
    )
    for form, new in zip(forms.split(), news.split(), strict=True)
}  # fmt: skip

HEDGE_ADVERBS = word_set(
    """probably possibly perhaps maybe likely apparently presumably seemingly supposedly potentially
    allegedly reportedly arguably conceivably putatively"""
)
HEDGE_ADJECTIVES = word_set("possible probable likely putative potential apparent presumed suspected questionable")
BOOSTERS = word_set("definitely certainly surely absolutely clearly obviously undoubtedly definately")
RAISING_VERBS = word_set("seem seems seemed appear appears appeared fail fails failed")
FRAME_WORDS = word_set(
    """think thinks thought believe believed guess suppose suspect assume imagine reckon presume propose
    hypothesize hypothesized speculate postulate seems seemed appears appeared looks possible likely
    probable"""
)
DELETABLE = (
    HEDGE_ADVERBS | HEDGE_ADJECTIVES | word_set("no never any ever yet anymore at either neither even whatsoever that")
)


def is_adverb(form: str) -> bool:
    by_shape = form.endswith("ly") and form not in _NOT_ADVERBS
    return by_shape or form in SENTENCE_ADVERBS or form in _PLAIN_ADVERBS


def is_in_phrase(forms: Sequence[str], index: int, phrases: Iterable[str]) -> bool:
    """Whether the word at `index` is part of one of the phrases."""
    spelled = [SPELLED_OUT.get(form, form) for form in forms]
    return any(
        spelled[index - place : index - place + len(words)] == words
        for words in map(str.split, phrases)
        for place, word in enumerate(words[: index + 1])
        if word == spelled[index]
    )
