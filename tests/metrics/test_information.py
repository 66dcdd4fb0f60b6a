import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm
from sklearn.feature_selection import mutual_info_classif

from mightnot.errors import InputError
from mightnot.metrics import entropy, mig, mutual_information


@settings(max_examples=15)
@given(seed=st.integers(0, 10_000), classes=st.integers(2, 5), k=st.integers(1, 5), ties=st.booleans())
def test_estimate_equals_scikit_learns(seed, classes, k, ties):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=300)
    labels[0] = 99  # a class of one row has no neighbour
    latent = rng.normal(size=(300, 3)) + labels[:, None].clip(max=5) * [0, 0.5, 4]
    latent = latent.round(1) if ties else latent
    expected = mutual_info_classif(latent, labels, n_neighbors=k, random_state=seed)
    assert mutual_information(latent, labels, neighbors=k, seed=seed) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("distance", [0.0, 1.0, 3.0])
def test_two_gaussian_classes_give_the_integral(distance):
    def surprise(x):
        density = 0.8 * norm.pdf(x) + 0.2 * norm.pdf(x - distance)
        return -density * np.log(density)

    truth = quad(surprise, -10, 13)[0] - norm.entropy()
    rng = np.random.default_rng(0)
    labels = rng.random(20_000) < 0.2
    latent = rng.normal(size=20_000) + distance * labels
    assert mutual_information(latent, labels)[0] == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize("rho", [0.3, 0.6, 0.9])
def test_correlated_gaussians_give_the_closed_form(rho):
    x, y = np.random.default_rng(0).multivariate_normal([0, 0], [[1, rho], [rho, 1]], size=30_000).T
    fine_bins = (norm.cdf(y) * 60).astype(int)
    assert mutual_information(x, fine_bins)[0] == pytest.approx(-np.log(1 - rho**2) / 2, abs=0.025)


def test_entropy_is_in_nats():
    assert entropy(["a", "b", "c", "d"]) == pytest.approx(np.log(4))
    assert entropy([True, True]) == 0


@pytest.fixture
def perfect():
    rng = np.random.default_rng(0)
    labels = rng.random(6579) < 0.2
    return {"own": labels * 20 + rng.normal(size=6579), "rest": rng.normal(size=(6579, 62))}, labels


def test_noise_biases_a_wide_latent_until_the_baseline_is_taken_off(perfect):
    raw, debiased = mig(*perfect, "own"), mig(*perfect, "own", debias=True)
    assert raw.information["rest"] == pytest.approx(0.11, abs=0.04)
    assert raw.signed == pytest.approx(0.77, abs=0.08)
    assert debiased.signed == pytest.approx(1, abs=0.12)
    assert not raw.exceeds_entropy


def test_gap_is_negative_when_another_latent_holds_the_factor(perfect):
    gap = mig(*perfect, "rest")
    assert gap.signed == -gap.unsigned < -0.6


def test_copies_of_a_dimension_pass_the_entropy_and_are_flagged():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=600)
    copies = labels[:, None] * 20 + rng.normal(size=(600, 3))
    gap = mig({"own": rng.normal(size=600), "rest": copies}, labels, "own")
    assert gap.exceeds_entropy
    assert gap.signed == pytest.approx(-3, abs=0.1)


@pytest.mark.parametrize(
    ("latent", "labels", "cause"),
    [
        ([1, 2, np.nan], [0, 1, 1], "NaN"),
        ([1, 2, 3], [0, 1], "2 labels for 3 rows"),
        ([1, 2, 3], [1, 1, 1], "one class"),
        ([1, 2, 3], [0, None, 1], "missing"),
        ([1, 2, 3], [0.1, 0.2, 0.3], "no two rows"),
        (["a", "b"], [0, 1], "numbers"),
        ([], [], "non-empty"),
    ],
)
def test_bad_arrays_are_named(latent, labels, cause):
    with pytest.raises(InputError, match=cause):
        mutual_information(latent, labels)
