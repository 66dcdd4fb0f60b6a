"""Metrics as the records that a results file holds."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from mightnot.evaluation.study import Section, Study
from mightnot.evaluation.tokens import UNKNOWN
from mightnot.metrics.information import Gap
from mightnot.metrics.overlap import bleu_of_tallies
from mightnot.metrics.probes import class_tallies, scores_of_tallies


def mean_record(records: Sequence[Section]) -> Section:
    return {key: float(np.mean([record[key] for record in records])) for key in records[0]}


def gap_record(gaps: Sequence[Gap]) -> Section:
    """`values` holds each resample's signed gap."""
    values = [gap.signed for gap in gaps]
    return {
        "signed": np.mean(values),
        "unsigned": np.mean([gap.unsigned for gap in gaps]),
        "values": values,
        "entropy": gaps[0].entropy,
        "exceeds_entropy": any(gap.exceeds_entropy for gap in gaps),
    }


def f1_record(study: Study, labels: np.ndarray, predictions: np.ndarray) -> Section:
    tallies = class_tallies(labels, predictions)
    return {
        "rows": len(labels),
        **asdict(scores_of_tallies(tallies.sum(axis=0))),
        "f1_interval": study.interval(tallies, lambda totals: scores_of_tallies(totals).f1),
    }


def share_record(study: Study, name: str, values: np.ndarray) -> Section:
    return {name: values.mean(), f"{name}_interval": study.interval(values)} if len(values) else {}


def bleu_record(study: Study, name: str, tallies: np.ndarray) -> Section:
    if not len(tallies):
        return {}
    return {
        name: bleu_of_tallies(tallies.sum(axis=0)),
        f"{name}_interval": study.interval(tallies, bleu_of_tallies),
    }


def unknown_share(outputs: Sequence[list[str]]) -> float:
    return sum(tokens.count(UNKNOWN) for tokens in outputs) / max(1, sum(map(len, outputs)))
