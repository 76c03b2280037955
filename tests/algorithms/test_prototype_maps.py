import numpy as np

from intan.data import Data
from intan.evaluation.maps import with_maps
from intan.methods.explanations import ChosenFeatures, Prototypes


def test_prototypes_are_mapped_in_the_chosen_features_and_survive_thinning():
    X, y = np.random.default_rng(0).normal(size=(9000, 4)), np.arange(9000) % 2
    prototypes = Prototypes(rows=list(range(20)), labels=y[:20].tolist(), protector=y.tolist())

    mapped, _ = with_maps([prototypes, ChosenFeatures([3, 1])], Data(X, list("abcd"), y=y), seed=0)

    assert (str(mapped.map.x_axis.title), str(mapped.map.y_axis.title)) == ("d", "b")
    assert mapped.map.x[:20] == X[:20, 3].tolist()
    assert len(mapped.map.rows) < 2100
