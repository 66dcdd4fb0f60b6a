import math

import pytest
import torch

from mightnot.nn.latents import Discrete


@pytest.mark.parametrize(
    ("scores", "shares"), [([math.log(3)], [0.75]), ([0, math.log(2), math.log(5)], [1 / 8, 2 / 8, 5 / 8])]
)
def test_a_discrete_latent_draws_hard_classes_at_their_odds_and_passes_a_gradient(scores, shares):
    torch.manual_seed(0)
    leaf = torch.tensor([scores], dtype=torch.float32).repeat(8000, 1).requires_grad_()
    posterior = Discrete(leaf, temperature=0.5)
    z = posterior.sample(torch.rand(leaf.shape).clamp(min=1e-6))
    assert set(z.flatten().tolist()) == {-1, 1}
    assert (z > 0).float().mean(0).tolist() == pytest.approx(shares, abs=0.02)
    assert posterior.mean[0].tolist() == [-1] * (len(scores) - 1) + [1]
    z[:, -1].sum().backward()
    assert leaf.grad[:, -1].mean() > 0


def test_a_discrete_latents_divergence_runs_from_zero_to_the_log_of_its_classes():
    divergence = Discrete(torch.tensor([[0.0, 0, 0], [50, 0, 0]]), 0.5).divergence()
    assert divergence.tolist() == pytest.approx([0, math.log(3)], abs=1e-6)
