"""Edits of a verb group. Each is anchored on one word and finds the others that it must change."""

from mightnot.editing.draft import CannotEdit, Draft
from mightnot.editing.inflection import Form, base_of, base_of_any, finite, inflect, is_verb
from mightnot.text.lexicon import (
    AUXILIARIES,
    BE,
    BOOSTERS,
    CONTRACTIONS,
    DO,
    HEDGE_ADVERBS,
    MODALS,
    NOT,
    SENTENCE_ADVERBS,
    STEMS,
    SUBJECTS,
    is_adverb,
    word_set,
)

DO_FORMS: dict[str, Form] = {"do": "base", "does": "s", "did": "past"}
_ADVERBS_OVER_NOT = HEDGE_ADVERBS - {"likely"} | BOOSTERS | word_set("also still simply therefore thus")
_ADVERBS_UNDER_HEDGE = word_set(
    "really just still already only actually simply usually sometimes generally normally finally mostly"
)
_LINKS_TO_CLAUSE = ("like", "as", "that")


def negate_auxiliary(draft: Draft, index: int, _: str) -> None:
    form, adverb = draft.form(index), draft.form(index + 1)
    is_advice = form in ("'d", "had", "would") and adverb in ("better", "rather")
    outranks = adverb in _ADVERBS_OVER_NOT or (adverb == "just" and form in BE) or is_advice
    if (outranks and draft.form(index + 2)[:1].isalpha()) or (
        draft.is_question and draft.spells_out and adverb in (*SUBJECTS, "there")
    ):
        draft.insert_after(index + 1, "not")
    elif form in CONTRACTIONS and (draft.contract or draft.is_question):
        draft.replace(index, CONTRACTIONS[form])
    elif form in ("'ll", "'ve", "'d"):
        verb = draft.form(draft.skip_adverbs(index + 1))
        full = {"'ll": "will", "'ve": "have"}.get(form, "would" if is_verb(verb, "base") else "had")
        draft.replace(index, CONTRACTIONS[full])
    elif form == "can":
        draft.replace(index, "cannot")
    else:
        draft.insert_after(index, "not")


def negate_with_do(draft: Draft, index: int, do: str) -> None:
    _put_in_form(draft, index, DO_FORMS[do], "base")
    _inflect_twin(draft, index, DO_FORMS[do], "base")
    start = _left_of_manner_adverbs(draft, index)
    start -= draft.form(start - 1) in ("all", "both") and draft.form(start - 2) in (*SUBJECTS, "these")
    draft.insert_before(start, _negated(draft, do))


def add_adverb(draft: Draft, index: int, adverb: str) -> None:
    """Put the adverb before the verb and its other adverbs: "I probably never really liked it"."""
    if (draft.form(index - 2), draft.form(index - 1)) == ("no", "longer"):
        index -= 2
    index = _left_of_manner_adverbs(draft, index)
    while draft.form(index - 1) in _ADVERBS_UNDER_HEDGE:
        index = _left_of_manner_adverbs(draft, index - 1)
    draft.insert_before(index, adverb)


def drop_not(draft: Draft, index: int, _: str) -> None:
    host = draft.form(index - 1)
    verb = draft.skip_adverbs(index + 1)
    ends_clause = not draft.form(index + 1)[:1].isalnum()
    if host == "ai" or (host.startswith("'") and ends_clause and draft.form(index + 1) != '"'):
        raise CannotEdit
    draft.delete(index)
    if host in STEMS:
        draft.replace(index - 1, STEMS[host])
    elif host in DO and base_of(draft.form(verb), "base") and not _is_inverted(draft, index - 1):
        draft.delete(index - 1)
        if host != "do":
            draft.replace(verb, finite(draft.form(verb), DO[host]))
            _inflect_twin(draft, verb, "base", DO_FORMS[host])


def add_modal(draft: Draft, index: int, modal: str) -> None:
    """ "works" → "might work"; "isn't" → "might not be"; "will" → "might"."""
    form = draft.form(index)
    if form in MODALS:
        _replace_auxiliary(draft, index, modal, "")
    elif form in BE:
        _replace_auxiliary(draft, index, modal, "be")
    elif _supported_verb(draft, index) is not None:
        _replace_auxiliary(draft, index, modal, "")
    elif form in ("has", "have", "'ve"):
        _replace_auxiliary(draft, index, modal, "have")
    else:
        _put_in_form(draft, index, "s" if base_of(form, "s") else "base", "base")
        _inflect_twin(draft, index, "s", "base")
        draft.insert_before(_left_of_manner_adverbs(draft, index), modal)


