import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import silhouette_score

from intan.data import Data
from intan.evaluation.maps import make_map
from intan.messages import Refusal
from intan.methods.maps import thinned


def table(X, **rest):
    X = np.asarray(X, dtype=float)
    return Data(X, [f"x{column}" for column in range(X.shape[1])], **rest)


def points(shown):
    return np.column_stack([shown.x, shown.y])


def test_two_features_are_shown_in_their_own_units():
    shown = make_map(table([[1, 200], [2, 500], [4, 100]]))

    assert (shown.x, shown.y) == ([1, 2, 4], [200, 500, 100])
    assert (str(shown.x_axis.title), str(shown.y_axis.title)) == ("x0", "x1")


def test_more_features_are_shown_by_the_components_of_their_correlations():
    X = load_iris().data
    variances = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]

    shown = make_map(table(X))

    assert_allclose(points(shown).var(axis=0), variances[:2], rtol=1e-4)
    assert str(shown.x_axis.title) == "Component 1 (73% of the spread)"


@pytest.mark.parametrize(
    "data",
    [
        table([[1], [5], [2]]),
        table([[1, 1, 1]] * 3),
        table([[1, np.nan], [2, 3], [5, 1]]),
        table([[0, 1.5], [1, 2], [2, 0]], levels={0: ["a", "b", "c"]}),
    ],
    ids=["one column", "equal rows", "a gap", "a category"],
)
def test_awkward_tables_get_a_point_for_every_row(data):
    shown = make_map(data)

    assert shown.rows == [0, 1, 2]
    assert np.isfinite(points(shown)).all()


def test_a_map_of_chosen_features_leaves_out_their_gaps_and_names_levels():
    data = table([[0, 9, 1], [1, np.nan, 2], [1, 7, np.nan]], levels={0: ["no", "yes"]})

    shown = make_map(data, "features", features=["x2", "x0"])

    assert (shown.rows, shown.x, shown.y, shown.y_axis.levels) == ([0, 1], [1, 2], [0, 1], ("no", "yes"))


def test_an_unknown_feature_is_named():
    with pytest.raises(Refusal, match="no feature “age”"):
        make_map(table(np.eye(3)), "features", features=["x0", "age"])


def test_mds_keeps_distances_better_than_pca():
    X = np.random.default_rng(0).normal(size=(80, 5))
    pca, mds = (pdist(points(make_map(table(X), kind))) - pdist(zscore(X)) for kind in ("pca", "mds"))

    assert (mds**2).sum() < 0.7 * (pca**2).sum()


def test_tsne_keeps_far_groups_apart():
    X, y = make_blobs(90, 8, centers=3, random_state=0)

    assert silhouette_score(points(make_map(table(X), "tsne")), y) > 0.7


def test_a_large_table_is_thinned_but_keeps_rare_classes_and_given_rows():
    y = np.repeat([0, 1, 2], [15_000, 5_000, 3])
    X = np.random.default_rng(0).normal(size=(len(y), 3))

    shown = make_map(table(X, y=y, classes="abc"), keep=[7, 16_000])

    assert shown.total_rows == len(y)
    assert {7, 16_000} <= set(shown.rows)
    assert_allclose(np.bincount(y[shown.rows]), [1498, 499, 3], atol=2)


@given(st.lists(st.integers(-1, 30), min_size=1, max_size=200), st.integers(1, 100))
def test_thinning_gives_as_many_different_rows_as_asked(classes, limit):
    rows = thinned(np.array(classes), limit)

    assert len(set(rows)) == len(rows) == min(limit, len(classes))
