import numpy as np

from algorithms.evaluation.problem import Problem
from algorithms.explanations import ChosenFeatures, Prototypes
from algorithms.maps.prototypes import with_maps


def test_prototypes_are_mapped_in_the_chosen_features_and_survive_thinning():
    X, y = np.random.default_rng(0).normal(size=(9000, 4)), np.arange(9000) % 2
    prototypes = Prototypes(rows=list(range(20)), labels=y[:20].tolist(), protector=y.tolist())

    mapped, _ = with_maps([prototypes, ChosenFeatures([3, 1])], Problem(X, list("abcd"), y=y), seed=0)

    assert (str(mapped.map.x_axis.title), str(mapped.map.y_axis.title)) == ("d", "b")
    assert mapped.map.x[:20] == X[:20, 3].tolist()
    assert len(mapped.map.rows) < 2100
