import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from intan import Genie


def by_the_definition(X, n_clusters, threshold):
    """The paper's linkage over all pairs of rows, with no spanning tree."""
    labels, distances = np.arange(len(X)), np.linalg.norm(X[:, None] - X, axis=2)
    while len(sizes := np.unique(labels, return_counts=True)[1]) > n_clusters:
        gini = np.abs(sizes[:, None] - sizes).sum() / 2 / ((len(sizes) - 1) * len(X))
        allowed = labels[:, None] != labels
        if gini > threshold:
            allowed &= (np.bincount(labels)[labels] == sizes.min())[:, None]
        a, b = np.unravel_index(np.where(allowed, distances, np.inf).argmin(), allowed.shape)
        labels[labels == labels[b]] = labels[a]
    return labels


@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_it_makes_the_partition_that_the_definition_gives(seed, threshold):
    X = np.random.default_rng(seed).standard_t(2, (90, 3))

    labels = Genie(4, gini_threshold=threshold).fit_predict(X)

    assert adjusted_rand_score(by_the_definition(X, 4, threshold), labels) == 1


def test_without_a_limit_on_inequality_it_is_single_linkage():
    X = np.random.default_rng(0).normal(size=(200, 2))

    single = AgglomerativeClustering(6, linkage="single").fit_predict(X)

    assert adjusted_rand_score(single, Genie(6, gini_threshold=1).fit_predict(X)) == 1
