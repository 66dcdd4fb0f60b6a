"""The rewriter's objective: its tags, its refusals and its verdicts."""

from torch.nn import functional

from mightnot.nn.batch import IGNORED
from mightnot.nn.rewriter import counted_votes
from mightnot.objectives.base import Forward, Objective, Term


class Lessons(Objective):
    def terms(self, forward: Forward) -> dict[str, Term]:
        network, targets, states = forward.vae.rewriter, forward.batch.lessons, forward.inference.encoded.word_states
        assert network and targets and states is not None
        found = network(states.index_select(0, targets.word), targets.steering, targets.lanes, forward.vae.mixed)
        votes = counted_votes(found.votes, targets.lanes)
        is_judged = (targets.verdict != IGNORED).float()
        sums = {
            "tags": functional.cross_entropy(found.tags, targets.tag, reduction="sum"),
            "outcome": functional.cross_entropy(votes[:, :-1], targets.outcome, reduction="sum"),
            "judge": functional.binary_cross_entropy_with_logits(
                votes[:, -1], (targets.verdict == 1).float(), is_judged, reduction="sum"
            ),
        }
        return {f"rewriter/{name}": Term(forward.batch.per_row(value), 1.0) for name, value in sums.items()}
