"""Rules that add a hedge in three wordings, and that remove every hedge."""

from mightnot.editing.teacher.clauses import (
    FINITE_TAGS,
    SUBJECT_DEPS,
    Clause,
    Ruling,
    clause_of,
    first_word,
    fused_copula,
    is_plural,
    is_question,
    main_clause,
    shared_verbs,
    subject_of,
)
from mightnot.editing.teacher.cues import BELIEFS, CONDITIONS, NEGATIVE_SUBJECTS, SEEMING, SUGGESTIONS
from mightnot.editing.teacher.fragments import prefix_fragment
from mightnot.editing.teacher.negation import agreeing_verbs, inside_frame, negate_clause
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.text.lexicon import (
    BE,
    BOOSTERS,
    DO,
    HEDGE_ADJECTIVES,
    HEDGE_ADVERBS,
    MODALS,
    NOT,
    SWAPS,
    word_set,
)

_PEOPLE = word_set("i you we")
_STATES = word_set("be have need know like love think seem")
_OPINIONS = word_set("recommend suggest advise prefer")
_PLANS = word_set("buy purchase order use stay come go return eat visit shop")
_FUTURE = word_set("tomorrow tonight soon later next someday eventually future")
_EFFECTS = word_set(
    """cause lead result explain contribute play provide represent reflect account affect help serve increase
    reduce induce inhibit regulate mediate act make mean become damage indicate"""
)
_PREDICTIONS = word_set("work last fit do help suffice")


def add_hedges(parse: Parse, formal: bool = False, clinical: bool = False) -> list[Ruling]:
    """The rulings for an adverb, a modal and an opening frame, the most natural first."""
    if copula := fused_copula(parse):
        return [{copula.i: "AFTER:probably"}, "no_wording", {copula.i: "BEFORE:i think"}]
    clause = main_clause(parse)
    if clause is None:
        adverb = prefix_fragment(parse, "probably", clinical)
        if not isinstance(adverb, dict):
            return [adverb] * 3
        return [adverb, "no_wording", prefix_fragment(parse, "perhaps", clinical)]
    if clause.mood == "question" or is_question(parse):
        return [_in_question(clause, parse), "question", "question"]
    clause = inside_frame(clause, parse)
    if clause.head.form == "thank":
        return ["no_statement"] * 3
    if (clause.finite.near(-2).form, clause.finite.near(-1).form) == ("not", "only"):
        return ["no_wording"] * 3
    if clause.mood == "command" and clinical:
        return [None] * 3
    if clause.mood == "command":
        start = _clause_start(clause)
        if clause.finite.near(-1).form == "please":
            return ["no_wording"] * 3
        return [{start.i: "BEFORE:maybe"}, "no_wording", {start.i: "BEFORE:perhaps"}]
    if (
        any(word.form in ("sure", "certain", "positive") for word in clause.head.kids("acomp"))
        and not clinical
        and not formal
    ):
        return ["no_wording"] * 3
    adverb, modal, frame = with_adverb(clause), with_modal(clause), with_frame(clause, parse, formal)
    # Of their own deeds and feelings, people say "I think I liked it" rather than "I probably liked it".
    is_own = clause.subject is not None and clause.subject.form == "i" and clause.finite.form not in MODALS
    return [frame, modal, adverb] if is_own and isinstance(frame, dict) else [adverb, modal, frame]


def remove_hedges(parse: Parse, cues: list[Token]) -> Ruling:
    if any(cue.form in CONDITIONS for cue in cues):
        return "conditional"
    if not cues:
        return "conditional" if any(word.form in CONDITIONS for word in parse.tokens) else None
    if is_question(parse) and any(cue.form not in HEDGE_ADVERBS for cue in cues):
        return "question"
    tags: dict[int, str] = {}
    for cue in cues:
        own = _remove_cue(cue, parse)
        if own is None:
            return "fixed_cue"
        tags |= own
    return tags


def _in_question(clause: Clause, parse: Parse) -> Ruling:
    """Only a question that asks yes or no takes a hedge: "Is it perhaps broken?"."""
    if clause.subject is None or first_word(parse) is not clause.finite or clause.subject.i < clause.finite.i:
        return "question"
    last = clause.subject.subtree()[-1]
    return {last.i: "AFTER:perhaps"} if last.near(1).form[:1].isalnum() else "question"


def _booster(clause: Clause) -> Token | None:
    beside = (clause.finite.near(-1), clause.finite.near(1), clause.head.near(-1))
    return next((word for word in beside if word.form in BOOSTERS), None)


def _has_negative_subject(clause: Clause) -> bool:
    opener = clause.subject.subtree()[0].form if clause.subject else ""
    return opener in NEGATIVE_SUBJECTS or opener in ("no", "neither", "not")


def _clause_start(clause: Clause) -> Token:
    if clause.subject is not None:
        return next(word for word in clause.subject.subtree() if word.form[0].isalnum() or word is clause.subject)
    start = clause.finite
    while start.near(-1).tag == "RB" and start.near(-1).form not in ("so", "then", "now"):
        start = start.near(-1)
    return start


