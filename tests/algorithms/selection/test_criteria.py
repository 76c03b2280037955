import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_score

from intan.catalogue.families.selection import CRITERION
from intan.methods.selection.criteria import SubsetScorer
from intan.methods.selection.search import single_scores
from tests.support import plain_fris as plain
from tests.support.plain_fris import LINE, LINE_CLASSES


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("fs", 0.4324),
        ("nearest_neighbour", 1),
        ("relief", 0.2879),
        ("silhouette", 0.5594),
        ("fisher", 3.4571),
        ("compactness", 0.2940),
    ],
)
def test_worked_example(criterion, expected):
    assert SubsetScorer(LINE, LINE_CLASSES, criterion).score([0]) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("criterion", CRITERION.choices)
@given(table=plain.tables(), k=st.sampled_from([1, 3, 7]), held=st.integers(0, 2), width=st.integers(1, 3))
def test_kernels_agree_with_the_plain_definitions(criterion, table, k, held, width):
    X, y = table
    columns = np.random.default_rng(0).integers(X.shape[1], size=held + 3 * width)
    base, units = columns[:held].tolist(), columns[held:].reshape(3, width)

    scores = SubsetScorer(X, y, criterion, k).scores(base, units)

    expected = [plain.criterion(criterion, X[:, [*base, *unit]], y, k) for unit in units]
    assert scores == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("criterion", CRITERION.choices)
def test_a_feature_scores_exactly_the_same_in_any_block(criterion):
    X = np.random.default_rng(0).normal(size=(12, 7))

    scores = single_scores(np.tile(X, 43), np.arange(12) % 3, criterion, 3).reshape(43, 7)

    assert (scores == scores[0]).all()


@pytest.mark.parametrize(("factor", "offset"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_single_precision_is_not_upset_by_units(factor, offset):
    score = SubsetScorer(LINE * factor + offset, LINE_CLASSES, "fs").score([0])

    assert score == pytest.approx(0.4324, abs=5e-5)


def test_silhouette_agrees_with_scikit_learn_on_equal_classes():
    X, y = load_iris(return_X_y=True)

    assert SubsetScorer(X, y, "silhouette").score(range(4)) == pytest.approx(silhouette_score(X, y), abs=1e-6)
