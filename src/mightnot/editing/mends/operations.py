"""The tags' operations, each with the changes that it calls for elsewhere in the sentence."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from mightnot.editing import verb_edits
from mightnot.editing.draft import Draft
from mightnot.editing.inflection import base_of, is_verb
from mightnot.editing.mends import polarity
from mightnot.editing.mends.nouns import is_bare_count_phrase, opens_noun_phrase
from mightnot.editing.tags import KEEP, OPERATIONS, Operation, edited
from mightnot.text.lexicon import AUXILIARIES, BE, DO, MODALS, NEGATORS, NOT, PREDICATE_ENDS, word_set
from mightnot.text.words import Word

_LINKING_VERBS = word_set("seem look feel sound taste smell get become run")
_FUTURE = word_set("tomorrow tonight someday")
_PERIODS = word_set("week month year time spring summer autumn winter")
_VERDICTS = word_set(
    "recommend recommended again joy pleasure delight happy pleased satisfied glad worth great perfect excellent"
)
_HAVE_FOR_BE = {"is": "has", "'s": "has", "was": "had", "were": "had", "been": "had"} | dict.fromkeys(
    ("am", "'m", "are", "'re", "be"), "have"
)
_THINGS_DONE = word_set("harm good damage wrong work justice favor favors")


def apply_mended(
    text: str, words: Sequence[Word], tags: Mapping[int, str], *, contract: bool | None = None
) -> str | None:
    """As `apply_tags`, with the mends."""
    draft = Draft(text, words, contract)
    edits = {index: tag for index, tag in tags.items() if tag != KEEP}
    return edited(draft, edits | _matching_list_items(draft, edits), _MENDED)


def _negate_auxiliary(draft: Draft, index: int, _: str) -> None:
    still = index + 1 if draft.form(index + 1) == "still" else index - 1
    if not polarity.negate_without_not(draft, index, still):
        _add_not(draft, index)
    _negate_verdict(draft, index)


def _add_not(draft: Draft, index: int) -> None:
    is_be = draft.form(index) in BE
    if draft.form(index - 1) == "there":
        polarity.some_to_any(draft, index + 1)
    elif not is_be and not draft.is_question and draft.form(index + 1) != "be":
        polarity.some_to_any(draft, index + 2)
    if is_be:
        polarity.drop_downtoner(draft, index + 1)
    polarity.already_to_yet(draft, index + 1)
    polarity.suit_to_negation(draft, index)
    verb_edits.negate_auxiliary(draft, index, "")


def _negate_with_do(draft: Draft, index: int, do: str) -> None:
    _negate_verdict(draft, index)
    if polarity.negate_without_not(draft, index, still=index - 1):
        return
    form = verb_edits.DO_FORMS[do]
    verb_edits.negate_with_do(draft, index, do)
    polarity.some_to_any(draft, verb_edits.last_conjoined(draft, index, form) + 1)
    polarity.drop_downtoner(draft, index + 1, is_linked=base_of(draft.form(index), form) in _LINKING_VERBS)
    polarity.suit_to_negation(draft, index)
    if draft.form(index - 1) in ("finally", "already") and index > 1:
        draft.delete(index - 1)


def _drop_not(draft: Draft, index: int, _: str) -> None:
    host = draft.form(index - 1)
    polarity.drop_understatement(draft, index + 1)
    polarity.drop_so_far(draft, index)
    polarity.drop_contrast(draft, index)
    polarity.widen_witness(draft, index)
    if host == "," and index > 3 and draft.form(index) == "not":
        draft.replace(index, "and")  # "for work, not for play"
        return
    verb_edits.drop_not(draft, index, "")
    if host in ("can", "ca", "could") and draft.form(index - 2) in ("just", "simply"):
        draft.delete(index - 2)
    if host == "but" and index > 1:
        draft.replace(index - 1, "and")  # "in T cells but not in B cells"


def _drop_modal(draft: Draft, index: int, tense: str) -> None:
    if _drop_modal_phrase(draft, index):
        return
    is_resolve = draft.form(index) == "would" and (draft.form(index + 1) == "never" or "again" in draft.forms[index:])
    if not tense.startswith("past") and (is_resolve or _is_future(draft.forms[index:])):
        verb_edits.governed_verb(draft, index)
        verb_edits.drop_well(draft, index)
        verb_edits.write_auxiliary(draft, index, "will")
    else:
        verb_edits.drop_modal(draft, index, tense)


def _drop_raising_verb(draft: Draft, index: int, tense: str) -> None:
    for link in (["to", "be"], ["like"]):
        if draft.forms[index + 1 : index + 1 + len(link)] == link and _drop_what(draft, index, index + len(link)):
            return
    verb_edits.drop_raising_verb(draft, index, tense)


def _delete(draft: Draft, index: int, _: str) -> None:
    if draft.form(index) == "no":
        polarity.widen_witness(draft, index)
    if draft.form(index) in ("maybe", "perhaps"):
        _drop_guessing(draft, index)
    OPERATIONS["DELETE"](draft, index, "")


def _swap(draft: Draft, index: int, _: str) -> None:
    form, following = draft.form(index), draft.form(index + 1)
    host = draft.skip_adverbs(index - 1 - (draft.form(index - 1) in NOT), -1)
    if form in MODALS and _drop_modal_phrase(draft, index):
        return
    if form in ("no", "nothing", "none"):
        polarity.widen_witness(draft, index)
    if form == "without" and draft.form(host) in _HAVE_FOR_BE and "doubt" not in draft.forms[index : index + 3]:
        draft.delete(host)
        draft.replace(index, _HAVE_FOR_BE[draft.form(host)])
    elif form == "no" and draft.form(index - 1) in DO and is_verb(following, "base") and following not in _THINGS_DONE:
        _drop_not(draft, index, "")  # a slip for "not"
    else:
        OPERATIONS["SWAP"](draft, index, "")


def _insert_before(draft: Draft, index: int, new: str) -> None:
    needs_article = index == 0 and new in ("not", "probably", "perhaps") and is_bare_count_phrase(draft.forms)
    OPERATIONS["BEFORE"](draft, index, f"{new} a" if needs_article else new)


def _negate_verdict(draft: Draft, verb: int) -> None:
    """Praise that is joined to the negated verb falls with it: "I don't like it and wouldn't recommend it"."""
    for index in range(verb + 1, len(draft.forms)):
        if draft.form(index) in PREDICATE_ENDS:
            return
        auxiliary = index + 1 + (draft.form(index + 1) in ("i", "we"))
        if draft.form(index) == "and" and draft.form(auxiliary) in (BE | {"would", "will"}):
            said = draft.forms[auxiliary + 1 : auxiliary + 5]
            if _VERDICTS.intersection(said) and NEGATORS.isdisjoint(said) and "still" not in said:
                _add_not(draft, auxiliary)
                if said[0] == "highly":
                    draft.delete(auxiliary + 1)
            return


def _drop_modal_phrase(draft: Draft, index: int) -> bool:
    """ "as you might expect" → "as expected"; "for what must be hours" → "for hours"."""
    if draft.form(index - 1) in ("you", "one") and draft.form(index + 1) == "expect":
        if draft.form(index - 2) in ("as", "than") and not draft.form(index + 2)[:1].isalnum():
            draft.delete(index - 1, index)
            draft.replace(index + 1, "expected")
        else:
            draft.delete(index)
            draft.replace(index + 1, "expects" if draft.form(index - 1) == "one" else "expect")
        return True
    return (draft.form(index), draft.form(index + 1)) == ("must", "be") and _drop_what(draft, index, index + 1)


def _drop_what(draft: Draft, first: int, last: int) -> bool:
    """Delete "what seems to be" where the noun phrase after it can take its place."""
    is_object = draft.form(first - 1) == "what" and draft.form(first - 2).isalpha() and not draft.is_question
    if not is_object or draft.form(first - 2) in ("and", "but", "so") or not opens_noun_phrase(draft.form(last + 1)):
        return False
    draft.delete(*range(first - 1, last + 1))
    return True


def _is_future(forms: list[str]) -> bool:
    return any(form in _FUTURE or (before == "next" and form in _PERIODS) for before, form in pairwise(forms))


def _matching_list_items(draft: Draft, edits: Mapping[int, str]) -> dict[int, str]:
    """ "No dents, no rust" → "Some dents, some rust", where one item would get "some" and the next nothing."""
    items = [index for index in edits if draft.form(index) == "no" and draft.form(index + 1) not in ("longer", "one")]
    if all(edits[index] != "SWAP" for index in items):
        return {}
    return {index: "SWAP" for index in items if edits[index] == "DELETE" and draft.form(index - 1) in ("", ",")}


def _drop_guessing(draft: Draft, index: int) -> None:
    """Take out what goes with a "maybe": its echo, any other one, and the question mark of a guess."""
    for at, form in enumerate(draft.forms):
        if form in ("maybe", "perhaps"):
            draft.delete(at)
            if (draft.form(at - 1), draft.form(at - 3)) == ("just", form):
                draft.delete(at - 2, at - 1)
    opener = draft.form(1 + (draft.form(1) == ","))
    if index == 0 and draft.forms[-1] == "?" and draft.forms.count("?") == 1 and opener not in AUXILIARIES:
        is_guess = not any(mark == "," and form in AUXILIARIES for mark, form in pairwise(draft.forms))
        if is_guess:
            draft.replace(len(draft.forms) - 1, ".")


_MENDED: dict[str, Operation] = OPERATIONS | {
    "NOT": _negate_auxiliary,
    "DO_NOT": _negate_with_do,
    "DROP_NOT": _drop_not,
    "DROP_MODAL": _drop_modal,
    "DROP_VERB": _drop_raising_verb,
    "DELETE": _delete,
    "SWAP": _swap,
    "BEFORE": _insert_before,
}