def add_perfect_modal(draft: Draft, index: int, modal: str) -> None:
    """ "broke" → "might have broken"; "didn't work" → "might not have worked"."""
    form, verb = draft.form(index), _supported_verb(draft, index)
    if form in ("was", "were"):
        _replace_auxiliary(draft, index, modal, "have been")
    elif form == "'s":
        _replace_auxiliary(draft, index, modal, "have")
    elif verb is not None:
        _replace_auxiliary(draft, index, modal, "have")
        draft.replace(verb, inflect(draft.form(verb), "participle"))
    else:
        _put_in_form(draft, index, "past", "participle")
        draft.insert_before(_left_of_manner_adverbs(draft, index), f"{modal} have")


def drop_modal(draft: Draft, index: int, tense: str) -> None:
    """ "might cause" → "causes"; "may not be" → "is not"; "may have left" → "left"."""
    verb, negated = governed_verb(draft, index)
    base = draft.form(verb)
    drop_well(draft, index)
    if index == 0 and negated and (draft.form(0), tense) == ("would", "present") and not draft.is_question:
        draft.insert_before(0, "i")  # without a subject, "Do not recommend" is an order
    subject = _subject(draft, index)
    if tense.startswith("past"):
        if base != "have" or not _is_perfect(draft, verb):
            raise CannotEdit
        draft.delete(verb)
        verb = draft.skip_adverbs(verb + 1)
        base = base_of(draft.form(verb), "participle") or ""
        if negated and base != "be":
            draft.replace(verb, base)
    if base == "be" or (base == "have" and _is_perfect(draft, verb)):
        draft.delete(verb)
        write_auxiliary(draft, index, finite(base, tense, subject))
    elif negated:
        write_auxiliary(draft, index, finite("do", tense))
    else:
        draft.delete(index)
        draft.replace(verb, finite(base, tense))
        if tense == "s":
            _inflect_twin(draft, verb, "base", "s")


def governed_verb(draft: Draft, modal: int) -> tuple[int, bool]:
    """Its place, and whether a "not" stands before it."""
    negator = draft.skip_adverbs(modal + 1)
    negated = draft.form(negator) in NOT
    verb = draft.skip_adverbs(negator + 1) if negated else negator
    if not base_of(draft.form(verb), "base"):
        raise CannotEdit
    return verb, negated


def drop_well(draft: Draft, modal: int) -> None:
    """The "well" of "may very well" belongs to the modal."""
    well = modal + 1 + (draft.form(modal + 1) in ("very", "just"))
    if draft.form(well) == "well":
        draft.delete(*range(modal + 1, well + 1))


def drop_raising_verb(draft: Draft, index: int, tense: str) -> None:
    """ "seems to work" → "works"; "seems fine" → "is fine"; "doesn't seem to be" → "isn't"."""
    is_aside = draft.form(index - 1) == "it" and draft.form(index - 2) in (",", "(", "-", "--")
    if is_aside and not draft.form(index + 1)[:1].isalnum():
        draft.delete(index - 1, index)
        if draft.form(index - 2) == draft.form(index + 1) == ",":
            draft.delete(index - 2, index + 1)
        return
    if draft.form(index - 2) in ("as", "than") and not draft.form(index + 1)[:1].isalnum():
        raise CannotEdit  # "harder than it seems" compares the look with the fact
    to = draft.skip_adverbs(index + 1)
    if draft.form(to) == "to":
        verb = draft.skip_adverbs(to + 1)
        base = draft.form(verb)
        if not base_of(base, "base"):
            raise CannotEdit
        draft.delete(index, to)
    else:
        verb, base = index, "be"
        if draft.form(index + 1) == "like":
            draft.delete(index + 1)
    subject = _subject(draft, index)
    left = draft.skip_adverbs(index - 1, -1)
    host = left - 1 if draft.form(left) in NOT else left
    is_auxiliary = base == "be" or (base == "have" and _is_perfect(draft, verb))
    if draft.form(host) in DO and is_auxiliary:
        draft.delete(verb)
        write_auxiliary(draft, host, finite(base, tense, _subject(draft, host)))
    elif draft.form(host) in MODALS or draft.form(host) in DO or draft.form(host) == "to":
        draft.replace(verb, base)
    elif base == "be" and not any(form[0].isalnum() for form in draft.forms[:index]):
        draft.delete(verb)  # "Seems fine."
    elif draft.form(host) in ("has", "have", "had", "'ve"):
        draft.replace(verb, inflect(base, "participle"))
    else:
        draft.replace(verb, finite(base, tense, subject))


