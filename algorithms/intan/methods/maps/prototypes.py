"""A map for a classifier's prototypes, drawn in the features that it decides by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from intan.data import Data
from intan.methods.explanations import ChosenFeatures, Explanation, Prototypes, selection
from intan.methods.maps.plane import MOST_POINTS
from intan.methods.maps.projections import make_map


def with_maps(explained: Sequence[Explanation], data: Data, seed: int) -> list[Explanation]:
    def mapped(prototypes: Prototypes) -> Prototypes:
        seen = _as_learnt(data, selection(explained))
        return replace(prototypes, map=make_map(seen, keep=prototypes.rows[:MOST_POINTS], seed=seed))

    return [mapped(each) if isinstance(each, Prototypes) else each for each in explained]


def _as_learnt(data: Data, chosen: ChosenFeatures | None) -> Data:
    """Only the chosen features, and without a test table's rows, which come last."""
    rows = slice(None if data.test is None else np.count_nonzero(~data.test))
    if chosen is None:
        return Data(data.X[rows], data.feature_names, data.levels, data.labels[rows])
    return Data(
        data.X[rows, chosen.features],
        [data.feature_names[feature] for feature in chosen.features],
        {at: data.levels[each] for at, each in enumerate(chosen.features) if each in data.levels},
        data.labels[rows],
    )
