"""The paper's measures, under two protocols."""

from mightnot.errors import needs_extra

with needs_extra("train", "evaluation"):
    from mightnot.evaluation.judge import Judge
    from mightnot.evaluation.run import evaluate
    from mightnot.evaluation.settings import Sizes

__all__ = ["Judge", "Sizes", "evaluate"]
