"""Objectives that use labels: INF (equation 2), and the cue words."""

from torch.nn import functional

from mightnot.nn.latents import Discrete
from mightnot.objectives.base import Forward, Objective, Term, labelled_cross_entropy
from mightnot.schema.factors import MISSING


class Informativeness(Objective):
    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight

    def terms(self, forward: Forward) -> dict[str, Term]:
        terms = {}
        for name, head in forward.vae.heads.items():
            posterior, labels = forward.inference.posteriors[name], forward.batch.labels[name]
            loss = labelled_cross_entropy(head(forward.inference.z[name]), labels)
            if isinstance(posterior, Discrete):
                # A draw that is sure and wrong passes no gradient back.
                loss = loss + labelled_cross_entropy(posterior.logits, labels)
            terms[f"inf/{name}"] = Term(loss, self.weight)
        return terms


class CueTagging(Informativeness):
    def terms(self, forward: Forward) -> dict[str, Term]:
        logits, cues = forward.inference.encoded.cue_logits, forward.batch.cues
        assert logits is not None and cues is not None
        known = (cues != MISSING).float()
        loss = functional.binary_cross_entropy_with_logits(logits, cues * known, known, reduction="sum")
        return {"cues": Term(forward.batch.per_row(loss), self.weight)}
