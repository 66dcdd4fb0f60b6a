"""The words that make a statement negated or uncertain, found by rule. docs/data.md gives the convention."""

from mightnot.editing.teacher.clauses import SUBJECT_DEPS
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.text.lexicon import (
    FORMAL_NEGATORS,
    HEDGE_ADJECTIVES,
    HEDGE_ADVERBS,
    LIST_ENDS,
    NEGATIVE_PRONOUNS,
    NEGATORS,
    NOT,
    PSEUDO_NEGATIONS,
    SURE_NEGATORS,
    word_set,
)

NEGATIVE_SUBJECTS = NEGATIVE_PRONOUNS | {"no-one"}
CONDITIONS = word_set("if unless whether or either versus vs vs.")
BELIEFS = word_set(
    """think thinks thought believe believes believed guess suppose suspect assume assumed imagine reckon
    presume propose hypothesize hypothesized speculate postulate"""
)
SUGGESTIONS = word_set(
    """suggest suggests suggested suggesting
    indicate indicates indicated indicating imply implies implied implying"""
)
SEEMING = word_set("seem seems seemed appear appears appeared")
# Only some corpora count these, so a label that overlooks one is still believed.
DISPUTED = (
    CONDITIONS
    | SUGGESTIONS
    | FORMAL_NEGATORS
    | word_set("can could would should must hope thought without unable potential apparent supposed")
)
_NO_CUES = PSEUDO_NEGATIONS | {"no matter"}
_EXCLUDED = word_set("excluded exclude ruled rule")


def negation_cues(parse: Parse, formal: bool = False) -> list[Token]:
    return [token for token in parse.tokens if _negates(token) and (formal or token.form not in FORMAL_NEGATORS)]


def uncertainty_cues(parse: Parse) -> list[Token]:
    return [token for token in parse.tokens if _hedges(token)]


def _negates(token: Token) -> bool:
    form, following = token.form, token.near(1).form
    if (form in NEGATORS or form == "without") and token.is_in(_NO_CUES):
        return False
    if form in NOT:
        return not _cannot_exclude(token) and not _is_whether_or_not(token)
    if form == "no":
        return not (following == "." and token.near(2).tag == "CD")
    if form in SURE_NEGATORS or form in ("no-one", "unable", "absent", "denies"):
        return True
    if form in ("deny", "denied", "denying"):
        return token.tag != "VBN" and token.near(-1).form not in (*NOT, "to", "no")
    if form in ("lack", "lacks", "lacked", "lacking"):
        return True
    return (form, following) in (("negative", "for"), ("absence", "of")) or (
        form in ("fail", "fails", "failed") and following == "to"
    )


def _hedges(token: Token) -> bool:
    form, before, following = token.form, token.near(-1).form, token.near(1).form
    if form in ("may", "might", "must", "can", "could", "would", "should"):
        is_noun = (token.near(-1).tag in ("PRP$", "IN") and before not in ("that", "as", "so")) or before in (
            "a",
            "the",
        )
        is_modal = token.tag == "MD" and not (is_noun and token.dep != "aux") and before != "a"
        return is_modal and not (form == "can" and following in NOT)
    if form in NOT:
        return _cannot_exclude(token) or following in ("sure", "certain")
    if form == "or":
        return not _follows_negator(token) or _is_whether_or_not(token.near(1))
    if form == "either":
        return token.dep == "preconj" and not _follows_negator(token)
    if form in HEDGE_ADVERBS or form in CONDITIONS or form in word_set("unlikely unsure unclear uncertain"):
        return True
    if form in HEDGE_ADJECTIVES:
        modifies = token.dep == "amod" and token.head.i > token.i and before not in ("best", "worst", "every")
        return modifies or (form in ("possible", "probable") and following == "that")
    if form in SEEMING:
        has_predicate = token.kids("xcomp", "acomp", "oprd", "ccomp") or following in ("to", "that")
        return form.startswith("seem") or bool(has_predicate)
    if form in BELIEFS or form in ("hope", "wonder"):
        is_aside = token.near(-1).form == "i" and not following[:1].isalnum()
        has_claim = token.kids("ccomp") or following in ("that", "so") or (token.tag == "VBN" and following == "to")
        return token.tag.startswith("VB") and bool(has_claim or is_aside)
    if form in SUGGESTIONS:
        is_advice = token.tag == "VBN" and following not in ("that", "to")
        is_advice |= any(subject.form in ("i", "he", "she") for subject in token.kids(*SUBJECT_DEPS))
        return not is_advice and (form.startswith("suggest") or following == "that")
    return (form, following) in (
        ("suspicious", "for"),
        ("concerning", "for"),
        ("suggestive", "of"),
        ("rule", "out"),
        ("supposed", "to"),
    )


def _cannot_exclude(negator: Token) -> bool:
    ahead = (negator.near(offset).form for offset in (1, 2, 3))
    return negator.near(-1).form in ("can", "ca", "could") and any(form in _EXCLUDED for form in ahead)


def _is_whether_or_not(negator: Token) -> bool:
    earlier = negator.sentence[: negator.i]
    return negator.form == "not" and negator.near(-1).form == "or" and any(t.form == "whether" for t in earlier)


def _follows_negator(token: Token) -> bool:
    """In "no fever or chills", the "or" lists what is denied and leaves nothing open."""
    for earlier in reversed(token.sentence[: token.i]):
        if earlier.form in LIST_ENDS:
            return False
        if earlier.form not in NOT and _negates(earlier):
            return True
        if earlier.form in NOT and earlier.near(1).form != "only":
            return True
    return False
