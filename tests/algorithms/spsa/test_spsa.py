import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestCentroid

from intan import catalogue
from intan.methods.spsa.clustering import SPSAClustering
from intan.methods.spsa.steps import NEVER_FORGET, cluster_steps, draw_signs, random_bits

IRIS, SPECIES = load_iris(return_X_y=True)
CENTRES = np.array([[0.0, 0], [10, 0], [0, 10]])
BLOBS, CLASSES = make_blobs(3000, centers=CENTRES, random_state=0)


def test_the_generator_gives_the_reference_splitmix64_sequence():
    generator = np.array([1234567], dtype=np.uint64)

    assert [random_bits(generator) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_signs_are_unbiased_and_uncorrelated_beyond_64_features():
    signs, generator = np.empty((4000, 130)), np.zeros(1, dtype=np.uint64)
    for row in signs:
        draw_signs(row, generator)

    assert_allclose(signs.T @ signs / len(signs), np.eye(130), atol=0.08)
    assert np.abs(signs.mean(axis=0)).max() < 0.08


def test_one_step_matches_a_hand_calculation():
    # x = 3, θ = 0, β = 1: y± = 4 and 16, α = 1/3, so θ moves by 12/2/3 whichever sign is drawn.
    centres, counts, quiet = np.array([[0.0], [9]]), np.zeros(2, dtype=np.intp), np.zeros((2, 2))

    winners, losses = cluster_steps(
        np.array([[3.0]]),
        np.arange(1),
        centres,
        counts,
        1.0,
        NEVER_FORGET,
        quiet,
        np.zeros(1, np.uint64),
        np.empty(0),
        counts[:0],
    )

    assert (winners, losses, centres.tolist(), counts.tolist()) == ([0], [9], [[2], [9]], [1, 0])


def test_inertia_is_within_a_percent_of_kmeans():
    ours = SPSAClustering(3, random_state=0).fit(IRIS).inertia_

    assert ours < 1.01 * KMeans(3, n_init=10, random_state=0).fit(IRIS).inertia_


@pytest.mark.parametrize("scale", [1e-9, 1e6])
def test_centres_follow_the_scale_of_the_data(scale):
    plain, scaled = (
        SPSAClustering(3, random_state=0).fit(X).cluster_centers_ for X in (BLOBS, BLOBS * scale)
    )

    assert_allclose(scaled / scale, plain, atol=1e-9)


@pytest.mark.parametrize("noise", ["constant", "uniform", "alternating"])
def test_noise_ten_times_the_loss_barely_moves_the_centres(noise):
    means = NearestCentroid().fit(BLOBS, CLASSES).centroids_
    quiet, noisy = (
        SPSAClustering(3, init=CENTRES + 0.5, noise=kind, random_state=0).fit(BLOBS).cluster_centers_
        for kind in (None, noise)
    )

    assert np.linalg.norm(noisy - means, axis=1).mean() < 0.05 * np.sqrt(2)
    assert np.allclose(noisy, quiet, atol=1e-9) == (noise == "constant")  # Only a constant cancels exactly.


@pytest.mark.parametrize("clusters", [3, 7])
def test_the_squared_distance_as_an_own_loss_gives_the_compiled_result_in_any_unit(clusters):
    def loss(row, centre):
        return 1e6 * float((row - centre) @ (row - centre)) + 5

    own = SPSAClustering(clusters, init=BLOBS[:clusters], loss=loss, random_state=0).partial_fit(BLOBS)
    compiled = SPSAClustering(clusters, init=BLOBS[:clusters], random_state=0).partial_fit(BLOBS)

    assert_allclose(own.cluster_centers_, compiled.cluster_centers_, atol=1e-6)


def test_an_absolute_loss_finds_the_median_not_the_mean():
    X = 1000 * np.random.default_rng(0).exponential(size=(2000, 1))
    model = SPSAClustering(1, n_init=1, loss=lambda x, c: abs(x[0] - c[0]), perturbation=0.01, random_state=0)

    assert model.fit(X).cluster_centers_[0, 0] == pytest.approx(np.median(X), rel=0.05)


@pytest.mark.parametrize("loss", [lambda x, c: np.nan, lambda x, c: -np.abs(x - c).sum()])
def test_a_loss_that_cannot_be_minimised_is_named(loss):
    with pytest.raises(ValueError, match="finite and grow"):
        SPSAClustering(loss=loss).fit(IRIS)


@pytest.mark.slow
@given(st.lists(st.integers(1, 2999), max_size=4, unique=True))
def test_a_stream_stored_as_json_between_any_batches_ends_like_one_pass(cuts):
    whole = SPSAClustering(3, n_init=1, noise="uniform", random_state=0).partial_fit(BLOBS)
    state = None
    for batch in np.split(BLOBS, sorted(cuts)):
        model = SPSAClustering(3, n_init=1, noise="uniform", random_state=0)
        if state:
            model.set_state(json.loads(state))
        state = json.dumps(model.partial_fit(batch).get_state())

    assert_allclose(sorted(model.cluster_centers_.tolist()), sorted(whole.cluster_centers_.tolist()))
    assert model.counts_.sum() == len(BLOBS)


def test_clusters_keep_their_numbers_while_a_stream_warms_up():
    model = SPSAClustering(3)

    labels = np.concatenate([model.partial_fit(batch).labels_ for batch in np.split(BLOBS[:1500], 30)])

    assert adjusted_rand_score(CLASSES[:1500], labels) == 1


def test_a_stream_that_opens_with_equal_rows_still_gets_all_its_centres():
    model = SPSAClustering(3, random_state=0).partial_fit(np.zeros((1500, 2)))
    assert model.n_clusters_ == 1

    assert adjusted_rand_score(CLASSES, model.partial_fit(BLOBS).labels_) == 1


def test_forgetting_follows_drifting_clusters():
    X, _ = make_blobs(60_000, centers=CENTRES, random_state=0)
    X += np.linspace(0, 3, len(X))[:, None]

    def error(memory):
        centres = SPSAClustering(3, memory=memory, random_state=0).partial_fit(X).cluster_centers_
        return cdist(CENTRES + 3, centres).min(axis=1).mean()

    assert error(200) < 0.3 < 1 < error(None)


def test_covariances_are_learnt_and_separate_what_plain_spsa_cannot():
    random, covariances = np.random.default_rng(0), np.array([[[9, 5], [5, 4]], [[0.2, 0], [0, 0.2]]])
    X = np.vstack(
        [random.multivariate_normal(m, c, 2000) for m, c in zip([[0, 0], [6, -2]], covariances, strict=True)]
    )
    classes = np.repeat([0, 1], 2000)

    model = catalogue.create("spsa_covariance", n_clusters=2, random_state=0).fit(X)

    assert_allclose(model.covariances_[model.predict([[0, 0], [6, -2]])], covariances, rtol=0.1, atol=0.05)
    assert adjusted_rand_score(classes, model.labels_) > 0.99
    assert adjusted_rand_score(classes, SPSAClustering(2, random_state=0).fit(X).labels_) < 0.8


@pytest.mark.parametrize("scale", [1, 1e-9, 1e20])
def test_class_centres_approach_the_class_means(scale):
    model = catalogue.create("spsa_centres", random_state=0).fit(IRIS * scale, SPECIES)

    assert_allclose(model.centres_ / scale, NearestCentroid().fit(IRIS, SPECIES).centroids_, atol=0.04)
    assert_array_equal(model.predict(model.centres_), [0, 1, 2])


def test_class_centres_are_advised_for_recordings_only():
    advice = catalogue.get("spsa_centres").advice

    assert advice(catalogue.MetaFeatures(100, 20, source="recordings"))
    assert advice(catalogue.MetaFeatures(100, 20)) is None
