"""What the edit rules need to know of a parse: its main clause, or that it is a fragment."""

from dataclasses import dataclass
from typing import Literal

from mightnot.editing.inflection import base_of, is_verb
from mightnot.editing.mends.nouns import is_counted
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.text.lexicon import (
    AUXILIARIES,
    BE,
    DO,
    FUSED_COPULAS,
    MODALS,
    NOT,
    RELATIVE_PRONOUNS,
    SUBJECTS,
    is_adverb,
    word_set,
)

# What a rule finds: tags, the key of a refusal, or None where the parse is not to be trusted.
Ruling = dict[int, str] | str | None
Mood = Literal["statement", "subjectless", "command", "question"]

FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")
SUBJECT_DEPS = ("nsubj", "nsubjpass", "expl", "csubj", "csubjpass")
_OPENERS = word_set("and but so or plus also then oh well yes overall now please just")
# Reviews drop the subject before these, and the parser then reads a noun or a participle.
_REVIEW_VERBS = word_set(
    """works fits looks feels makes keeps does holds takes comes gets seems sounds smells tastes lasts gives
    cleans helps provides saves stays runs charges needs serves has worked arrived came bought got looked
    took purchased received ordered loved liked tried broke lasted returned finished wanted
    needed decided went gave saw love recommend"""
)
_FIRST_PERSON_VERBS = word_set("love like recommend hate need want wish hope have think guess")


@dataclass(frozen=True, slots=True)
class Clause:
    """`finite` carries the tense: it is the first auxiliary, or else the same token as `head`."""

    head: Token
    finite: Token
    subject: Token | None
    mood: Mood
    tense: Literal["present", "s", "past"]

    @property
    def has_auxiliary(self) -> bool:
        """Whether "not" can follow the finite verb, which "be" allows even as a main verb."""
        form = self.finite.form
        stands_alone = form in MODALS or form in BE or form[0] == "'" or self.finite.near(1).form in NOT
        elliptic = form in DO and self.subject is not None and not self.finite.near(1).form[:1].isalnum()
        return form in AUXILIARIES and (self.finite is not self.head or stands_alone or elliptic)


def first_word(parse: Parse) -> Token | None:
    """The first word after any opening marks and words such as "and"."""
    words = (token for token in parse.tokens if token.form[0].isalnum())
    return next((token for token in words if token.form not in _OPENERS), None)


def fused_copula(parse: Parse) -> Token | None:
    """An opening "its" or "thats" that stands for "it's" or "that's"."""
    word = first_word(parse)
    if word is None or word.form not in FUSED_COPULAS:
        return None
    following = word.near(1)
    is_possessive = word.form == "its" and word.head.dep.startswith("nsubj") and following.tag not in ("DT", "RB")
    return None if is_possessive else word


def is_question(parse: Parse) -> bool:
    return any(token.form == "?" for token in parse.tokens[-3:]) or ('?"' in parse.text and parse.text.startswith('"'))


def has_finite_verb(parse: Parse) -> bool:
    return any(token.tag in FINITE_TAGS or token.form in AUXILIARIES - {"'s"} for token in parse.tokens)


def main_clause(parse: Parse) -> Clause | None:
    """The first main clause, or None for a fragment or a doubtful parse."""
    if verb := _opening_review_verb(parse):
        tense = _tense(verb, None)
        return tense and Clause(verb, verb, None, "subjectless", tense)
    for root in (token for token in parse.tokens if token.head is token):
        head = root
        while earlier := [c for c in head.kids("ccomp") if c.i < head.i and not c.kids("mark")]:
            head = earlier[0]
        if clause := clause_of(head, parse) or clause_of(root, parse):
            return clause
        if any(token.tag in FINITE_TAGS for token in root.subtree()):
            break
    return None


def clause_of(head: Token, parse: Parse) -> Clause | None:
    auxiliaries = [aux for aux in head.kids("aux", "auxpass") if aux.i < head.i]
    if not (head.tag.startswith("VB") or head.tag == "MD") or any(aux.tag == "TO" for aux in auxiliaries):
        return None
    finite = auxiliaries[0] if auxiliaries else head
    subject = next(iter(head.kids("expl") or head.kids(*SUBJECT_DEPS)[-1:]), None)
    tense = _tense(finite, subject)
    if tense is None or (finite is not head and finite.form not in AUXILIARIES and finite.tag == "VBG"):
        return None
    if finite.near(-1).tag in ("VBZ", "TO") and finite.tag == "VB":
        return None
    if subject is None and any(t.form in SUBJECTS and t.dep.startswith("nsubj") for t in [finite.near(-1)]):
        return None
    if finite.form not in AUXILIARIES:
        head = finite  # "it got broken"
    mood = _mood(head, finite, subject, parse)
    return mood and Clause(head, finite, subject, mood, tense)


