"""What every clusterer of the family promises, whatever the table."""

import numpy as np
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from intan.catalogue.families.taxonomy import ENTRIES
from intan.messages import Refusal
from intan.methods.explanations import Prototypes
from intan.notices import collected_notices

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice")
X, CLASSES = make_blobs(90, centers=[(0, 0, 0), (12, 12, 10), (24, 0, 24)], random_state=0)
VALUES = st.sampled_from([0.0, -0.0, 1.0, 2.0, 1e-200]) | st.floats(-1e6, 1e6, width=32)
TABLES = arrays(float, st.tuples(st.integers(2, 30), st.integers(1, 3)), elements=VALUES)


@pytest.fixture(scope="module", params=ENTRIES, ids=lambda entry: entry.key)
def entry(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(entry):
    return entry.create(n_clusters=3, random_state=0).fit(X)


def test_three_distant_blobs_are_found(fitted):
    assert adjusted_rand_score(CLASSES, fitted.labels_) == 1


@pytest.mark.parametrize("scale", [2.0**-30, 2.0**20])
def test_units_and_origin_do_not_matter(entry, fitted, scale):
    moved = entry.create(n_clusters=3, random_state=0).fit((X + 1e6) * scale)

    assert adjusted_rand_score(fitted.labels_, moved.labels_) == 1


def test_one_column_is_clustered(entry):
    labels = entry.create(n_clusters=3, random_state=0).fit_predict(X[:, :1])

    assert adjusted_rand_score(CLASSES, labels) == 1


def test_copies_of_a_row_share_its_cluster(entry):
    labels = entry.create(n_clusters=3, random_state=0).fit_predict(np.tile(X, (2, 1)))

    assert adjusted_rand_score(np.tile(CLASSES, 2), labels) == 1


def test_more_clusters_than_distinct_rows_are_refused(entry):
    with pytest.raises(Refusal, match="9 distinct rows") as refusal:
        entry.create(n_clusters=10).fit(np.tile(X[:9], (5, 1)))

    assert refusal.value.field == "n_clusters"


def test_a_single_cluster_has_no_rival_to_lower_its_confidence(entry):
    model = entry.create(n_clusters=1, random_state=0).fit(X)

    assert (model.n_clusters_, set(model.labels_), set(model.confidence(X))) == (1, {0}, {1})


def test_a_saved_model_answers_as_before(fitted):
    saved = skops.io.dumps(fitted)
    name = f"{type(fitted).__module__}.{type(fitted).__name__}"

    assert_array_equal(skops.io.loads(saved, trusted=[name]).predict(X + 1), fitted.predict(X + 1))


def test_stolps_are_shown_with_the_clusters_of_the_rows_they_stand_for(fitted):
    shown = [shape for shape in fitted.explain() if isinstance(shape, Prototypes)]

    assert len(shown) == hasattr(fitted, "stolp_indices_")
    for stolps in shown:
        assert_array_equal(fitted.labels_[stolps.rows], stolps.labels)
        assert_array_equal(np.take(stolps.labels, stolps.protector), fitted.labels_)


@settings(max_examples=25)
@given(table=TABLES, n_clusters=st.none() | st.integers(2, 9))
def test_any_table_gets_a_consistent_result_or_a_refusal(entry, table, n_clusters):
    with collected_notices() as notices:
        try:
            model = entry.create(n_clusters=n_clusters, random_state=0).fit(table)
        except Refusal:
            return

    assert_array_equal(np.unique(model.labels_), np.arange(model.n_clusters_))
    assert_array_equal(model.predict(table), model.labels_)
    assert np.all((model.confidence(table) >= 0) & (model.confidence(table) <= 1))
    told = "taxonomy_other_count" in [notice.code for notice in notices]
    assert told == (n_clusters not in (None, model.n_clusters_))
