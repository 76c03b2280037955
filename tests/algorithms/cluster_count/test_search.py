import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.cluster_count import separated_gaussians
from intan.methods.cluster_count.search import (
    SEARCHES,
    Trials,
    chebyshev_search,
    kmeans_clusterer,
    narrowing_search,
)


class KnownCurve(Trials):
    """I(k) creeps up to ``truth``, jumps there, and then grows more slowly than k."""

    def __init__(self, truth):
        super().__init__(np.zeros((2000, 2)), clusterer=None)
        self.truth, self.asked = truth, set()

    def log_transformed_distortion(self, k):
        self.asked.add(k)
        return 1.2 * np.log(k) - 3 if k < self.truth else np.log(k) - 0.2 * np.log(k / self.truth)


@given(st.integers(1, 100), st.integers(0, 10_000))
def test_the_search_finds_any_single_peak_in_a_fifth_of_the_sweep(truth, seed):
    curve = KnownCurve(truth)

    found = narrowing_search(curve, seed=seed)

    assert len(curve.asked) <= 20
    assert found.n_clusters == truth


@pytest.mark.parametrize(("clusters", "features"), [(4, 2), (17, 5), (40, 10)])
def test_round_separated_clusters_are_counted_in_twenty_clusterings(clusters, features):
    trials = Trials(separated_gaussians(clusters, features, seed=1), kmeans_clusterer())

    assert narrowing_search(trials).n_clusters == clusters
    assert len(trials.partitions) <= 20


def test_the_chebyshev_form_finds_a_jump_in_mid_range_without_a_sweep():
    trials = Trials(separated_gaussians(22, 10, seed=1, rows=1000), kmeans_clusterer())

    assert chebyshev_search(trials).n_clusters == 22
    assert len(trials.partitions) <= 32


def test_no_search_goes_beyond_twenty_rows_per_cluster():
    trials = Trials(np.random.default_rng(0).random((130, 2)), kmeans_clusterer())

    narrowing_search(trials), chebyshev_search(trials)

    assert max(trials.partitions) == 6


@pytest.mark.parametrize("search", SEARCHES.values())
def test_stretched_clusters_are_not_cut_into_dozens(search):
    centres = np.repeat(12 * np.eye(5)[:, :4], 120, axis=0)
    X = np.random.default_rng(0).normal(centres, [1.5, 0.2, 0.2, 0.2])

    assert search(Trials(X, kmeans_clusterer())).n_clusters == 5
