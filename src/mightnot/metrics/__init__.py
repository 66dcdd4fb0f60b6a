"""Pure functions of arrays, for anyone's latents.

A latent is an array `[n]` or `[n, width]`. Labels are an array `[n]` of any two or more classes.
"""

from mightnot.errors import needs_extra

with needs_extra("train", "mightnot.metrics"):
    from mightnot.metrics.bootstrap import bootstrap_interval
    from mightnot.metrics.dependence import correlation, r_squared
    from mightnot.metrics.disentanglement import dci, sap
    from mightnot.metrics.information import entropy, mig, mutual_information
    from mightnot.metrics.overlap import bleu
    from mightnot.metrics.probes import macro_scores, probe

__all__ = [
    "bleu",
    "bootstrap_interval",
    "correlation",
    "dci",
    "entropy",
    "macro_scores",
    "mig",
    "mutual_information",
    "probe",
    "r_squared",
    "sap",
]
