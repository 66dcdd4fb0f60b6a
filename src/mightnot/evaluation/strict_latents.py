"""The `strict` protocol's measures of the latents. Each fills `by_group[group][measure]`."""

from dataclasses import asdict

import numpy as np

from mightnot.evaluation.scores import f1_record, gap_record
from mightnot.evaluation.study import Encoded, Section, Study, take
from mightnot.metrics import correlation, dci, mig, probe, r_squared, sap
from mightnot.schema.factors import Factor

# MI is estimated four times over here (shuffled labels, gold and weak rows), so it takes fewer draws.
_MOST_RESAMPLES = {"all": 15, "gold": 5, "weak": 5}
_LEAST_ROWS_FOR_DIMENSIONS = 30


def measure_latents(study: Study, by_group: Section) -> None:
    study.progress("strict: mutual information")
    for factor in study.model.factors:
        _information(study, factor, by_group)
    means = study.scored.posterior.mean
    for group, rows in study.scored.groups().items():
        by_group[group]["rows"] = rows.sum()
        for left, right in study.latent_pairs:
            found = correlation(means[left][rows], means[right][rows])
            by_group[group]["correlation"][left][right] = asdict(found)

    available = len(study.corpus.splits[study.probe_split])
    if not available:
        study.note("Strict probes and length regression are skipped: there are no other rows to fit them on.")
        return
    fitted = study.encoded(study.probe_split, study.sizes.probe_rows)
    used = np.arange(len(fitted)) < study.sizes.probe_rows
    study.note_sample("Fitting the strict probes", used.sum(), available, f"{study.probe_split} rows")
    by_group["all"]["probes_fitted_on"] = {"split": study.probe_split, "rows": used.sum()}
    study.progress("strict: probes")
    for factor in study.model.factors:
        _probes(study, factor, fitted, used, by_group)
    for group, rows in study.scored.groups().items():
        for name, values in take(fitted.posterior.mean, used).items():
            held_out = (means[name][rows], study.scored.lengths[rows])
            by_group[group]["length"][study.split][name] = r_squared(values, fitted.lengths[used], held_out)


def dimension_scores(study: Study) -> Section:
    """DCI and SAP over every dimension of the posterior mean, on rows that have every label."""
    scored, factors = study.scored, study.model.factors
    complete = np.flatnonzero(np.all([scored.labelled(factor) for factor in factors], axis=0))
    rows = complete[: study.sizes.dimension_rows]
    labels = [scored.labels[factor.name][rows] for factor in factors]
    if len(rows) < _LEAST_ROWS_FOR_DIMENSIONS or any(len(np.unique(column)) < 2 for column in labels):
        study.note(f"DCI and SAP are skipped: they were given {len(rows)} fully labelled rows.")
        return {}
    study.progress("strict: DCI and SAP")
    study.note_sample("DCI and SAP", len(rows), len(complete), "fully labelled rows")
    latent = np.hstack([scored.posterior.mean[name][rows] for name in study.latent_names])
    scores = asdict(dci(latent, labels, seed=study.seed))
    del scores["importance"]
    return {"dimensions": {"rows": len(rows), **scores, "sap": sap(latent, labels, seed=study.seed)}}


def _information(study: Study, factor: Factor, by_group: Section) -> None:
    for group, within in study.scored.groups().items():
        resamples = min(study.resamples, _MOST_RESAMPLES[group])
        if resamples < study.resamples:
            study.note(f"Strict MI and MIG, {group} rows: the first {resamples} of the {study.resamples} resamples.")
        if (rows := study.scored.scorable(factor, within)) is None:
            continue
        labels = study.scored.labels[factor.name][rows]
        # A new seed gives each draw a new shuffle, whose noise then averages out.
        gaps = [
            mig(take(draw, rows), labels, factor.name, debias=True, seed=study.seed + number)
            for number, draw in zip(range(resamples), study.draws(), strict=False)
        ]
        by_group[group]["mig"][factor.name] = gap_record(gaps)
        for latent in study.latent_names:
            mean = np.mean([gap.information[latent] for gap in gaps])
            by_group[group]["informativeness"][latent][factor.name]["mi"] = mean


def _probes(study: Study, factor: Factor, fitted: Encoded, used: np.ndarray, by_group: Section) -> None:
    if (known := fitted.scorable(factor, used)) is None:
        study.note(f"Strict probes of {factor.name} are skipped: {study.probe_split} has too few labels.")
        return
    labels = study.scored.labels[factor.name]
    for latent in study.latent_names:
        taught = (fitted.posterior.mean[latent][known], fitted.labels[factor.name][known])
        for kind in ("linear", "mlp"):
            predictions = probe(*taught, study.scored.posterior.mean[latent], kind=kind, seed=study.seed)
            for group, within in study.scored.groups().items():
                if (rows := study.scored.scorable(factor, within)) is not None:
                    record = f1_record(study, labels[rows], predictions[rows])
                    by_group[group]["informativeness"][latent][factor.name][kind] = record
