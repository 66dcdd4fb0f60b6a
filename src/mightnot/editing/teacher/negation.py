"""Rules that add a negation at the main verb, and that remove every negation."""

from mightnot.editing.inflection import base_of, is_verb
from mightnot.editing.teacher.clauses import (
    FINITE_TAGS,
    Clause,
    Ruling,
    clause_of,
    first_word,
    fused_copula,
    is_plural,
    main_clause,
    shared_verbs,
    subject_of,
    takes_article,
)
from mightnot.editing.teacher.cues import NEGATIVE_SUBJECTS
from mightnot.editing.teacher.fragments import prefix_fragment
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.text.lexicon import BE, CONTRACTIONS, DO, IDIOMS, NEGATORS, NOT, POLARITY_ENDS, SWAPS, word_set

_DO_FOR_TENSE = {tense: do for do, tense in DO.items()}
# "I guess it works" is denied inside the frame: nobody says "I don't guess".
_UNDENIABLE_FRAMES = word_set("guess hope suppose suspect assume wish bet admit reckon")
_ALREADY_LIMITING = word_set("only barely hardly rarely seldom scarcely")
# "I can't wait" is an idiom with nothing after it, too.
_UNREMOVABLE = IDIOMS | {"not wait"}
_QUANTITIES = word_set(
    "many several few little much enough lots plenty tons loads numerous something someone somebody one"
)
_UNIVERSALS = word_set("everyone everybody everything every all")
_COMPARATIVES = ("JJR", "RBR")


def add_negation(parse: Parse, clinical: bool = False) -> Ruling:
    if parse.tokens[-1].form == "yes" and parse.tokens[-1].near(-1).form in (":", "-", "?", "="):
        return {len(parse.tokens) - 1: "REPLACE:no"}
    if copula := fused_copula(parse):
        return {copula.i: "AFTER:not"}
    clause = main_clause(parse)
    if clause is None:
        return prefix_fragment(parse, "not", clinical)
    if clause.head.form == "thank":
        return "no_statement"
    return negate_clause(inside_frame(clause, parse), parse)


def negate_clause(clause: Clause, parse: Parse) -> Ruling:
    finite = clause.finite
    asks_who = clause.subject is not None and clause.subject.form == "who" and clause.subject.i < finite.i
    if clause.mood == "question" and not (asks_who and finite.form not in BE):
        return _negate_question(clause, parse)
    if finite.form == "let" and finite.near(1).form in ("'s", "us"):
        return {finite.i + 1: "AFTER:not"}
    neighbour = finite.near(1 if clause.has_auxiliary else -1)
    if neighbour.form in _ALREADY_LIMITING or finite.near(1).form in (*NEGATORS, "yet"):
        return "no_wording"
    if _states_bare_existence(clause):
        return {finite.i: "AFTER:no"}
    if clause.subject is not None and clause.subject.i < finite.i:
        opener = clause.subject.subtree()[0]
        if opener.form in _UNIVERSALS and opener.near(1).form not in ("i", "you", "we", "it", "that", "in"):
            return {opener.i: "BEFORE:not"}
    if clause.has_auxiliary:
        tags = {finite.i: "NOT"}
    else:
        tags = {finite.i: f"DO_NOT:{_DO_FOR_TENSE[clause.tense]}"} | agreeing_verbs(clause)
    return tags | _negative_polarity(clause)


def agreeing_verbs(clause: Clause) -> dict[int, str]:
    """In "opens the door and walks in", a new auxiliary governs both verbs. After "but" it does not."""
    if clause.has_auxiliary or clause.tense == "present":
        return {}
    tags = {}
    for verb in shared_verbs(clause.head):
        between = {word.form for word in verb.sentence[clause.head.i : verb.i]}
        is_apart = between & {"but", "yet", "so", ";"} or (verb.near(-2).form, verb.near(-1).form) == (",", "and")
        if is_apart or verb.form in BE or verb.kids("neg") or not base_of(verb.form, clause.tense):
            break
        tags[verb.i] = "FORM:base"
    return tags


def remove_negation(parse: Parse, cues: list[Token]) -> Ruling:
    if not cues:
        results = [word for word in parse.tokens if word.form in ("negative", "denied") and word.dep != "amod"]
        return {word.i: "SWAP" for word in results} or None
    tags: dict[int, str] = {}
    for cue in cues:
        own = _remove_cue(cue)
        if own is None:
            return "fixed_cue"
        tags = _positive_polarity(cue) | tags | own
    return tags


