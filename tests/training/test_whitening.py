import numpy as np
import pytest
import torch
from scipy.linalg import fractional_matrix_power

from mightnot.training.whitening import WhitenedMomentum


def moves(gradients, rate):
    """How far each gradient moves a matrix."""
    matrix = torch.nn.Parameter(torch.zeros(gradients[0].shape))
    optimizer = WhitenedMomentum([matrix], rate)
    for gradient in gradients:
        before = matrix.detach().clone()
        matrix.grad = torch.tensor(gradient, dtype=torch.float32)
        optimizer.step()
        yield (matrix.detach() - before).numpy()


def test_the_steps_follow_the_formula_through_both_refresh_schedules():
    gradients = np.random.default_rng(0).normal(size=(45, 6, 4)) * [3, 1, 0.3, 0.1]
    measured, inverted = {*range(20), *range(20, 45, 4)}, {0, 4, 8, 12, 16, 20, 40}
    momentum, covariance = np.zeros((6, 4)), np.zeros((4, 4))
    for step, (gradient, move) in enumerate(zip(gradients, moves(gradients, 0.05), strict=True)):
        momentum = 0.9 * momentum + 0.1 * gradient
        if step in measured:
            covariance = 0.9 * covariance + gradient.T @ gradient
        if step in inverted:
            whitener = fractional_matrix_power(covariance / covariance.diagonal().mean() + 0.01 * np.eye(4), -0.5)
        direction = (0.9 * momentum + 0.1 * gradient) @ whitener
        np.testing.assert_allclose(move, -0.05 * 0.2 * direction / np.sqrt(np.mean(direction**2)), atol=1e-5)


def test_a_weak_direction_moves_nearly_as_far_as_a_strong_one():
    (move,) = moves([np.diag([4.0, 1.0])], 1)
    assert move[1, 1] / move[0, 0] == pytest.approx(0.96, abs=0.01)


def test_a_zero_gradient_moves_nothing():
    (move,) = moves([np.zeros((3, 2))], 1)
    assert not move.any()
