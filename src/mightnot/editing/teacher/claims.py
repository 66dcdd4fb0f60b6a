"""A sentence's claims, one for each verb group, and the word labels that put their states into the verbs' latents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mightnot.editing.teacher.clauses import main_clause
from mightnot.editing.teacher.cues import BELIEFS, SEEMING, SUGGESTIONS
from mightnot.editing.teacher.negation import inside_frame
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Row, Span
from mightnot.schema.word_labels import CLAIM, CLAIM_DENIED, CLAIM_DOUBTED, MAIN, NO_CLAIM, OTHER
from mightnot.text.lexicon import HEDGE_ADVERBS, NOT, word_set

_NOT_HEADS = ("aux", "auxpass", "amod", "compound", "prep")
_FRAMES = BELIEFS | SEEMING | SUGGESTIONS | word_set("possible probable likely")
_GUESSING_MODALS = word_set("may might")


@dataclass(frozen=True)
class Claim:
    """`verbs` are the head and its auxiliaries. The cues are those that are the claim's own."""

    head: Token
    verbs: list[Token]
    is_main: bool
    negators: list[Token]
    hedges: list[Token]


def find_claims(row: Row, parse: Parse) -> list[Claim]:
    clause = main_clause(parse)
    main = clause and inside_frame(clause, parse).head
    heads = [token for token in parse.tokens if token is main or _is_head(token)]
    negators = [cue for cue in cue_tokens(row, parse, NEGATION.name) if cue.form != "without"]
    hedges = [cue for cue in cue_tokens(row, parse, UNCERTAINTY.name) if _is_hedge(cue)]
    claims = []
    for head in heads:
        verbs = [aux for aux in head.kids("aux", "auxpass") if aux.tag != "TO"] + [head]
        own = [cue for cue in negators if _owner(cue, heads) is head and not _is_in_adjunct(cue, head)]
        doubts = [cue for cue in hedges if _owner(cue, heads) is head or _frames(cue, head)]
        claims.append(Claim(head, verbs, main is not None and main in verbs, own, doubts))
    return claims


def cue_tokens(row: Row, parse: Parse, factor: str) -> list[Token]:
    cues = [cue for cue in row.cues or () if cue.factor == factor]
    pairs = zip(parse.tokens, parse.words, strict=True)
    return [token for token, word in pairs if any(cue.start < word.end and word.start < cue.end for cue in cues)]


def with_claims(row: Row, parse: Parse) -> Row:
    """A row whose cues are unknown, or whose main clause the parser missed, stays as it is."""
    claims = find_claims(row, parse) if row.cues is not None else []
    if not parse.words or row.cues is None or (claims and not any(claim.is_main for claim in claims)):
        return row
    return replace(row, spans=(*row.spans, *_spans(row, parse, claims)))


def _spans(row: Row, parse: Parse, claims: list[Claim]) -> Iterator[Span]:
    yield Span(CLAIM, parse.words[0].start, parse.words[-1].end, (NO_CLAIM,))
    heads = [claim.head for claim in claims]
    denying = [claim.head for claim in claims if claim.negators]
    doubting = [_owner(cue, heads) for cue in cue_tokens(row, parse, UNCERTAINTY.name) if cue.form != "can"]
    for claim in claims:
        above = [claim.head, *claim.head.ancestors()]
        # Whether a cue reaches down into another clause is more than these rules know.
        is_apart = _has_own_tense(claim) and claim.head.dep != "ccomp"
        is_affirmed = is_apart or not any(head in denying for head in above)
        is_plain = not any(head is None or head in above for head in doubting)
        states = {
            CLAIM: MAIN if claim.is_main else OTHER,
            CLAIM_DENIED: True if claim.negators else False if is_affirmed else None,
            CLAIM_DOUBTED: True if claim.hedges else False if is_plain else None,
        }
        for word in (parse.words[verb.i] for verb in claim.verbs):
            yield from (Span(label, word.start, word.end, (one,)) for label, one in states.items() if one is not None)


def _is_head(token: Token) -> bool:
    return token.tag.startswith(("VB", "MD")) and token.dep not in _NOT_HEADS and token.form not in NOT


def _has_own_tense(claim: Claim) -> bool:
    return claim.verbs[0].tag in ("VBZ", "VBD", "MD") or bool(claim.head.kids("nsubj", "nsubjpass"))


def _is_hedge(cue: Token) -> bool:
    return cue.form in HEDGE_ADVERBS | _GUESSING_MODALS | _FRAMES and cue.dep != "amod"


def _owner(cue: Token, heads: list[Token]) -> Token | None:
    return next((token for token in (cue, *cue.ancestors()) if token in heads), None)


def _is_in_adjunct(cue: Token, head: Token) -> bool:
    """As in "it arrived with no manual" and "it is red, not blue"."""
    path = [cue, *cue.ancestors()]
    return any(token.dep in ("prep", "pobj", "appos", "conj", "intj") for token in path[: path.index(head)])


def _frames(cue: Token, head: Token) -> bool:
    """As "think" does the "works" of "I think it works"."""
    return cue.form in _FRAMES and head.dep in ("ccomp", "xcomp") and head.head in (cue, cue.head)