def with_adverb(clause: Clause) -> Ruling:
    finite, following = clause.finite, clause.finite.near(1)
    if booster := _booster(clause):
        return {booster.i: "REPLACE:probably"}
    if _has_negative_subject(clause) and clause.subject is not None and clause.subject.i < finite.i:
        return {_clause_start(clause).i: "BEFORE:probably"}
    fused = following.form == "n't" or (following.form == "not" and finite.form == "can")
    is_stressed = finite.form in DO or not (following.form[:1].isalnum() or following.form in ('"', "$"))
    if clause.has_auxiliary and not fused and not is_stressed:
        return {finite.i: "AFTER:probably"}
    return {finite.i: "ADVERB:probably"}


def with_modal(clause: Clause) -> Ruling:
    finite = clause.finite
    other_modal = finite.form in MODALS and finite.form not in ("will", "wo", "'ll", "shall")
    pluperfect = finite.form == "had" and clause.has_auxiliary
    if _has_negative_subject(clause):
        return "no_wording"
    if other_modal or pluperfect or _booster(clause) or (clause.head.form == "got" and clause.has_auxiliary):
        return "no_wording"
    if clause.subject is not None and clause.subject.i > finite.i:
        return "no_wording"
    is_has = (
        finite.form == "'s" and finite.dep == "aux" and (clause.head.tag == "VBN" or len(clause.head.kids("aux")) > 1)
    )
    if clause.tense != "past" and not is_has:
        return {finite.i: "MODAL:might"} | agreeing_verbs(clause)
    if not clause.has_auxiliary and any(
        verb.tag != "VBN" and not verb.form.endswith("ed") for verb in shared_verbs(clause.head)
    ):
        return "no_wording"
    return {finite.i: "MODAL_HAVE:might"}


def with_frame(clause: Clause, parse: Parse, formal: bool) -> Ruling:
    subject = clause.subject
    if subject is None or subject.i > clause.finite.i or subject.tag.startswith("W") or _booster(clause):
        return "no_wording"
    if clause.head.kids("mark") or any(
        word.tag.startswith("W") for word in [first_word(parse)] if word and word.head is clause.head
    ):
        return "no_wording"
    start = _clause_start(clause)
    lead_in = [word.form for word in parse.tokens[start.i : clause.finite.i]]
    if ":" in lead_in or (lead_in[-1:] == [","] and lead_in.count(",") == 1) or start.near(-1).tag == "NNP":
        return "no_wording"
    if start.near(-1).form == '"' and lead_in.count('"') % 2:
        start = start.near(-1)
    return {start.i: "BEFORE:perhaps" if formal else "BEFORE:i think"}


def _remove_cue(cue: Token, parse: Parse) -> dict[int, str] | None:
    form, before, following = cue.form, cue.near(-1), cue.near(1)
    if form in MODALS:
        return _remove_modal(cue)
    if form in ("possible", "probable", "likely") and following.form == "that":
        return None if before.form in NOT or before.form == "less" else {cue.i: "DROP_FRAME:that"}
    if form in HEDGE_ADVERBS or form in HEDGE_ADJECTIVES:
        is_compared = before.form in ("more", "less", "as", "how")
        is_predicate = is_compared or (form, following.form) == ("likely", "to")
        if is_predicate and not is_compared and before.form in BE:
            return {cue.i: "SWAP"}
        is_alone = form == "likely" and before.form in BE | NOT and not following.form[:1].isalnum()
        return None if is_predicate or is_alone or following.form in ("and", "or") else {cue.i: "DELETE"}
    if form in SEEMING:
        return _remove_seeming(cue, parse)
    if form in BELIEFS:
        subjects = cue.kids(*SUBJECT_DEPS)
        is_speaker = subjects[0].form in ("i", "we") if subjects else cue is first_word(parse)
        if is_speaker:
            return None if following.form == "so" else _remove_frame(cue, parse)
        is_plain = not cue.kids("neg") and not any(aux.form in MODALS for aux in cue.kids("aux"))
        is_reported = bool(subjects) and subjects[0].form != "you" and form in SWAPS
        if not (is_plain and is_reported):
            return None
        return {cue.i: "REPLACE:known" if cue.kids("auxpass") else "SWAP"}
    if form in SUGGESTIONS and (cue.tag == "VBN" or following.form[-3:] == "ing"):
        return None
    if form == "suggested" and following.form != "that":
        return None
    return {cue.i: "SWAP"} if form in SWAPS else None


def _present_tense(verb: Token) -> str:
    return "present" if is_plural(subject_of(verb)) else "s"


def _past_tense(verb: Token, is_be: bool) -> str:
    subject = subject_of(verb)
    return "past_plural" if is_be and subject and subject.form != "i" and is_plural(subject) else "past"


