"""Edit tags: which words each may stand on, and the text that a set of them makes.

A tag is `OPERATION` or `OPERATION:argument`; docs/edits.md lists them.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence

from mightnot.editing import general_edits, verb_edits
from mightnot.editing.contractions import spelled_out
from mightnot.editing.draft import CannotEdit, Draft
from mightnot.editing.inflection import base_of, base_of_any
from mightnot.text import lexicon
from mightnot.text.lexicon import AUXILIARIES, DO, MODALS, NOT, STEMS
from mightnot.text.words import Word, model_form

Operation = Callable[[Draft, int, str], None]

KEEP = "KEEP"
VARIANTS = 3
REFUSALS = {
    "no_statement": "the text makes no statement that could be changed",
    "conditional": "the uncertainty is a condition or a choice, which cannot be dropped",
    "question": "a question cannot be changed in this way",
    "fixed_cue": "the cue cannot be removed without rewording the sentence",
    "no_wording": "no small edit says this in good English",
}
JUDGED_REFUSALS = REFUSALS | {
    "clash": "the change would clash with the rest of the sentence",
    "commitment": "a promise, a duty or the writer's own act cannot be made a guess",
    "quoted": "the claim is inside quoted speech, which stays unless the rewrite is aimed at its verb",
}

_REPLACEABLE = {
    "a": lexicon.word_set("no any"),
    "a lot of": lexicon.word_set("much"),
    "yes": lexicon.word_set("no"),
    "no": lexicon.word_set("a an some yes"),
    "nobody": lexicon.word_set("somebody someone"),
    "nothing": lexicon.word_set("something"),
    "each": lexicon.word_set("neither"),
    "known": lexicon.word_set("thought believed suspected"),
    "while": lexicon.word_set("without"),
    "probably": lexicon.BOOSTERS,
}


def apply_tags(
    text: str, words: Sequence[Word], tags: Mapping[int, str], *, contractions: bool | None = None
) -> str | None:
    """The edited text, or None if the tags do not fit the words or each other.

    `contractions` chooses "doesn't" or "does not"; by default only long, formal sentences get the latter.
    """
    return edited(Draft(text, words, contractions, spells_out=contractions is False), tags, OPERATIONS)


def edited(draft: Draft, tags: Mapping[int, str], operations: Mapping[str, Operation]) -> str | None:
    edits = {index: tag for index, tag in sorted(tags.items()) if tag != KEEP}
    if not all(tag_fits(tag, draft.words, index) for index, tag in edits.items()) or not _agree(edits):
        return None
    if not edits:
        return draft.input
    if any(tag.startswith(general_edits.LITERAL) for tag in edits.values()):
        if draft.spells_out and any(spelled_out(new := tag.partition(":")[2].strip()) != new for tag in edits.values()):
            return None
        return general_edits.write_literally(draft.input, draft.words, edits)
    try:
        for index, tag in edits.items():
            operation, _, argument = tag.partition(":")
            operations[operation](draft, index, argument)
        return draft.render()
    except CannotEdit:
        return None


def tag_fits(tag: str, words: Sequence[Word], index: int) -> bool:
    """Whether the tag can stand on this word, judging by it and its two neighbours alone."""
    if not 0 <= index < len(words):
        return False
    if tag == KEEP:
        return True
    before, form, after = (
        model_form(words[i].text) if 0 <= i < len(words) else "" for i in (index - 1, index, index + 1)
    )
    operation, _, argument = tag.partition(":")
    match operation:
        case "NOT":
            return form in AUXILIARIES and after not in lexicon.NEGATORS and form not in STEMS
        case "DO_NOT":
            is_supported = before in MODALS or before in NOT or before in ("to", "a", "an", "the")
            is_be = form in ("is", "was")
            known = argument in DO and base_of_any(form, verb_edits.DO_FORMS[argument]) is not None
            return known and not (
                is_supported or is_be or before == "never" or after in lexicon.NEGATORS or form in ("can", "will")
            )
        case "ADVERB":
            is_finite = any(base_of(form, tense) for tense in verb_edits.DO_FORMS.values())
            return (is_finite or form in AUXILIARIES) and form[0] != "'" and before not in ("to", "a", "the")
        case "DROP_NOT":
            return form in NOT
        case "MODAL":
            is_present = form in AUXILIARIES or bool(base_of(form, "s") or base_of(form, "base"))
            return is_present and form not in ("was", "were", "did", "had", "be") and before != "to"
        case "MODAL_HAVE":
            return form in ("were", "'s") or base_of(form, "past") is not None
        case "DROP_MODAL":
            return form in MODALS
        case "DROP_VERB":
            return form in lexicon.RAISING_VERBS
        case "DROP_FRAME":
            return form in lexicon.FRAME_WORDS
        case "FORM" if argument == "plural":
            return form == "was" or base_of(form, "s") is not None
        case "FORM":
            return bool(base_of(form, "s") or base_of(form, "past") if argument == "base" else base_of(form, "base"))
        case "DELETE":
            return form in lexicon.DELETABLE and (form != "at" or after == "all")
        case "SWAP":
            return form in lexicon.SWAPS
        case "REPLACE":
            return form in _REPLACEABLE.get(argument, ())
        case "BEFORE":
            return form != "n't" and (form[0].isalnum() or form in ('"', "$"))
        case "AFTER":
            is_host = form in AUXILIARIES or form in lexicon.FUSED_COPULAS
            return after != "n't" and (is_host or (argument in ("not", "perhaps") and form[-1].isalnum()))
    return general_edits.fits(operation, argument, form)


def adds_cue(tag: str) -> bool:
    return tag.startswith(("NOT", "DO_NOT", "MODAL", "ADVERB", "BEFORE", "AFTER"))


def _agree(edits: Mapping[int, str]) -> bool:
    """Reject sets that only a tagger's slip makes: a doubled insertion, or agreement with no edited verb."""
    operations = [tag.partition(":")[0] for tag in edits.values()]
    added_at = [index for index, tag in edits.items() if adds_cue(tag)]
    if any(right - left < 2 for left, right in itertools.pairwise(added_at)):
        return False
    verb_edit = ("DO_NOT", "DROP_NOT", "MODAL", "DROP_MODAL", "DROP_VERB")
    return all(
        any(earlier in (("SWAP",) if tag == "FORM:plural" else verb_edit) for earlier in operations[:place])
        for place, tag in enumerate(edits.values())
        if tag.startswith("FORM")
    )


