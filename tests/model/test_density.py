import numpy as np
import pytest

from mightnot.model.density import Density
from mightnot.training.density import fit_density


@pytest.fixture(scope="module")
def density():
    """Three in four points lie about (-4, 0) on a slope of 1, and the others about (4, 10) on none."""
    x, noise = np.random.default_rng(0).standard_normal((2, 600))
    points = np.where((np.arange(600) % 4 > 0)[:, None], np.c_[x - 4, x + noise / 10], np.c_[x + 4, 10 + noise])
    return Density.from_bytes(fit_density(points, seed=0).to_bytes())


def test_draws_lie_where_the_points_did(density):
    x, y = density.draw(2000, np.random.default_rng(0), {}).T
    assert np.mean(x < 0) == pytest.approx(0.75, abs=0.04)
    assert np.abs(y - x - 4)[x < 0].mean() < 0.2


@pytest.mark.parametrize(("given", "expected"), [(-3.0, 1), (-5.0, -1), (4.0, 10)])
def test_a_given_column_moves_the_others(density, given, expected):
    x, y = density.draw(500, np.random.default_rng(0), {0: given}).T
    assert (x, y.mean()) == (pytest.approx(given), pytest.approx(expected, abs=0.4))


def test_one_component_is_conditioned_exactly():
    density = Density(np.float32([1]), np.float32([[0, 0]]), np.float32([[[1, 0.8], [0.8, 1]]]))
    y = density.draw(5000, np.random.default_rng(0), {0: 2.0})[:, 1]
    assert (y.mean(), y.std()) == pytest.approx((1.6, 0.6), abs=0.03)