def inside_frame(clause: Clause, parse: Parse) -> Clause:
    head = clause.head
    speech = next((verb for verb in (head, *head.kids("xcomp")) if verb.form in ("say", "admit")), None)
    if speech and clause.finite.form in ("must", "have"):
        head = speech
    elif head.form not in _UNDENIABLE_FRAMES:
        return clause
    inner = [clause_of(claim, parse) for claim in head.kids("ccomp")]
    return inner[0] if inner and inner[0] else clause


def _states_bare_existence(clause: Clause) -> bool:
    """As in "there is evidence", which takes "no" better than "not"."""
    opener = clause.finite.near(1)
    is_bare = opener.tag in ("NN", "NNS", "JJ") and opener.form not in _QUANTITIES
    nouns = [noun for noun in clause.head.kids("attr") if noun.subtree()[0] is opener]
    return clause.finite is clause.head and clause.finite.near(-1).form == "there" and is_bare and bool(nouns)


def _negate_question(clause: Clause, parse: Parse) -> Ruling:
    opener = first_word(parse)
    asks_whether = opener is clause.finite or (opener is not None and opener.form == "why")
    if not asks_whether or clause.subject is None or (clause.finite.form in DO and clause.finite is clause.head):
        return "question"
    if clause.finite.form in CONTRACTIONS:
        return {clause.finite.i: "NOT"}
    return {clause.subject.subtree()[-1].i: "AFTER:not"}


def _negative_polarity(clause: Clause) -> dict[int, str]:
    tags = {}
    for noun in clause.head.kids("dobj", "attr"):
        if noun.form in ("something", "someone", "somebody") and (noun.dep == "dobj" or clause.head.kids("expl")):
            tags[noun.i] = "SWAP"
        if noun.dep == "dobj" or clause.head.kids("expl"):
            tags |= {word.i: "SWAP" for word in noun.kids("det") if word.form == "some"}
    for adjective in clause.head.kids("acomp", "advmod"):
        tags |= {word.i: "SWAP" for word in adjective.kids("advmod") if word.form == "pretty"}
    for word in clause.head.kids("advmod"):
        if word.form == "too" and word.i > clause.head.i and not word.near(1).form[:1].isalnum():
            tags[word.i] = "SWAP"
    return {index: tag for index, tag in tags.items() if index > clause.finite.i}


def _remove_cue(cue: Token) -> dict[int, str] | None:
    form, following = cue.form, cue.near(1)
    if cue.is_in(_UNREMOVABLE):
        return None
    if form in NOT:
        return _remove_not(cue)
    if form == "no":
        return _remove_no(cue)
    if form == "never":
        return None if cue.near(-1).form in ("like", "than", "or") else {cue.i: "DELETE"}
    if form == "without":
        if cue.near(-1).form in ("do", "live", "go", "be") or not following.form[:1].isalnum():
            return None
        return {cue.i: "REPLACE:while" if cue.kids("pcomp") else "SWAP"}
    if form in ("neither", "nor"):
        return _remove_neither(cue)
    if form.startswith("fail"):
        tense = {"VBZ": "s", "VBP": "present", "VBD": "past"}.get(cue.tag)
        return {cue.i: f"DROP_VERB:{tense}"} if tense else None
    if form.startswith("lack") and not cue.kids("dobj"):
        return None
    return {cue.i: "SWAP"} if form in SWAPS or form in NEGATIVE_SUBJECTS else None


def _remove_not(cue: Token) -> dict[int, str] | None:
    host, following = cue.near(-1), cue.near(1)
    is_tag_question = cue.near(-2).form == "," and cue.near(2).form == "?"
    if host.form in ("ai", "dare") or is_tag_question:
        return None
    if cue.i == 0 and following.form == "sure":
        return None
    if (following.form, cue.near(2).form) == ("help", "but") or following.form == "until":
        return None
    if not following.form[:1].isalnum() and following.form != '"' and host.tag[:2] not in ("VB", "MD"):
        return None
    if _is_corrected(cue) or any(word.form == "until" for word in cue.head.children):
        return None
    if following.form == "that" and cue.near(2).tag in ("PRP", "EX"):
        return None
    tags = {cue.i: "DROP_NOT"}
    if host.form in ("does", "did") and host.head is not host and host.dep == "aux" and following.tag != "PRP":
        tags |= {verb.i: f"FORM:{DO[host.form]}" for verb in shared_verbs(host.head) if verb.tag == "VB"}
        twin = host.head.near(2)  # often tagged as a noun: "doesn't sing or dance"
        if host.head.near(1).form in ("and", "or", "nor") and is_verb(twin.form, "base"):
            tags[twin.i] = f"FORM:{DO[host.form]}"
    if following.form == "even" or (following.form == "that" and following.tag == "RB"):
        tags[following.i] = "DELETE"
    return tags


