"""The numbers behind the report's pictures of the latents. They hold no text."""

import numpy as np
from sklearn.manifold import TSNE

from mightnot.evaluation.study import Section, Study
from mightnot.schema.factors import CONTENT

_BINS = 40
_LEAST_TSNE_ROWS = 10


def plot_data(study: Study) -> Section:
    latents = study.scored.posterior.sample(study.rng("plots"))
    histograms = {}
    for factor in study.model.factors:
        values = _main_axis(latents[factor.name])
        edges = np.histogram_bin_edges(values, _BINS)
        labels = study.scored.labels[factor.name]
        counts = [np.histogram(values[labels == index], edges)[0] for index in range(len(factor.classes))]
        histograms[factor.name] = {"edges": edges, "counts": counts, "projected": factor.size > 1}
    return {"histograms": histograms, "tsne": _tsne(study, latents[CONTENT][: study.sizes.tsne_rows])}


def _main_axis(latent: np.ndarray) -> np.ndarray:
    """The latent itself if it is one wide, else its first principal component."""
    latent = latent.astype(np.float64)
    if latent.shape[1] == 1:
        return latent[:, 0]
    centred = latent - latent.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][0]


def _tsne(study: Study, content: np.ndarray) -> Section | None:
    rows = len(content)
    if rows < _LEAST_TSNE_ROWS or content.shape[1] < 2:
        return None
    study.progress("t-SNE of content")
    study.note_sample("t-SNE", rows, len(study.scored), f"{study.split} rows")
    points = TSNE(perplexity=min(30, rows / 4), max_iter=500, angle=0.8, random_state=study.seed).fit_transform(content)
    x, y = points.astype(np.float64).round(2).T
    return {"x": x, "y": y, "labels": {name: labels[:rows] for name, labels in study.scored.labels.items()}}
