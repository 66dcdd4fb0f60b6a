from dataclasses import astuple

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from mightnot.errors import InputError
from mightnot.metrics import bleu, bootstrap_interval, correlation, dci, macro_scores, probe, r_squared, sap
from mightnot.metrics.overlap import share_kept


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_macro_scores_equal_scikit_learns(pairs):
    labels, predictions = zip(*pairs, strict=True)
    expected = precision_recall_fscore_support(labels, predictions, average="macro", zero_division=0)[:3]
    assert astuple(macro_scores(labels, predictions)) == pytest.approx(expected)


def test_linear_probe_is_balanced(rng):
    labels = rng.random(8000) < 0.1
    latent = rng.normal(size=8000) + 2 * labels
    # The balanced threshold lies one sigma from each mean.
    assert macro_scores(labels, probe(latent, labels)).recall == pytest.approx(0.841, abs=0.015)


def test_probe_answers_in_the_callers_classes():
    assert probe([0, 1, 5, 6, 10, 11], list("aabbcc"), [11, 0, 5.5]).tolist() == ["c", "a", "b"]


def test_only_the_mlp_reads_exclusive_or(rng):
    latent = rng.normal(size=(1500, 2))
    labels = latent.prod(axis=1) > 0
    linear, mlp = (probe(latent[:1000], labels[:1000], latent[1000:], kind=k) for k in ("linear", "mlp"))
    assert macro_scores(labels[1000:], linear).f1 < 0.62
    assert macro_scores(labels[1000:], mlp).f1 > 0.93


def test_signed_correlations_cancel_and_absolute_ones_do_not(rng):
    x = rng.normal(size=100)
    found = correlation(x, np.stack([2 * x + 1, -x, np.full(100, 0.1)], axis=1))
    assert astuple(found) == pytest.approx((0, np.sqrt(2 / 3), 2 / 3, 1))


def test_r_squared_is_the_share_of_variance_explained(rng):
    latent = rng.normal(size=(5000, 2))
    assert r_squared(latent, latent.sum(axis=1)) == pytest.approx(1)
    assert r_squared(latent[:, 0], latent.sum(axis=1)) == pytest.approx(0.5, abs=0.03)
    assert np.isnan(r_squared(latent, np.ones(5000)))


def test_held_out_rows_expose_an_overfitted_regression(rng):
    latent, target = rng.normal(size=(100, 40)), rng.normal(size=100)
    assert r_squared(latent[:50], target[:50]) > 0.6
    assert r_squared(latent[:50], target[:50], (latent[50:], target[50:])) < 0


def test_one_dimension_a_factor_scores_perfectly(rng):
    factors = [rng.integers(2, size=900), rng.integers(4, size=900)]
    latent = np.stack([*factors, np.zeros(900)], axis=1) + rng.normal(size=(900, 3)) / 20
    assert astuple(dci(latent, factors))[:3] == pytest.approx((1, 1, 1), abs=0.01)
    assert sap(latent, factors) == pytest.approx((0.5 + 0.75) / 2, abs=0.05)


def test_two_factors_in_one_dimension_are_complete_but_entangled(rng):
    factors = [rng.integers(2, size=600), rng.integers(2, size=600)]
    latent = np.stack([2 * factors[0] + factors[1], np.zeros(600)], axis=1)
    assert astuple(dci(latent, factors))[:3] == pytest.approx((0, 1, 1), abs=0.01)


def test_a_copied_dimension_has_no_lead(rng):
    labels = rng.integers(2, size=300)
    assert sap(np.stack([labels, labels], axis=1), [labels]) == 0


def test_bleu_by_hand_and_by_sacrebleu():
    outputs, references = ["a b c d e x", "p q r s"], ["a b c d e f", "p q r s t u"]
    found = bleu([text.split() for text in outputs], [text.split() for text in references])
    assert found == pytest.approx(np.exp(1 - 12 / 10) * (9 / 10 * 7 / 8 * 5 / 6 * 3 / 4) ** 0.25)
    assert found == pytest.approx(sacrebleu.corpus_bleu(outputs, [references]).score / 100)


def test_bleu_is_unsmoothed_and_wants_tokens():
    assert bleu([list("abcxd"), []], [list("abcyd"), ["a"]]) == 0
    with pytest.raises(InputError, match="list of tokens"):
        bleu(["a b"], ["a b"])


def test_share_kept_counts_a_repeated_token_once():
    assert share_kept(["a", "a", "a", "b"], ["a", "b", "c", "d"]) == 0.5


def test_bootstrap_matches_the_normal_interval_of_a_share():
    hits = np.arange(1000) < 300
    half = 1.96 * np.sqrt(0.3 * 0.7 / 1000)
    assert bootstrap_interval(hits) == pytest.approx((0.3 - half, 0.3 + half), abs=0.004)
    assert bootstrap_interval([[1, 2], [3, 6]], lambda sums: sums[0] / sums[1]) == (0.5, 0.5)
