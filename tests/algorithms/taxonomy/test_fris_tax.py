import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from benchmarks.taxonomy_shapes import STRUCTURELESS, draw
from intan.messages import Refusal
from intan.methods.taxonomy.fris_cluster import FRiSCluster
from intan.methods.taxonomy.fris_tax import FRiSTax
from intan.notices import Notice

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice")
SQUARE = [(0, 0), (0, 7), (7, 0), (7, 7)]


@pytest.mark.parametrize(
    "shape",
    ["rings", "moons 1:6", "giant and dwarfs", "two scales", "blobs in noise", "rounded values"],
)
def test_shapes_and_their_number_are_found(shape):
    X, classes = draw(shape, seed=50)

    labels = FRiSTax(random_state=0).fit_predict(X)

    assert adjusted_rand_score(classes[classes >= 0], labels[classes >= 0]) > 0.9


@pytest.mark.parametrize("shape", ["spirals", "many rings", "blobs, 300-D"])
def test_shapes_that_cells_cannot_trace_are_recovered_when_their_number_is_given(shape):
    tables = (draw(shape, seed) for seed in range(50, 53))

    scores = [adjusted_rand_score(y, FRiSTax(y.max() + 1, random_state=0).fit_predict(X)) for X, y in tables]

    assert np.mean(scores) > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_standardised_aggregation_is_recovered_with_seven_clusters(public_data, seed):
    frame = pd.read_csv(public_data / "clustering" / "aggregation.csv.gz")
    classes = frame.pop("class")

    assert adjusted_rand_score(classes, FRiSTax(7, random_state=seed).fit_predict(scale(frame))) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize(
    "cloud", ["uniform square", "correlated Gaussian", "uniform column", "Gaussian column", "Gaussian, 500-D"]
)
def test_one_cloud_has_no_clear_gap_in_nine_tables_of_ten(cloud):
    tables = (STRUCTURELESS[cloud](np.random.default_rng(seed), 250) for seed in range(50, 60))

    assert sum(FRiSTax(random_state=0).fit(scale(X)).clear_gap_ for X in tables) <= 1


def test_the_steps_of_a_rounded_column_are_not_gaps():
    assert (
        not FRiSTax(random_state=0).fit(np.random.default_rng(0).normal(0, 2, (2000, 1)).round()).clear_gap_
    )


def test_the_lack_of_a_gap_is_told():
    with pytest.warns(Notice, match="No clear valley"):
        FRiSTax(random_state=0).fit(np.random.default_rng(0).random((200, 2)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("make", "count"),
    [
        (lambda seed: make_circles(400, factor=0.5, noise=0.05, random_state=seed), 2),
        (lambda seed: make_blobs(300, centers=SQUARE, random_state=seed), 4),
        (lambda seed: make_blobs(300, centers=[[0], [5]], random_state=seed), 2),
        (lambda seed: make_blobs(12, centers=[[0, 0], [20, 20]], random_state=seed), 2),
    ],
    ids=["two rings", "four blobs", "one column", "a dozen rows"],
)
def test_real_groups_have_a_clear_gap(make, count, seed):
    model = FRiSTax(random_state=0).fit(scale(make(seed)[0]))

    assert (model.clear_gap_, model.n_clusters_) == (True, count)


def test_confidence_is_the_similarity_to_the_own_stolp_against_the_nearest_foreign_one():
    X, _ = make_circles(300, factor=0.4, noise=0.04, random_state=0)
    model = FRiSTax(2, random_state=0).fit(X)
    distances, taxa = cdist(X, X[model.stolp_indices_]), model.labels_[model.stolp_indices_]
    first, second = (distances[:, taxa == taxon].min(axis=1) for taxon in (0, 1))

    assert_allclose(model.confidence(X), np.abs(first - second) / (first + second))


def test_more_detail_never_gives_fewer_clusters():
    X, _ = draw("touching discs", seed=50)

    counts = [FRiSTax(detail=detail, random_state=0).fit(X).n_clusters_ for detail in (0, 5, 50)]

    assert counts == sorted(counts)
    assert counts[0] < counts[-1]


def test_a_large_table_is_sampled_with_a_notice_and_labelled_whole():
    X, classes = make_blobs(30_000, centers=3 * np.array(SQUARE), random_state=0)

    with pytest.warns(Notice, match=r"sample of rows \(10,000\)"):
        model = FRiSTax(4, random_state=0).fit(X)

    assert adjusted_rand_score(classes, model.labels_) == 1


def test_a_handful_of_distinct_rows_is_refused():
    with pytest.raises(Refusal, match="3 distinct rows, and this method needs at least 8"):
        FRiSTax().fit(np.tile(np.eye(3), (20, 1)))


def test_the_original_merge_test_follows_evenly_spaced_rings():
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])

    labels = FRiSTax(2, merge="original", random_state=0).fit_predict(np.vstack([ring, 3 * ring]))

    assert adjusted_rand_score(np.repeat([0, 1], 120), labels) == 1


def test_fris_cluster_finds_the_number_of_round_clusters():
    X, classes = make_blobs(200, centers=2 * np.array(SQUARE), random_state=0)

    model = FRiSCluster(random_state=0).fit(X)

    assert sorted(classes[model.stolp_indices_]) == [0, 1, 2, 3]


def test_idle_columns_are_left_out_of_the_distances():
    X, classes = make_blobs(300, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    table = scale(np.hstack([X, np.random.default_rng(0).normal(size=(300, 20))]))

    model = FRiSTax().fit(table)

    assert model.features_.tolist() == [0, 1]
    assert adjusted_rand_score(classes, model.predict(table)) > 0.98