def _is_corrected(cue: Token) -> bool:
    """As in "not red but blue" and "isn't bad, just slow", where what follows replaces what was denied."""
    for word in cue.sentence[cue.i + 1 : cue.i + 9]:
        rest = word.sentence[word.i + 1 :]
        if word.form == "but" or (word.form == "," and word.near(1).form in ("just", "only", "rather")):
            return not any(later.tag in FINITE_TAGS for later in rest) and word.near(1).tag[:2] != "VB"
    return False


def _remove_no(cue: Token) -> dict[int, str] | None:
    following = cue.near(1)
    if following.form in ("longer", "one"):
        return {cue.i: "SWAP"}
    if not following.form[:1].isalnum() and following.form != '"':
        return {cue.i: "REPLACE:yes"} if cue.near(-1).form in ("", ":", '"', "-", "?", "=") else None
    if following.form in ("more", "good") or (following.tag in _COMPARATIVES and cue.head is following):
        return None if following.form in ("less", "sooner") or cue.near(2).form == "than" else {cue.i: "DELETE"}
    if cue.head.i < cue.i or cue.near(-1).form in ("a", "the", "or", "by") or following.form == "other":
        return {cue.i: "SWAP"} if following.form == "other" and cue.near(2).form != "than" else None
    if takes_article(cue.head):
        return {cue.i: "REPLACE:a"}
    # "has some interest" and "some problems" stand better than the bare noun does.
    if not cue.near(-1).form[:1].isalnum():
        return {cue.i: "SWAP" if cue.head.tag == "NNS" else "DELETE"}
    return {cue.i: "SWAP" if cue.head is following and cue.near(-1).form not in BE else "DELETE"}


def _remove_neither(cue: Token) -> dict[int, str] | None:
    if cue.form == "nor":
        is_inverted = cue.near(1).tag in ("MD", "VBZ", "VBP", "VBD") and cue.near(2).tag in (
            "PRP",
            "DT",
            "EX",
        )
        return None if is_inverted or cue.i == 0 else {cue.i: "SWAP"}
    if not any(word.form == "nor" for word in cue.sentence[cue.i :]):
        is_determiner = cue.dep == "det" or cue.near(1).form == "of"
        return {cue.i: "REPLACE:each"} if is_determiner else None
    verb = cue.head.head
    if cue.head.dep.startswith("nsubj") and not is_plural(subject_of(verb)):
        finite = next(iter(verb.kids("aux", "auxpass")), verb)
        if finite.tag == "VBZ" or finite.form == "was":
            return {cue.i: "SWAP", finite.i: "FORM:plural"}
    return {cue.i: "SWAP"}


def _positive_polarity(cue: Token) -> dict[int, str]:
    """Mend the words that only the negation allowed: any, ever, yet, at all, either."""
    tags = {}
    for word in _scope(cue):
        form, before, following = word.form, word.near(-1), word.near(1)
        ends_phrase = not following.form[:1].isalnum() or following.tag in ("CC", "IN")
        if form == "any":
            if following.form in ("more", "longer") or (following.tag in _COMPARATIVES and word.head is following):
                tags[word.i] = "DELETE"
            else:
                tags[word.i] = "REPLACE:a" if word.head.i > word.i and takes_article(word.head) else "SWAP"
        elif form in ("anything", "anyone", "anybody", "anywhere") or (form == "either" and ends_phrase):
            tags[word.i] = "SWAP"
        elif (
            form in ("anymore", "whatsoever", "ever")
            or (form == "yet" and word.dep != "cc")
            or ((form, following.form) == ("at", "all") and word.near(2).tag[:2] not in ("NN", "DT"))
        ):
            tags[word.i] = "DELETE"
        elif form == "much" and before.form not in word_set("too so very as how that this pretty"):
            if following.tag not in ("JJ", "VBN"):
                tags[word.i] = "REPLACE:a lot of" if following.tag[:2] == "NN" else "SWAP"
        elif form == "or" and following.form not in ("so", "not", "two", "more", "less"):
            tags[word.i] = "SWAP"
    return tags


def _scope(cue: Token) -> list[Token]:
    """The words after the cue, up to the next clause that has polarity of its own."""
    scope = []
    for word in cue.sentence[cue.i + 1 :]:
        if word.form in POLARITY_ENDS:
            break
        if word.tag == "JJS" or (word.form == "and" and word.near(1).tag == "PRP"):
            break
        scope.append(word)
    return scope