def drop_frame(draft: Draft, index: int, link: str) -> None:
    """Delete "I think", "I don't believe that", "it seems like" or "it is possible that" around its head."""
    first = index
    while _is_inside_frame(draft.form(first - 1)):
        first -= 1
    if {"can", "ca", "could"} & set(draft.forms[first:index]):
        raise CannotEdit  # "I can't believe" is surprise, not doubt
    if draft.form(first - 1) in SUBJECTS:
        first -= 1
    elif draft.form(first - 1)[:1].isalnum() and draft.form(first - 1) not in ("and", "but", "so"):
        raise CannotEdit
    last = index + 2 if (draft.form(index + 1), draft.form(index + 2)) == ("to", "me") else index
    if link:
        last += 1
        if draft.form(last) not in _LINKS_TO_CLAUSE:
            raise CannotEdit
        last += draft.form(last) == "as" and draft.form(last + 1) in ("if", "though")
    draft.delete(*range(first, last + 1))


def reinflect(draft: Draft, index: int, change: str) -> None:
    """Make a conjoined verb agree with the edited one."""
    form = draft.form(index)
    if draft.keeps_verb_forms:
        return
    if change == "base":
        _put_in_form(draft, index, "s" if base_of(form, "s") else "past", "base")
    elif change == "plural":
        draft.replace(index, "were" if form == "was" else finite(base_of(form, "s") or form, "present"))
    else:
        draft.replace(index, finite(form, change))


def _is_inside_frame(form: str) -> bool:
    return form in AUXILIARIES or form in NOT or form in ("more", "most") or is_adverb(form)


def _put_in_form(draft: Draft, index: int, old: Form, new: Form) -> None:
    base = base_of_any(draft.form(index), old)
    if base is None:
        raise CannotEdit
    if inflect(base, new) != draft.form(index):
        draft.replace(index, inflect(base, new))


def last_conjoined(draft: Draft, index: int, form: Form) -> int:
    """In "washes and dries", one auxiliary governs both verbs."""
    twin = draft.form(index + 2)
    is_subject = draft.form(index + 3) in AUXILIARIES
    is_joined = draft.form(index + 1) in ("and", "or") and twin not in AUXILIARIES and not is_subject
    return index + 2 if is_joined and is_verb(twin, form) else index


def _inflect_twin(draft: Draft, index: int, old: Form, new: Form) -> None:
    if (last := last_conjoined(draft, index, old)) != index:
        _put_in_form(draft, last, old, new)


def _left_of_manner_adverbs(draft: Draft, index: int) -> int:
    while is_adverb(before := draft.form(index - 1)) and before not in SENTENCE_ADVERBS:
        if before in ("yet", "well", "first", "once"):
            break
        index -= 1
    return index


def _negated(draft: Draft, auxiliary: str) -> str:
    return CONTRACTIONS[auxiliary] if draft.contract else f"{auxiliary} not"


def _subject(draft: Draft, index: int) -> str:
    return draft.form(draft.skip_adverbs(index - 1, -1))


def _is_inverted(draft: Draft, index: int) -> bool:
    return draft.is_question and draft.form(index - 1) in ("", "why", "how", "what", ",", '"')


def _is_perfect(draft: Draft, have: int) -> bool:
    return is_verb(draft.form(draft.skip_adverbs(have + 1)), "participle")


def _supported_verb(draft: Draft, index: int) -> int | None:
    """The verb after "does" or "doesn't", if the word at `index` is such an auxiliary."""
    if draft.form(index) not in DO:
        return None
    verb = draft.skip_adverbs(index + 1 + (draft.form(index + 1) in NOT))
    if base_of(draft.form(verb), "base") and draft.form(verb) != "well":
        return verb
    if draft.form(index + 1) in NOT:
        raise CannotEdit
    return None


def _replace_auxiliary(draft: Draft, index: int, modal: str, rest: str) -> None:
    negator = ""
    if draft.form(index + 1) in NOT:
        draft.delete(index + 1)
        negator = "not"
    elif rest and draft.form(index + 1) in ("also", "always", "still", "never", "already"):
        draft.insert_after(index + 1, rest)
        rest = ""
    draft.replace(index, " ".join(part for part in (modal, negator, rest) if part))


def write_auxiliary(draft: Draft, index: int, auxiliary: str) -> None:
    if draft.form(index + 1) == "n't":
        draft.delete(index + 1)
        auxiliary = CONTRACTIONS.get(auxiliary, f"{auxiliary} not")
    draft.replace(index, auxiliary)
