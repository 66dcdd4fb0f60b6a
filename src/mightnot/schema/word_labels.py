"""The word labels that `assess`, `analyze` and `rewrite` give a meaning to. To the network they are like any other."""

from typing import Literal

from mightnot.schema.rows import Span

DENIED, DOUBTED, CONDITIONAL = "denied", "doubted", "conditional"
STATUS_LABELS = (DENIED, DOUBTED, CONDITIONAL)
IMPLIED = "implied"
CERTAINTY, PLAIN = "certainty", 10
SCOPE, OUTSIDE, INSIDE, CUE = "scope", "outside", "inside", "cue"
KIND, CONDITION, QUESTION = "kind", "condition", "question"
HEDGE_KINDS = ("epistemic", "belief")
OTHER_KINDS = (CONDITION, QUESTION, "ability", "permission", "obligation", "choice")
CLAIM, NO_CLAIM, MAIN, OTHER = "claim", "none", "main", "other"
CLAIM_DENIED, CLAIM_DOUBTED = "claim_denied", "claim_doubted"
CLAIM_LABELS = (CLAIM, CLAIM_DENIED, CLAIM_DOUBTED)
# The fields of a result that the labels `kind` and `certainty` give.
HEDGING = ("hedged", CERTAINTY)
SHIPPED_LABELS = (*STATUS_LABELS, IMPLIED, CERTAINTY, SCOPE, KIND, *CLAIM_LABELS)

TermStatus = Literal["present", "absent", "possible", "hypothetical"]


def status_of(denied: bool, doubted: bool, conditional: bool) -> TermStatus:
    return "hypothetical" if conditional else "possible" if doubted else "absent" if denied else "present"


def status_spans(start: int, end: int, status: TermStatus, denied: bool | None = None) -> list[Span]:
    """A possible or hypothetical term may be denied or not; unless `denied` says which, that stays unlabelled."""
    doubted = status in ("possible", "hypothetical")
    labels = {
        DENIED: denied if doubted else status == "absent",
        DOUBTED: doubted,
        CONDITIONAL: status == "hypothetical",
    }
    return [Span(label, start, end, (value,)) for label, value in labels.items() if value is not None]
