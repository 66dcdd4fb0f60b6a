"""The easy bulk of the rewriter's lessons, by rule: simple sentences, single claims, and hedges of every strength."""

from collections.abc import Iterator
from random import Random

from mightnot.editing.aligner import align
from mightnot.editing.differences import Wording, differences
from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.tags import apply_tags
from mightnot.editing.teacher.claims import Claim, cue_tokens, find_claims
from mightnot.editing.teacher.clauses import FINITE_TAGS, Clause, Ruling, clause_of, main_clause
from mightnot.editing.teacher.grades import graded_hedge
from mightnot.editing.teacher.hedging import remove_hedges, with_adverb, with_modal
from mightnot.editing.teacher.negation import inside_frame, negate_clause, remove_negation
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.moves import Lesson, Move, latent_of
from mightnot.schema.rows import Edit, Row
from mightnot.text.lexicon import word_set

LONGEST_SIMPLE = 16
# With one of these, an edit may clash with the rest of the sentence, which rules cannot tell.
_LINKS = word_set('but so because although though yet however since and or ; : " even despite')
_FAR_REACHING = word_set("but not no none")
_WIDE_CUES = word_set("can could would 'd should must if unless whether or either")


def has_wide_cue(parse: Parse) -> bool:
    return any(token.form in _WIDE_CUES for token in parse.tokens)


def edit_of(row: Row, factor: str) -> Edit | None:
    return next((edit for edit in row.edits if edit.factor == factor and not edit.variant), None)


def sentence_lessons(row: Row, parse: Parse) -> Iterator[Lesson]:
    """`row` has the teacher's labels and edits."""
    is_simple = len(parse.tokens) <= LONGEST_SIMPLE and _LINKS.isdisjoint(token.form for token in parse.tokens)
    tags = edit.tags if is_simple and (edit := edit_of(row, NEGATION.name)) else None
    if tags and apply_mended(row.text, parse.words, tags) == apply_tags(row.text, parse.words, tags):
        yield Lesson(Move(NEGATION.name, int(not row.labels[NEGATION.field])), tags)
    # The judged rows remove real hedges only, so what to do with "if" and "would" comes from here.
    if (edit := edit_of(row, UNCERTAINTY.name)) and row.labels[UNCERTAINTY.field] and has_wide_cue(parse):
        move = Move(UNCERTAINTY.name, 0)
        yield from [Lesson(move, refusal=edit.refusal)] if edit.refusal else _sure(move, edit.tags, parse)


def graded_lesson(parse: Parse, formal: bool, rng: Random) -> Iterator[Lesson]:
    clause = main_clause(parse)
    if not clause or clause.mood not in ("statement", "subjectless") or parse.tokens[-1].form == "?":
        return
    if graded := graded_hedge(inside_frame(clause, parse), parse, formal, rng):
        move = Move(UNCERTAINTY.name, round(latent_of(graded[0]), 3), graded=True)
        yield from _sure(move, graded[1], parse)


def aimed_lessons(row: Row, parse: Parse, formal: bool, rng: Random) -> Iterator[Lesson]:
    """One for each claim's polarity, and a few for their hedges."""
    claims = find_claims(row, parse)
    is_unlinked = _LINKS.isdisjoint(token.form for token in parse.tokens)
    for claim in claims:
        clause = _own_clause(claim, parse)
        ruling = remove_negation(parse, claim.negators) if claim.negators else _negate(claim, clause, parse)
        mends = claim.is_main and is_unlinked and rng.random() < 0.25
        yield from _sure(Move(NEGATION.name, int(not claim.negators), False, _aim(claim, rng), mends), ruling, parse)
        if claim.hedges:
            move = Move(UNCERTAINTY.name, 0, True, _aim(claim, rng))
            yield from _sure(move, remove_hedges(parse, claim.hedges), parse)
        elif clause and clause.mood == "statement" and _is_asserted(claim) and rng.random() < 0.4:
            yield from _aimed_hedge(clause, _aim(claim, rng), parse, formal, rng)
    owned = [cue for claim in claims for cue in claim.negators]
    for cue in cue_tokens(row, parse, NEGATION.name):
        if cue not in owned or cue.form == "no":
            denied = next((token for token in (*cue.kids("pobj", "pcomp"), cue.head) if token.i > cue.i), cue)
            yield from _sure(Move(NEGATION.name, 0, at=denied.i), remove_negation(parse, [cue]), parse)


