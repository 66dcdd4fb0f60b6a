import math

import pytest
import torch

from mightnot.corpus.store import load_corpus
from mightnot.objectives.adversarial import entropy
from mightnot.objectives.base import Forward, labelled_cross_entropy
from mightnot.objectives.club import Club
from mightnot.objectives.content import Invariance
from mightnot.objectives.elbo import squared_correlations
from mightnot.schema.factors import MISSING
from mightnot.schema.recipe import Beta
from mightnot.schema.rows import Row
from mightnot.training.learner import Learner, total
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets


def forward_pass(rows, overrides=()):
    recipe = load_recipe("smoke", ["objectives.length.weight=1", *overrides])
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    batch = learner.featurizer.of_rows(rows)
    return learner, Forward(learner.vae, batch, learner.vae.infer(batch), 0.5)


@pytest.fixture
def rows(toy_corpus):
    return load_corpus(toy_corpus).splits["train"][:24]


def reached(learner):
    owners = {"vae": learner.vae, **learner.critics}
    return {name for name, one in owners.items() if any(p.grad is not None and p.grad.any() for p in one.parameters())}


@pytest.mark.parametrize("name", ["adv", "min", "length"])
def test_a_critics_loss_reaches_only_that_critic(rows, name):
    learner, forward = forward_pass(rows)
    learner.critics[name].critic_loss(forward).backward()
    assert reached(learner) == {name}


@pytest.mark.parametrize("name", ["elbo", "inf", "adv", "min", "length"])
def test_a_penalty_reaches_only_the_vae(rows, name):
    learner, forward = forward_pass(rows)
    total(learner.objectives[name].terms(forward)).backward()
    assert reached(learner) == {"vae"}


def test_every_parameter_has_exactly_one_optimiser(rows):
    learner, _ = forward_pass(rows)
    owned = {name: [id(p) for g in one.param_groups for p in g["params"]] for name, one in learner.optimizers.items()}
    assert sorted(owned["vae"] + owned["matrices"]) == sorted(map(id, learner.vae.parameters()))
    for name, critic in learner.critics.items():
        assert owned[name] == list(map(id, critic.parameters()))


def test_the_kl_term_uses_the_standard_deviation_that_sampling_uses(rows):
    learner, forward = forward_pass(rows * 20, ["latents.initial_logvar=-2"])
    posterior = forward.inference.posteriors["content"]
    assert (forward.inference.z["content"] - posterior.mean).std().item() == pytest.approx(math.exp(-1), rel=0.02)
    expected = 0.5 * (posterior.mean.square() + math.exp(-2) - 1 + 2).sum(1).mean()
    torch.testing.assert_close(learner.objectives["elbo"].terms(forward)["kl/content"].value, expected)


@pytest.mark.parametrize("correlation", [0.0, 0.4, 0.7])
def test_club_gives_its_known_value_on_correlated_gaussians(correlation):
    torch.manual_seed(0)
    x = torch.randn(4000, 1)
    y = correlation * x + math.sqrt(1 - correlation**2) * torch.randn(4000, 1)
    club = Club(1, 1, hidden=8)
    optimizer = torch.optim.Adam(club.parameters(), 0.02)
    for _ in range(150):
        optimizer.zero_grad()
        club.negative_log_likelihood(x, y).backward()
        optimizer.step()
    bound = club(x, y).item()
    assert bound == pytest.approx(correlation**2 / (1 - correlation**2), rel=0.1, abs=0.02)
    assert bound >= -0.5 * math.log(1 - correlation**2) - 0.01


def test_club_equals_the_mean_over_all_pairs():
    torch.manual_seed(0)
    club, x, y = Club(3, 2, hidden=5), torch.randn(7, 3), torch.randn(7, 2)
    q = torch.distributions.Normal(club.mean(x), (club.logvar(x) / 2).exp())
    log_q = q.log_prob(y[:, None]).sum(2)
    torch.testing.assert_close(club(x, y), log_q.diag().mean() - log_q.mean())


def test_squared_correlations_count_each_copy_of_a_dimension():
    a, b = torch.tensor([1.0, 1, -1, -1]), torch.tensor([1.0, -1, 1, -1])
    assert squared_correlations(torch.stack([a, b + 3], dim=1)).item() == pytest.approx(0)
    assert squared_correlations(torch.stack([a, b, 5 - 2 * a], dim=1)).item() == pytest.approx(2)


def test_binary_entropy_has_both_terms():
    expected = -(0.2 * math.log(0.2) + 0.8 * math.log(0.8))
    assert entropy(torch.tensor([[0.2, 0.8]]).log()).item() == pytest.approx(expected)


def test_missing_labels_add_no_loss_and_balancing_weighs_classes_alike():
    logits, labels = torch.tensor([[0.8, 0.2]] * 4).log(), torch.tensor([0, 0, 1, MISSING])
    assert labelled_cross_entropy(logits, labels).item() == pytest.approx(-math.log(0.8 * 0.8 * 0.2) / 3)
    assert labelled_cross_entropy(logits, labels, balanced=True).item() == pytest.approx(-math.log(0.8 * 0.2) / 2)
    assert labelled_cross_entropy(logits, torch.full((4,), MISSING)).item() == 0


@pytest.mark.parametrize(("second", "apart"), [("it is new", False), ("it is not new", True)])
def test_invariance_measures_only_rows_of_one_group(second, apart):
    texts = [("it is new", "a"), (second, "a"), ("something else", None), ("and more of it", None)]
    _, forward = forward_pass([Row(text, text, {}, "toy", True, group=group) for text, group in texts])
    assert (Invariance(1.0).terms(forward)["invariance"].value.item() > 1e-6) == apart


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [("constant", [2, 2, 2, 2, 2]), ("annealed", [0, 0.5, 2, 2, 2]), ("cyclic", [0, 1, 0, 2, 2])],
)
def test_beta_schedules(schedule, expected):
    beta = Beta(value=2, schedule=schedule, ramp=0.5, cycles=2)
    assert [beta.at(progress) for progress in (0, 0.125, 0.5, 0.875, 1)] == pytest.approx(expected)