def _remove_modal(modal: Token) -> dict[int, str] | None:
    form, head = modal.form, modal.head
    group = [word for word in (*head.kids("aux", "auxpass"), head) if word.i > modal.i]
    subject = subject_of(head)
    if modal.dep != "aux" or not group or modal.near(1).form in ("as", "rather", "of") or modal.near(1) is subject:
        return None
    verb = group[0]
    personal = subject is not None and subject.form in _PEOPLE
    if verb.form == "have" and len(group) > 1:
        is_guess = form in ("may", "might", "must")
        return {modal.i: f"DROP_MODAL:{_past_tense(head, group[1].form == 'been')}"} if is_guess else None
    will = {modal.i: "SWAP"}
    if form == "would":
        # Any other "would" is more often a habit or a thing that did not happen than a guess.
        is_own = (personal or subject is None) and head.dep in ("ROOT", "conj", "ccomp")
        if is_own and verb.form in _OPINIONS:
            return None if modal.near(1).form == "never" else {modal.i: "DROP_MODAL:present"}
        is_plan = verb.form in _PLANS and any(word.form == "again" for word in modal.sentence)
        return will if is_own and is_plan else None
    if form == "should":
        return will if verb.form in _PREDICTIONS and not personal else None
    describes = verb.form == "be" and verb is head and not any(w.tag in ("JJR", "RBR") for w in head.subtree())
    if form in ("can", "must") and (personal or not describes):
        return None
    if form == "could":
        is_ability = personal or subject is None or subject.form in ("he", "she", "they") or modal.near(1).form in NOT
        is_past = any(word.tag == "VBD" for word in modal.sentence)
        is_possibility = describes or verb is not head or verb.form in _EFFECTS
        if is_ability or is_past or not is_possibility:
            return None
    if personal and verb.form == "want":
        return None
    is_deed = verb.form not in _STATES or (verb.form, verb.near(1).form) == ("have", "to")
    is_own = personal or (subject is None and verb.form in ("buy", "try", "get", "have"))
    if (is_own and is_deed) or any(word.form in _FUTURE for word in head.subtree()):
        return will
    tense = _present_tense(head)
    tags = {modal.i: f"DROP_MODAL:{tense}"}
    if verb is head and modal.near(1).form not in NOT:
        twins = [twin for twin in shared_verbs(head) if twin.tag == "VB" and (tense == "s" or twin.form == "be")]
        tags |= {twin.i: f"FORM:{tense}" for twin in twins}
    return tags


def _remove_seeming(cue: Token, parse: Parse) -> dict[int, str] | None:
    following = cue.near(1)
    claims = [claim for claim in cue.kids("ccomp", "advcl") if claim.i > cue.i and claim.kids(*SUBJECT_DEPS)]
    opens_claim = following.form in ("that", "like", "as") or following.tag in ("PRP", "DT", "EX")
    to_me = (following.form, cue.near(2).form) == ("to", "me")
    is_aside = cue.near(-1).form == "it" and not following.form[:1].isalnum()
    has_finite_claim = any(word.tag in FINITE_TAGS for claim in cue.kids("ccomp") for word in claim.subtree())
    opens_claim = opens_claim or (has_finite_claim and following.tag[:2] == "NN")
    if (claims and (opens_claim or to_me)) or is_aside:
        subjects = cue.kids(*SUBJECT_DEPS)
        return _remove_frame(cue, parse) if not subjects or subjects[0].form == "it" else None
    if to_me or following.form in ("that", "as") or not following.form[:1].isalnum():
        return None
    if any(aux.form in MODALS for aux in cue.kids("aux")):
        is_unable = following.form == "to" and any(aux.form in ("ca", "can") for aux in cue.kids("aux"))
        return {cue.i: "DROP_VERB:present"} if is_unable else None
    do = next((aux.form for aux in cue.kids("aux") if aux.form in DO), None)
    tense = DO[do] if do else "past" if cue.form.endswith("ed") else "s" if cue.form.endswith("s") else "present"
    if tense == "past":
        tense = _past_tense(cue, following.form != "to" or cue.near(2).form == "be")
    return {cue.i: f"DROP_VERB:{tense}"}


def _remove_frame(cue: Token, parse: Parse) -> dict[int, str] | None:
    link = cue.near(3 if cue.near(1).form == "to" else 1)
    is_link = link.form in ("like", "as") or (link.form == "that" and link.dep == "mark")
    tags = {cue.i: "DROP_FRAME:that" if is_link else "DROP_FRAME"}
    # In "good, I think" and "which I think is good", the frame is an aside.
    is_aside = not cue.near(1).form[:1].isalnum() or cue.near(1).tag in FINITE_TAGS
    is_embedded = cue.dep in ("relcl", "advcl", "xcomp") and not (is_aside and cue.near(-1).form == "i")
    if is_embedded or cue.near(1).form in ("of", "about"):
        return None
    negators = [word for word in cue.children if word.dep == "neg"]
    if not negators:
        return tags
    # "I don't think it works" denies that it works.
    claims = [clause_of(claim, parse) for claim in cue.kids("ccomp")]
    denial = negate_clause(claims[0], parse) if claims and claims[0] and negators[0].form in NOT else None
    return tags | denial if isinstance(denial, dict) else None
