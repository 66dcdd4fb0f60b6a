"""The `strict` protocol: held-out probes, debiased MI, greedy text, an independent judge, intervals."""

from mightnot.evaluation.fluency import LanguageModel
from mightnot.evaluation.strict_latents import dimension_scores, measure_latents
from mightnot.evaluation.strict_text import measure_text
from mightnot.evaluation.study import Section, Study, tree


def strict_protocol(study: Study, language_model: LanguageModel | None) -> tuple[Section, Section]:
    """The figures for all rows, with those for "gold" and "weak" rows nested in them; and the examples."""
    by_group = tree()
    measure_latents(study, by_group)
    examples = measure_text(study, language_model, by_group)
    return {**by_group.pop("all"), **dimension_scores(study), **by_group}, examples
