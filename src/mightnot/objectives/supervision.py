"""Objectives that use labels: INF (equation 2), and the cue words."""

from torch.nn import functional

from mightnot.objectives.base import Forward, Objective, Term, labelled_cross_entropy
from mightnot.schema.factors import MISSING


class Informativeness(Objective):
    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight

    def terms(self, forward: Forward) -> dict[str, Term]:
        z, labels = forward.inference.z, forward.batch.labels
        return {
            f"inf/{name}": Term(labelled_cross_entropy(head(z[name]), labels[name]), self.weight)
            for name, head in forward.vae.heads.items()
        }


class CueTagging(Informativeness):
    def terms(self, forward: Forward) -> dict[str, Term]:
        logits, cues = forward.inference.encoded.cue_logits, forward.batch.cues
        assert logits is not None and cues is not None
        known = (cues != MISSING).float()
        loss = functional.binary_cross_entropy_with_logits(logits, cues * known, known, reduction="sum")
        return {"cues": Term(loss / forward.batch.size, self.weight)}
