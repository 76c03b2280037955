import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from intan.catalogue.common import METRIC
from intan.methods.distances import Distance, whitening


@pytest.mark.parametrize("metric", METRIC.choices)
def test_every_distance_agrees_with_scipy(metric):
    rng = np.random.default_rng(0)
    train, new = (
        rng.integers(1, 5, (30, 4)) * [1, 1e-5, 1e4, 1],
        rng.integers(1, 5, (7, 4)) * [1, 1e-5, 1e4, 1],
    )
    options = {"minkowski": {"p": 3}, "mahalanobis": {"VI": np.linalg.inv(np.cov(train.T))}}.get(metric, {})

    ours = Distance(metric, 3, whitening(train, metric)).between(new, train)

    assert_allclose(ours, cdist(new, train, metric.replace("manhattan", "cityblock"), **options), atol=1e-9)


def test_mahalanobis_ignores_constant_and_repeated_columns():
    X = np.random.default_rng(0).normal(size=(20, 3))
    padded = np.column_stack([X, X[:, 0] * 2, np.full(20, 0.1)])

    plain, other = (
        Distance("mahalanobis", 3, whitening(A, "mahalanobis")).between(A, A) for A in (X, padded)
    )

    assert_allclose(other, plain, atol=1e-9)


def test_an_unknown_distance_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="manhattan"):
        Distance("taxicab")
