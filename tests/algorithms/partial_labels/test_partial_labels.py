import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from sklearn import semi_supervised
from sklearn.datasets import make_moons

from intan import FRiSTDR, LabelSpreading
from intan.messages import Refusal
from intan.notices import collected_notices
from tests.support import plain_fris as plain


def plain_tdr(X, y):
    """Each stolp's class, by trying every set that the definition allows."""
    D, cap, classes = cdist(X, X), pdist(X).mean(), range(y.max() + 1)

    def similarity(a, tags):
        to = [min((D[a, s] for s in tags if tags[s] == c and s != a), default=np.inf) for c in classes]
        own = to.pop(y[a] if y[a] >= 0 else np.argmin(to))
        return plain.F(own, min(*to, cap)) if own < np.inf else 0

    def quality(tags):
        terms = np.array([similarity(a, tags) for a in range(len(y))])
        return np.mean([terms[part].mean() for part in (y >= 0, y < 0) if part.any()])

    def extended(tags, among):
        sets = [tags | {s: c} for c in among for s in range(len(y)) if s not in tags and y[s] in (c, -1)]
        return plain.first_best(sets, quality) if sets else tags

    tags = {s: y[s] for s in np.flatnonzero(y >= 0)}
    for c in classes:
        tags = extended({s: tag for s, tag in tags.items() if tag != c}, [c])
    while quality(more := extended(tags, classes)) >= quality(tags) + 0.02:
        tags = more
    return tags


@given(st.integers(0, 10**6), st.integers(2, 3), st.integers(3, 12))
def test_tdr_chooses_the_stolps_of_the_plain_definition(seed, classes, labelled):
    X = np.random.default_rng(seed).normal(size=(12, 2))
    y = np.where(np.arange(12) < labelled, np.arange(12) % classes, -1)

    model = FRiSTDR().fit(X, y)

    assert dict(zip(model.stolp_indices_, model.stolp_classes_, strict=True)) == plain_tdr(X, y)
    assert (model.transduction_ == y)[:labelled].all()


@pytest.mark.parametrize("method", [FRiSTDR, LabelSpreading])
def test_unlabelled_rows_move_the_border_into_the_gap(method):
    X = np.r_[np.linspace(0, 4, 21), np.linspace(7, 11, 21)][:, None]
    y = np.full(42, -1)
    y[[0, 21]] = 3, 8  # The labelled rows alone would put the border at 3.5.

    model = method().fit(X, y)

    assert model.transduction_.tolist() == [3] * 21 + [8] * 21
    assert model.predict([[4.2]]).tolist() == [3]


def test_tdr_keeps_scarce_labels_when_it_samples():
    truth = np.arange(600) % 2
    X = np.random.default_rng(0).normal(size=(600, 2)) + 12 * truth[:, None]

    with collected_notices() as notices:
        model = FRiSTDR(max_rows=60).fit(X, np.where(np.arange(600) < 4, truth, -1))

    assert (model.transduction_ == truth).all()
    assert [notice.code for notice in notices] == ["stolps_from_sample"]


def test_spreading_agrees_with_scikit_learn():
    X, y = make_moons(100, noise=0.25, random_state=0)
    y[20:] = -1
    theirs = semi_supervised.LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.8, max_iter=1000).fit(X, y)

    assert LabelSpreading().fit(X, y).predict_proba(X + 0.1) == pytest.approx(theirs.predict_proba(X + 0.1))


def test_an_island_without_labels_takes_the_class_of_the_nearest_shore():
    X = np.add.outer([0, 10, 20], [0, 0.1, 0.3]).reshape(-1, 1)

    model = LabelSpreading(n_neighbors=3).fit(X, [0, 0, 0, 1, 1, 1, -1, -1, -1])

    assert model.predict_proba([[20]]).tolist() == [[0, 1]]


@pytest.mark.parametrize("method", [FRiSTDR, LabelSpreading])
def test_one_known_class_is_refused(method):
    with pytest.raises(Refusal, match="one class"):
        method().fit([[0], [1], [2]], [0, -1, -1])
