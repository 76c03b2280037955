import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from intan.messages import Refusal
from intan.methods.spsa.stream import SAMPLE_ROWS, StreamClusterer

CENTRES = np.array([[0.0, 0], [15, 0], [0, 15], [15, 15]])
BLOBS, CLASSES = make_blobs(3000, centers=CENTRES, random_state=0)
STRETCHED, _ = make_blobs(2000, centers=[[0, 0, 0], [10, 0, 3], [0, 10, 6], [12, 12, 0]], random_state=0)


def fed(stream, rows, batches=10):
    return np.concatenate([stream.learn(batch)[0] for batch in np.array_split(rows, batches)])


def test_columns_in_very_different_units_count_alike():
    units = np.array([1e-4, 1e6])
    stream = StreamClusterer(4, 2)

    assert adjusted_rand_score(CLASSES, fed(stream, BLOBS * units)) == 1
    assert_allclose(sorted((stream.centres / units).round().tolist()), sorted(CENTRES.tolist()))
    assert adjusted_rand_score(CLASSES, fed(StreamClusterer(4, 2, standardise=False), BLOBS * units)) < 0.5


def test_a_constant_column_does_no_harm():
    rows = np.column_stack([BLOBS, np.full(len(BLOBS), 0.1)])

    assert adjusted_rand_score(CLASSES, fed(StreamClusterer(4, 3), rows)) == 1


def test_a_value_that_would_overflow_is_refused_and_leaves_the_centres():
    stream = StreamClusterer(4, 2)
    fed(stream, BLOBS * 1e-100)
    before = stream.centres

    with pytest.raises(Refusal, match="Check the batch's units"):
        stream.learn(np.array([[1e100, 0]]))

    assert_array_equal(stream.centres, before)


def test_saving_between_batches_changes_nothing():
    unbroken, state = StreamClusterer(4, 2), None
    for batch in np.split(BLOBS, [1, 2, 700, 1300, 2500]):
        stream = StreamClusterer(4, 2).loads(state) if state else StreamClusterer(4, 2)

        assert_array_equal(stream.learn(batch)[0], unbroken.learn(batch)[0])
        state = stream.dumps()

    assert_array_equal(stream.centres, unbroken.centres)
    assert_array_equal(stream.sample, unbroken.sample)


def test_the_sample_is_bounded_and_covers_the_whole_stream_evenly():
    stream = StreamClusterer(2, 1)

    fed(stream, np.arange(50_000.0)[:, None], batches=37)

    assert len(np.unique(stream.sample)) == SAMPLE_ROWS
    assert_allclose(np.histogram(stream.sample, 5, (0, 50_000))[0], SAMPLE_ROWS / 5, rtol=0.15)


def test_a_forgetting_stream_keeps_the_latest_rows():
    stream = StreamClusterer(4, 2, memory=200)

    fed(stream, BLOBS)

    assert_array_equal(stream.sample, BLOBS[-SAMPLE_ROWS:])


@pytest.mark.parametrize(
    ("rows", "count"), [(BLOBS, 4), (STRETCHED, 4), (np.random.default_rng(0).random((3000, 2)), 1)]
)
def test_the_number_of_clusters_is_estimated_from_the_sample(rows, count):
    stream = StreamClusterer(2, rows.shape[1])
    fed(stream, rows)

    assert stream.estimate_count(100) == count


def test_a_restart_adds_a_new_cluster_and_keeps_the_old_numbers():
    stream = StreamClusterer(3, 2, memory=1000)
    fed(stream, BLOBS[CLASSES < 3])
    before = stream.centres
    fed(stream, BLOBS[:200])

    stream.restart(4)

    assert_allclose(stream.centres, [*before, CENTRES[3]], atol=0.5)


@pytest.mark.parametrize("memory", [None, 200])
@pytest.mark.parametrize("wild", [(9999, 0), (25, 0), (-9999, 1e12)])
def test_one_wild_row_in_a_hundred_is_flagged_and_moves_no_centre(wild, memory):
    rows, _ = make_blobs(9000, centers=[[0, 0], [10, 0], [0, 10]], random_state=0)
    places = np.arange(50, 9000, 100)
    clean, spoilt, flags = StreamClusterer(3, 2, memory=memory), StreamClusterer(3, 2, memory=memory), []

    fed(clean, rows)
    for batch in np.array_split(np.insert(rows, places, wild, axis=0), 30):
        spoilt.learn(batch)
        flags += spoilt.model.outliers_.tolist()

    moved = np.linalg.norm(clean.centres[:, None] - spoilt.centres, axis=2).min(axis=1)
    # A short memory makes a centre shake by chance, about as much as this.
    assert moved.max() < np.sqrt(2) * (0.1 if memory is None else 0.2)
    assert np.array(flags)[places + np.arange(len(places))].all()
    assert sum(flags) <= len(places) + 5


def test_a_centre_that_stays_empty_goes_where_it_is_needed():
    rows, classes = make_blobs(9000, centers=[[0, 0], [10, 0], [0, 10]], random_state=0)
    stream = StreamClusterer(3, 2, standardise=False)
    fed(stream, rows[:1000])
    stream.model.cluster_centers_[0] = 3000, 0

    fed(stream, rows[1000:8000])

    assert adjusted_rand_score(classes[8000:], fed(stream, rows[8000:])) == 1


@pytest.mark.parametrize(("rows", "batches"), [(9000, 1), (30_000, 3), (30_000, 100)])
def test_rows_sorted_by_cluster_give_the_same_centres_as_shuffled_ones(rows, batches):
    table, classes = make_blobs(rows, centers=CENTRES[:3], shuffle=False, random_state=0)
    stream = StreamClusterer(3, 2)

    labels = fed(stream, table, batches)

    assert_allclose(sorted(stream.centres.round().tolist()), sorted(CENTRES[:3].tolist()))
    assert len(np.unique(labels[classes == 2][-2000:])) == 1
