"""How categories become numbers, and how a rule or a tree refers to the result.

A *term* is a feature of the table or, numbered on from the last feature, the 0/1 indicator of one level of
a categorical feature. A feature with two levels needs only the indicator of the second.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from intan.arrays import Floats, Ints

Levels = Mapping[int, Sequence[str]]


def indicators(levels: Levels) -> list[tuple[int, int]]:
    """The feature and the level of each indicator."""
    return [
        (feature, level)
        for feature, names in sorted(levels.items())
        for level in range(len(names) == 2, max(len(names), 1))
    ]


def term_names(feature_names: Sequence[str], levels: Levels) -> list[str]:
    return [
        *feature_names,
        *(
            f"{feature_names[feature]} = {levels[feature][level] if levels[feature] else ''}"
            for feature, level in indicators(levels)
        ),
    ]


def term_values(X: Floats, levels: Levels, term: int) -> Floats:
    """One term's value in every row; NaN in a missing value."""
    if term < X.shape[1]:
        return X[:, term]
    feature, level = indicators(levels)[term - X.shape[1]]
    return np.where(np.isnan(X[:, feature]), np.nan, X[:, feature] == level)


def encoded_columns(n_features: int, levels: Levels) -> tuple[Ints, Ints]:
    """For each column after encoding, the feature that it comes from and the term that it is."""
    owners = np.array([feature for feature, _ in indicators(levels)], dtype=np.intp)
    numeric = np.delete(np.arange(n_features), list(levels))
    features = np.concatenate([numeric, owners])
    terms = np.concatenate([numeric, n_features + np.arange(len(owners))])
    order = np.argsort(features, kind="stable")
    return features[order], terms[order]
