"""Scopes, hedges and certainty."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from benchmarks.shipped.bench import Bench, Figure
from benchmarks.shipped.cases import analyze_case_passes, read_cases
from benchmarks.shipped.detection import CUE_LIST
from benchmarks.shipped.words import hedge_scores, scope_scores
from mightnot.corpus import scoring
from mightnot.corpus.sources import ewt, szeged
from mightnot.text.tokens import paper_tokens


def _f1(name: str, scores: tuple[float, float, float], **others: float) -> Figure:
    return Figure(name, scores[2], {"precision": scores[0], "recall": scores[1], **others})


def scopes(bench: Bench) -> Iterator[Figure]:
    science, fiction = (
        (("BioScope full papers", scoring.bioscope_full_papers()), ("CD-SCO dev", scoring.cdsco_dev()))
        if bench.final
        else (("held-out abstracts", bench.mixed_dev("bioscope")), ("held-out stories", bench.mixed_dev("cdsco")))
    )
    if science[1]:
        for factor in "negation", "uncertainty":
            yield _f1(f"Scope token F1, {science[0]}, {factor}", scope_scores(bench.model, science[1], factor))
        after = scope_scores(bench.model, fiction[1], "negation", after_cue=True)
        yield _f1(f"Scope token F1, {fiction[0]}, words after the cue", after)


def hedged(bench: Bench) -> Iterator[Figure]:
    sets = (
        {
            "held-out Wikipedia": szeged.read_wikipedia(scoring=True),
            "bio_fly and bio_bmc": szeged.read_biology(scoring=True),
        }
        if bench.final
        else {"Wikipedia dev": bench.mixed_dev("szeged"), "held-out abstracts": bench.mixed_dev("bioscope")}
    )
    for name, rows in sets.items():
        if rows:
            wide = hedge_scores(bench.model, rows, "uncertain")[2]
            yield _f1(f"F1 of `hedged`, {name} ({len(rows):,})", hedge_scores(bench.model, rows), uncertain=wide)
    if bench.final:
        cases = read_cases("hedges")
        right = [bench.model.analyze(case["text"]).hedged == (case["hedged"] == "1") for case in cases]
        yield Figure("hedges.tsv", f"{sum(right)} of {len(right)}")
        right = [analyze_case_passes(bench.model, case) for case in read_cases("analyze-hard")]
        yield Figure("analyze-hard.tsv", f"{sum(right)} of {len(right)}")
        everyday = bench.model.analyze(ewt.read_part("dev"))
        wide = np.mean([analysis.uncertain for analysis in everyday])
        yield Figure(
            "Share of EWT dev that is `hedged`", np.mean([one.hedged for one in everyday]), {"uncertain": wide}
        )


def certainty(bench: Bench) -> Iterator[Figure]:
    if bench.final:
        findings = scoring.science_certainty()
        ratings = [finding.certainty for finding in findings]
        analyses = bench.model.analyze(finding.text for finding in findings)
        counts = [sum(token in CUE_LIST["uncertain"] for token in paper_tokens(one.text)) for one in findings]
        yield Figure(
            "Spearman of `certainty` with science-certainty's ratings",
            spearmanr([analysis.certainty for analysis in analyses], ratings).statistic,
            {
                "`uncertainty`, reversed": -spearmanr([one.uncertainty for one in analyses], ratings).statistic,
                "cue list, reversed": -spearmanr(counts, ratings).statistic,
            },
        )