def _phrase_end(draft: Draft, index: int) -> int:
    """The last word of the fixed phrase ("at all", "no longer") that starts at `index`."""
    return index + (f"{draft.form(index)} {draft.form(index + 1)}" in lexicon.PHRASES)


def _delete(draft: Draft, index: int, _: str) -> None:
    last = _phrase_end(draft, index)
    if draft.form(index) == "any" and draft.form(last + 1)[:1].isalnum():
        last = index  # "any more money"
    if draft.form(index) in lexicon.HEDGE_ADVERBS and draft.form(index - 1) in ("most", "very", "quite"):
        index -= 1
    draft.delete(*range(index, last + 1))


def _swap(draft: Draft, index: int, _: str) -> None:
    phrase = f"{draft.form(index)} {draft.form(index + 1)}"
    if draft.form(index) in MODALS:
        verb_edits.drop_well(draft, index)
    if phrase in lexicon.SWAPS:
        draft.delete(index + 1)
        draft.replace(index, lexicon.SWAPS[phrase])
    elif draft.form(index) in MODALS and draft.form(index + 1) == "n't":
        draft.delete(index + 1)
        draft.replace(index, "won't")
    else:
        draft.replace(index, lexicon.SWAPS[draft.form(index)])


def _insert_before(draft: Draft, index: int, new: str) -> None:
    if draft.form(index).startswith("'"):
        raise CannotEdit
    draft.insert_before(index, new)


def _insert_after(draft: Draft, index: int, new: str) -> None:
    draft.insert_after(index + (draft.form(index + 1) in ("thus", "therefore")), new)


OPERATIONS: dict[str, Operation] = {
    "NOT": verb_edits.negate_auxiliary,
    "DO_NOT": verb_edits.negate_with_do,
    "ADVERB": verb_edits.add_adverb,
    "DROP_NOT": verb_edits.drop_not,
    "MODAL": verb_edits.add_modal,
    "MODAL_HAVE": verb_edits.add_perfect_modal,
    "DROP_MODAL": verb_edits.drop_modal,
    "DROP_VERB": verb_edits.drop_raising_verb,
    "DROP_FRAME": verb_edits.drop_frame,
    "FORM": verb_edits.reinflect,
    "DELETE": _delete,
    "SWAP": _swap,
    "REPLACE": Draft.replace,
    "BEFORE": _insert_before,
    "AFTER": _insert_after,
    **general_edits.OPERATIONS,
}
