"""Hedges of every strength: the certainty that each wording stands for, and the tags that write it."""

from collections.abc import Iterator
from math import exp
from random import Random

from mightnot.editing.differences import Wording, differences
from mightnot.editing.teacher.clauses import Clause
from mightnot.editing.teacher.hedging import with_adverb, with_frame, with_modal
from mightnot.editing.teacher.parsing import Parse
from mightnot.text.lexicon import NOT, phrase_set

# The longer wordings come first, since they hold shorter ones.
CERTAINTY_OF = {
    wording: certainty
    for certainty, wordings in (
        (0.25, "might possibly"),
        (0.92, "almost certainly"),
        (0.85, "most likely"),
        (0.76, "probably, likely"),
        (0.72, "i think, i believe, presumably"),
        (0.64, "apparently, reportedly"),
        (0.59, "seems, seem, seemed, appears, appear, appeared, suggests, suggest, suggested"),
        (0.52, "may"),
        (0.43, "perhaps, maybe"),
        (0.38, "might, could"),
        (0.36, "possibly"),
    )
    for wording in sorted(phrase_set(wordings))
}
LOWEST, HIGHEST, SPREAD = 0.12, 0.96, 0.04
_SUGGESTING = {
    shown: suggested
    for showing, suggested in (
        ("show prove demonstrate confirm", "suggest"),
        ("shows proves demonstrates confirms", "suggests"),
        ("showed proved demonstrated confirmed", "suggested"),
    )
    for shown in showing.split()
}


def certainty_added(text: str, hedged: str) -> float | None:
    return CERTAINTY_OF.get(hedge_added(text, hedged))


def hedge_added(text: str, hedged: str) -> str:
    """Empty if it is none of the graded ones."""
    old, new = Wording(text), Wording(hedged)
    added = " ".join(new.forms[at] for change in differences(old.forms, new.forms) for at in change.new)
    added = added.replace("think", "i think").replace("believe", "i believe")  # the "I" may pass for the text's own
    return next((wording for wording in CERTAINTY_OF if f" {wording} " in f" {added} "), "")


def graded_hedge(clause: Clause, parse: Parse, formal: bool, rng: Random) -> tuple[float, dict[int, str]] | None:
    """A random certainty, and tags that hedge the clause about so strongly."""
    options = list(_wordings(clause, parse, formal))
    if not options:
        return None
    certainty = rng.uniform(LOWEST, HIGHEST)
    gaps = [((CERTAINTY_OF[wording] - certainty) / SPREAD) ** 2 for wording, _ in options]
    return certainty, rng.choices(options, [exp(min(gaps) - gap) for gap in gaps])[0][1]


def _wordings(clause: Clause, parse: Parse, formal: bool) -> Iterator[tuple[str, dict[int, str]]]:
    def reworded(tags: dict[int, str], old: str, new: str) -> dict[int, str]:
        return {
            index: f"WRITE:{new}" if tag == f"REPLACE:{old}" and new != old else tag.replace(f":{old}", f":{new}")
            for index, tag in tags.items()
        }

    finite, head = clause.finite, clause.head
    if head is finite and head.form in _SUGGESTING and head.kids("ccomp"):
        yield from [(_SUGGESTING[head.form], {head.i: f"WRITE:{_SUGGESTING[head.form]}"})] * 8
    adverb, modal, frame = with_adverb(clause), with_modal(clause), with_frame(clause, parse, formal)
    is_own = clause.subject is not None and clause.subject.form in ("i", "we")
    can_seem = finite.tag != "MD" and finite.near(1).form not in NOT and not is_own and not finite.form.startswith("'")
    if isinstance(modal, dict):
        yield from ((wording, reworded(modal, "might", wording)) for wording in ("may", "might", "might possibly"))
        verb = "appear" if formal else "seem"
        if can_seem and clause.tense != "past" and modal[finite.i] == "MODAL:might":
            verb += "s" * (clause.tense == "s")
            yield verb, reworded(modal, "might", f"{verb} to")
        elif can_seem and head is finite and clause.tense == "past" and not head.kids("conj"):
            yield f"{verb}ed", {finite.i: f"GOVERN:{verb}ed to"}
    if isinstance(adverb, dict):
        wordings = ["almost certainly", "most likely", "probably"]
        wordings += [] if can_seem and isinstance(modal, dict) else ["apparently"]
        wordings += [] if isinstance(modal, dict) else ["possibly"]
        yield from ((wording, reworded(adverb, "probably", wording)) for wording in wordings)
    if isinstance(frame, dict) and is_own and not formal:
        yield from [("i think", frame)] * 8
