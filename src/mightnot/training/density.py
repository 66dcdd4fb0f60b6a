"""Fitting the density that `sample` draws from."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from mightnot.arrays import Floats
from mightnot.model.density import Density

MAX_COMPONENTS = 32
# A full covariance needs several rows for each of its dimensions.
ROWS_PER_DIMENSION = 10
ITERATIONS = 30
# Keeps a discrete or unused latent from making a covariance singular.
ADDED_VARIANCE = 0.01


def fit_density(latents: Floats, seed: int) -> Density:
    rows, width = latents.shape
    components = min(MAX_COMPONENTS, max(1, rows // (ROWS_PER_DIMENSION * width)))
    mixture = GaussianMixture(components, reg_covar=ADDED_VARIANCE, max_iter=ITERATIONS, random_state=seed % 2**32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(latents.astype(np.float64))
    return Density(*(array.astype(np.float32) for array in (mixture.weights_, mixture.means_, mixture.covariances_)))
