"""The tags that are worth trying where two texts differ."""

from collections.abc import Iterator, Sequence

from mightnot.editing.differences import Difference, Wording
from mightnot.editing.general_edits import CLOSING_MARKS, VERB_FORMS, verb_base
from mightnot.editing.inflection import inflect
from mightnot.editing.tags import tag_fits
from mightnot.text.lexicon import NEGATORS

# An adverb or "not" may stand between a tag's word and the words that it changes.
REACH = 3

_TENSES = ("s", "present", "past", "past_plural")
_ADVERBS = (
    "probably",
    "perhaps",
    "possibly",
    "likely",
    "apparently",
    "reportedly",
    "presumably",
    "almost certainly",
    "most likely",
)
_MODALS = ("might", "may", "could", "might possibly", "seems to", "seem to", "appears to", "appear to")
_OPENERS = ("i think", "maybe", "no", "not", "probable", "possible", *_ADVERBS)
_OPENERS_WITH_ARTICLE = tuple(f"{cue} {article}" for cue in ("not", "probably", "perhaps") for article in ("a", "the"))
_ARGUMENTS = {
    "NOT": ("",),
    "DO_NOT": ("do", "does", "did"),
    "DROP_NOT": ("",),
    "MODAL": _MODALS,
    "MODAL_HAVE": _MODALS,
    "DROP_MODAL": _TENSES,
    "DROP_VERB": _TENSES,
    "DROP_FRAME": ("", "that"),
    "DELETE": ("",),
    "SWAP": ("",),
    "FORM": ("base", "plural", *_TENSES),
    "REPLACE": ("a", "a lot of", "yes", "no", "nobody", "nothing", "each", "known", "while", "probably"),
    "AFTER": ("not", "no", *_ADVERBS),
    "ADVERB": _ADVERBS,
    "BEFORE": _OPENERS + _OPENERS_WITH_ARTICLE,
}
# Of two tags that make one text, the earlier wins.
GRAMMATICAL_TAGS = tuple(
    f"{operation}:{argument}".rstrip(":") for operation, arguments in _ARGUMENTS.items() for argument in arguments
)
_WRITES_ITS_ARGUMENT = ("MODAL", "MODAL_HAVE", "REPLACE", "ADVERB", "AFTER", "BEFORE")
_CHANGES_ITS_WORD = ("DROP_NOT", "DROP_MODAL", "DROP_VERB", "DROP_FRAME", "DELETE", "SWAP", "FORM", "REPLACE")


def grammatical_candidates(source: Wording, target: Wording, found: Sequence[Difference]) -> list[tuple[int, str]]:
    """Each tag that fits a word near a difference and could account for some of it, the preferred first."""
    added = {target.forms[index] for difference in found for index in difference.new}
    # A "not" that moves from "I don't think" to the next verb looks unchanged between two differences.
    added |= {"not"} if found and "not" in target.forms[found[0].new.start : found[-1].new.stop] else set()
    added |= {"a"} if "an" in added else set()
    changed = sorted({index for difference in found for index in difference.old})
    near = {index for old, _ in found for index in range(old.start - REACH, old.stop + REACH)}
    # "Any key fits" is negated at its verb, however far off that is.
    denying = range(len(source.words)) if added & (NEGATORS - {"not"}) else sorted(near)
    candidates = []
    for tag in GRAMMATICAL_TAGS:
        operation, _, argument = tag.partition(":")
        places: Sequence[int] = changed if operation in _CHANGES_ITS_WORD else sorted(near)
        if operation in ("NOT", "DO_NOT"):
            places = denying if added & NEGATORS else ()
        if operation not in _WRITES_ITS_ARGUMENT or added.issuperset(argument.split()[:2]):
            candidates += [(index, tag) for index in places if tag_fits(tag, source.words, index)]
    return candidates


def general_tags(edited: Wording, target: Wording, difference: Difference, lower: bool) -> Iterator[tuple[int, str]]:
    """The general tags that would mend one difference, by the places of `edited`'s words."""

    def spelled(places: range) -> str:
        words = target.text[target.words[places[0]].start : target.words[places[-1]].end]
        if target.words[places[0]].text.lower() != target.forms[places[0]]:  # half a contraction cannot stand alone
            words = "".join(target.spaced[places.start : places.stop]).strip()
        return words.lower() if lower else words

    old, new = difference
    if old and len(new) > 1 and target.forms[new[0]] in CLOSING_MARKS and edited.forms[old[0]][0].isalnum():
        yield old.start - 1, f"APPEND:{spelled(new[:1])}"
        new = new[1:]
    if not old:
        following = edited.forms[old.start] if old.start < len(edited.forms) else "."
        leans_left = old.start and (following in CLOSING_MARKS or target.forms[new[0]] in CLOSING_MARKS)
        yield (old.start - 1, f"APPEND:{spelled(new)}") if leans_left else (old.start, f"PREPEND:{spelled(new)}")
        return
    if new:
        verb, written = verb_base(edited.forms[old[-1]]), target.forms[new[-1]]
        form = next((form for form in VERB_FORMS if verb and inflect(verb, form) == written), None)
        if form and len(new) == 1:
            yield old[-1], f"INFLECT:{form}"
            old = old[:-1]
        elif form == "base":
            yield old[-1], f"GOVERN:{spelled(new[:-1])}"
            old = old[:-1]
        else:
            yield old[0], f"WRITE:{spelled(new)}"
            old = old[1:]
    yield from ((index, "ERASE") for index in old)