def takes_article(noun: Token) -> bool:
    """Whether the noun is singular and counted, so that it needs "a"."""
    return noun.tag == "NN" and is_counted(noun.form)


def subject_of(verb: Token) -> Token | None:
    """The word that the verb agrees with."""
    while verb.dep in ("conj", "xcomp") and not verb.kids(*SUBJECT_DEPS):
        verb = verb.head
    if verb.kids("expl"):
        complements = [noun for host in (verb, *verb.kids("xcomp")) for noun in host.kids("attr")]
        return next(iter(complements), None)
    subject = next(iter(verb.kids(*SUBJECT_DEPS)[-1:]), None)
    if subject and subject.form in RELATIVE_PRONOUNS and verb.dep == "relcl":
        return verb.head
    return subject


def is_plural(subject: Token | None) -> bool:
    """Whether the present tense takes no -s, which holds for "I" and "you" too."""
    if subject is None:
        return False
    if (
        any(character.isdigit() for character in subject.form)
        and subject.form[0].isalpha()
        and not subject.kids("conj")
    ):
        return False  # a gene or a model, whatever its tag
    if subject.form in word_set("i you we they these those both many some few others several people"):
        return True
    joined = subject.kids("conj") and any(word.form == "and" for word in subject.subtree())
    return subject.tag in ("NNS", "NNPS") or bool(joined) or (subject.tag == "CD" and subject.form != "one")


def shared_verbs(head: Token) -> list[Token]:
    """The verbs conjoined with `head` that share its subject and auxiliaries."""
    found = [head]
    for verb in found:
        conjuncts = (other for other in verb.kids("conj") if other.tag.startswith("VB"))
        found += [other for other in conjuncts if not other.kids("aux", "auxpass", *SUBJECT_DEPS)]
    return found[1:]


def _opening_review_verb(parse: Parse) -> Token | None:
    word = first_word(parse)
    while word and is_adverb(word.form):
        word = word.near(1)
    if word is None or word.form not in _REVIEW_VERBS or is_question(parse) or word.dep in ("aux", "auxpass"):
        return None
    following = word.near(1)
    is_subject = following.tag in FINITE_TAGS or following.form in ("of", "by")
    is_modifier = word.dep == "advcl" and word.tag == "VBN"
    return None if is_subject or is_modifier or following.form in NOT else word


def _tense(verb: Token, subject: Token | None) -> Literal["present", "s", "past"] | None:
    form = verb.form
    if form in ("was", "were", "did", "had"):
        return "past"
    if form in ("is", "'s", "has", "does"):
        return "s"
    if form in AUXILIARIES:
        return "present"
    if verb.tag == "VBG":
        return None
    if base_of(form, "s") and not is_verb(form, "base"):
        return "s"
    past, present = base_of(form, "past"), base_of(form, "base")
    if verb.tag == "VBN" and form not in _REVIEW_VERBS:
        is_active = bool(verb.kids("dobj")) or (subject is not None and subject.form in SUBJECTS)
        return "past" if past and is_active else None
    singular = subject is not None and not is_plural(subject)
    if past and (not present or verb.tag == "VBD" or singular or form in _REVIEW_VERBS):
        return "past"
    disagrees = singular and subject is not None and (verb.tag == "VB" or subject.form in SUBJECTS)
    return "present" if present and not disagrees else None


def _mood(head: Token, finite: Token, subject: Token | None, parse: Parse) -> Mood | None:
    if subject is None:
        if finite.near(1).form == ":":
            return None
        if is_question(parse):
            return "question"
        is_base = head.tag in ("VB", "VBP") and finite.form in (head.form, "do")
        if is_base and head.form not in _FIRST_PERSON_VERBS and finite.form not in BE:
            return "command"
        after_noun = finite.near(-1).tag.startswith(("NN", "PRP", "DT", "JJ"))
        return None if after_noun and finite.form not in AUXILIARIES else "subjectless"
    if subject.i > finite.i:
        if finite.form in AUXILIARIES and (is_question(parse) or finite is first_word(parse)):
            return "question"
        return "statement" if finite.form in BE and finite is head else None
    return "question" if is_question(parse) and subject.tag.startswith("W") else "statement"
