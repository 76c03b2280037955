import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

from intan import catalogue


@pytest.mark.parametrize("key", ["knn", "label_spreading"])
def test_equally_near_neighbours_are_chosen_alike_on_any_number_of_threads(key):
    random = np.random.default_rng(0)
    answers, y = random.integers(2, size=(900, 20)).astype(float), random.integers(2, size=900)
    model = catalogue.create(key)

    def chances(threads):
        with threadpool_limits(threads, "openmp"):
            return model.fit(answers[100:], y[100:]).predict_proba(answers[:100])

    assert_array_equal(chances(1), chances(2))