def _aimed_hedge(clause: Clause, at: int, parse: Parse, formal: bool, rng: Random) -> Iterator[Lesson]:
    if rng.random() < 0.5:
        modal = with_modal(clause)
        ruling = _with_may(modal) if isinstance(modal, dict) and rng.random() < 0.35 else with_adverb(clause)
        yield from _sure(Move(UNCERTAINTY.name, 1, at=at), ruling, parse)
    elif graded := graded_hedge(clause, parse, formal, rng):
        yield from _sure(Move(UNCERTAINTY.name, round(latent_of(graded[0]), 3), True, at), graded[1], parse)


def _with_may(tags: dict[int, str]) -> dict[int, str]:
    return {index: tag.replace(":might", ":may") for index, tag in tags.items()}


def _sure(move: Move, ruling: Ruling, parse: Parse) -> Iterator[Lesson]:
    if ruling == "fixed_cue":
        yield Lesson(move, refusal="fixed_cue")
    elif isinstance(ruling, dict) and (text := apply_tags(parse.text, parse.words, ruling)) not in (None, parse.text):
        yield from _mended(Lesson(move, dict(sorted(ruling.items())), good=(str(text),)), parse)


def _mended(lesson: Lesson, parse: Parse) -> Iterator[Lesson]:
    """A mend inside the claim is needed, and one that reaches the subject or another clause is not."""
    mended = apply_mended(parse.text, parse.words, lesson.tags or {}) or lesson.good[0]
    old, new = Wording(lesson.good[0]).forms, Wording(mended).forms
    changed = {
        form
        for gone, written in differences(old, new)
        for form in (*(old[at] for at in gone), *(new[at] for at in written))
    }
    if not changed or not changed.isdisjoint(_FAR_REACHING):
        yield lesson
    elif tags := align(parse.text, mended):
        yield Lesson(lesson.move, tags, good=(mended,))


def _aim(claim: Claim, rng: Random) -> int:
    """Any word of the verb group, and now and then the predicate."""
    words = [*claim.verbs, claim.head, *claim.head.kids("neg")]
    predicates = claim.head.kids("acomp", "attr")
    return rng.choice(predicates if predicates and rng.random() < 0.15 else words).i


def _own_clause(claim: Claim, parse: Parse) -> Clause | None:
    """None for a verb that has no tense of its own."""
    head = claim.head
    shares_auxiliary = head.dep == "conj" and head.tag == "VB" and len(claim.verbs) == 1 and not head.kids("nsubj")
    if claim.is_main and (main := main_clause(parse)) and main.head is head:
        return main
    return None if shares_auxiliary or claim.verbs[0].tag not in FINITE_TAGS else clause_of(head, parse)


def _negate(claim: Claim, clause: Clause | None, parse: Parse) -> Ruling:
    if clause:
        ruling = negate_clause(clause, parse)
        # A later verb is another claim, so it keeps its form.
        return {at: tag for at, tag in ruling.items() if tag != "FORM:base"} if isinstance(ruling, dict) else None
    first = _first_of_infinitive(claim)
    is_plain = claim.verbs[0].tag in ("VBG", "VBN") or first.tag == "TO"
    return {first.i: "BEFORE:not"} if is_plain and first.near(-1).form not in ("not", "n't", "have", "has") else None


def _first_of_infinitive(claim: Claim) -> Token:
    return min([*claim.head.kids("aux"), *claim.verbs], key=lambda token: token.i)


def _is_asserted(claim: Claim) -> bool:
    marks = {word.form for word in claim.head.kids("mark", "advmod")}
    return marks.isdisjoint(("if", "unless", "whether", "when", "until", "before", "after", "once", "how", "where"))
