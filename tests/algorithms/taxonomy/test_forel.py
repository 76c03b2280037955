import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from intan.messages import Refusal
from intan.methods.taxonomy.forel import Forel, Skat, cover_with_balls
from intan.notices import Notice


def test_balls_stop_at_the_means_of_their_taxa():
    model = Forel(radius=2.0, random_state=0).fit([[0], [1], [2], [10], [11], [20]])

    assert sorted(model.prototypes_.ravel()) == [1, 10.5, 20]
    assert model.predict([[6.5]]) == model.labels_[3]


@given(st.integers(0, 10**6), st.floats(0.05, 1))
def test_a_ball_takes_exactly_the_free_objects_within_its_radius(seed, radius):
    random = np.random.RandomState(seed)
    points = random.random((60, 2))

    centres, ball = cover_with_balls(points, radius, random)

    for position, centre in enumerate(centres):
        inside = np.linalg.norm(points - centre, axis=1) <= radius
        assert np.array_equal(ball == position, inside & (ball >= position))
        assert_allclose(centre, points[ball == position].mean(axis=0))


def test_skat_returns_the_crumbs_of_forel_to_their_cores():
    random = np.random.default_rng(0)
    X = np.vstack([random.normal(0, 1, (300, 2)), random.normal(12, 1, (300, 2))])

    assert Forel(radius=2.0, random_state=0).fit(X).n_clusters_ > 6
    assert Skat(radius=2.0, random_state=0).fit(X).n_clusters_ == 2


def test_a_number_of_clusters_out_of_reach_is_reported():
    with pytest.warns(Notice, match="asked for, 2, and made"):
        Forel(2, random_state=0).fit(np.eye(5))


def test_one_of_radius_and_number_is_needed():
    with pytest.raises(Refusal, match="number of clusters or the radius"):
        Forel(None).fit(np.eye(5))
