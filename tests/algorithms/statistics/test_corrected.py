import baycomp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.stats.inter_rater import fleiss_kappa
from statsmodels.stats.multitest import multipletests

from intan.statistics.corrected import estimate, holm
from intan.statistics.resampled import scores_of_choosing, selection_stability

seeds = st.integers(0, 10**6)


def test_the_fixed_example_comes_out():
    found = estimate(np.array([2, 5, -1, 3, 4, 0, 6, 1, 2, 3]) / 100, folds=5)

    assert_allclose([found.error, found.p], [0.012856, 0.083688], atol=1e-6)
    assert_allclose(found.chances(0.01), [0.863356, 0.124888, 0.011757], atol=1e-6)
    assert found.margin == pytest.approx(2.262157 * 0.012856, abs=1e-6)


@given(seeds, st.integers(2, 10), st.integers(1, 5))
def test_the_posterior_agrees_with_baycomp(seed, folds, repeats):
    first, second = np.random.default_rng(seed).normal(0.8, 0.03, size=(2, folds * repeats))

    found = estimate(first - second, folds)

    assert_allclose(found.chances(0.01), baycomp.two_on_single(first, second, 0.01, repeats), atol=1e-12)
    assert found.p == pytest.approx(2 * min(baycomp.two_on_single(first, second, runs=repeats)))


def test_equal_scores_prove_nothing_without_a_floor_and_little_with_one():
    tie, rout = np.zeros(25), np.full(25, 0.5)

    assert np.isnan(estimate(tie, 5).p)
    assert estimate(rout, 5, least_spread=5 / 30).p < 1e-4
    assert estimate(tie, 5, least_spread=5 / 500).chances(0.01)[1] < 0.95
    assert estimate(tie, 5, least_spread=5 / 600).chances(0.01)[1] > 0.95


@pytest.mark.parametrize("p", [[0.03], [0.04, 0.001, 0.3, 0.012, 0.011], [0.02, 0.02, 0.9, 0.0, 0.6]])
def test_holm_agrees_with_statsmodels(p):
    assert_allclose(holm(np.array(p)), multipletests(p, method="holm")[1])


def test_an_undefined_p_does_not_spoil_the_others():
    assert_allclose(holm(np.array([np.nan, 0.01, 0.2])), [np.nan, 0.03, 0.4])


@given(seeds)
def test_stability_agrees_with_fleiss_kappa(seed):
    chosen = np.random.default_rng(seed).random((10, 30)) < np.linspace(0.05, 0.9, 30)
    votes = np.column_stack([chosen.sum(axis=0), (~chosen).sum(axis=0)])

    assert selection_stability(chosen.mean(axis=0), 10) == pytest.approx(fleiss_kappa(votes))


def test_stability_is_undefined_when_everything_is_chosen():
    assert selection_stability(np.ones(5), 10) is None


def accuracy_of(right):
    return lambda candidate, weights: weights @ right[candidate] / weights.sum(axis=1)


def test_choosing_among_coins_is_worth_a_coin():
    labels, apparent, corrected = np.arange(100) % 2, [], []
    for seed in range(30):
        right = np.random.default_rng(seed).random((20, 100)) < 0.5
        apparent.append(right.mean(axis=1).max())
        corrected.append(scores_of_choosing(accuracy_of(right), 20, labels, np.arange(100), 200, seed).mean())

    assert np.mean(apparent) > 0.58
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.015)


def test_the_bootstrap_draws_whole_groups_and_every_class():
    groups, seen = np.arange(24) // 3, []
    labels = groups % 2

    def score(candidate, weights):
        seen.append(weights)
        return np.zeros(len(weights))

    assert len(scores_of_choosing(score, 2, labels, groups, 100, 0)) == 100
    weights = np.vstack(seen)
    assert (weights == weights[:, groups * 3]).all()
    assert (weights @ np.eye(2)[labels]).all()
