import numpy as np
import pytest

from mightnot.model.density import Density
from mightnot.schema.rows import Row
from mightnot.training.density import DIRECTIONS, fit_density, rows_to_fit


@pytest.fixture(scope="module")
def density():
    """Three in four points lie about (-4, 0) on a slope of 1, and the others about (4, 10) on none."""
    x, noise = np.random.default_rng(0).standard_normal((2, 600))
    points = np.where((np.arange(600) % 4 > 0)[:, None], np.c_[x - 4, x + noise / 10], np.c_[x + 4, 10 + noise])
    return Density.from_bytes(fit_density(points, seed=0).to_bytes())


def draws(density, near=None):
    return density.draw(4000, np.random.default_rng(0), near or {})


def test_draws_lie_where_the_points_did(density):
    x, y = draws(density).T
    assert np.mean(x < 0) == pytest.approx(0.75, abs=0.04)
    assert np.abs(y - x - 4)[x < 0].mean() < 0.2


@pytest.mark.parametrize(("near", "expected"), [(-4.0, 0), (4.0, 10)])
def test_a_value_for_one_column_chooses_the_components(density, near, expected):
    assert draws(density, {0: near})[:, 1].mean() == pytest.approx(expected, abs=0.4)


def test_a_component_keeps_its_widest_directions_only():
    points = np.random.default_rng(0).standard_normal((150, DIRECTIONS + 2)) * [0.1, 0.1, *[3] * DIRECTIONS]
    density = fit_density(points, seed=0)
    assert draws(density).std(0) == pytest.approx([0, 0, *points.std(0)[2:]], abs=0.15)
    assert draws(density.scaled(0.5)).std(0) == pytest.approx(draws(density).std(0) / 2, rel=1e-3)


def test_points_that_are_all_alike_are_drawn_as_they_are():
    assert (draws(fit_density(np.ones((400, 3)), seed=0)) == 1).all()


def rows_of(*texts):
    return [Row(str(at), text, {}, "", False) for at, text in enumerate(texts)]


def test_short_claims_leave_out_long_rows_and_fragments():
    rows = rows_of("The lamp works.", "Great little lamp.", *["The lamp by the old green door works well."] * 4)
    assert [row.text for row in rows_to_fit(rows, 99, short_claims=True)] == ["The lamp works."]
    assert len(rows_to_fit(rows, 99, short_claims=False)) == 6


def test_a_corpus_with_no_claims_is_fitted_whole():
    assert len(rows_to_fit(rows_of(*["Great little lamp."] * 6), 99, short_claims=True)) == 6
