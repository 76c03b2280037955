"""How categories become numbers, and how a rule or a tree refers to the result.

A *term* is a feature of the table or, numbered on from the last feature, the 0/1 indicator of one level of
a categorical feature. A feature with two levels needs only the indicator of the second. After them
come the terms for features in which a missing value is a level too.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from intan.arrays import Floats, Ints

Levels = Mapping[int, Sequence[str]]

MISSING = -1  # The level of a missing value.


def indicators(levels: Levels) -> list[tuple[int, int]]:
    """The feature and the level of each indicator."""
    return [*_of_complete(levels), *_for_missing(levels)]


def _of_complete(levels: Levels) -> list[tuple[int, int]]:
    return [
        (feature, level)
        for feature, names in sorted(levels.items())
        for level in range(len(names) == 2, max(len(names), 1))
    ]


def _for_missing(levels: Levels) -> list[tuple[int, int]]:
    """As a third level, it brings back the indicator of the first."""
    return [
        (feature, level)
        for feature, names in sorted(levels.items())
        for level in ((0, MISSING) if len(names) == 2 else (MISSING,))
    ]


def term_names(feature_names: Sequence[str], levels: Levels, missing: str = "?") -> list[str]:
    def named(feature: int, level: int) -> str:
        return missing if level == MISSING or not levels[feature] else levels[feature][level]

    statements = (f"{feature_names[at]} = {named(at, level)}" for at, level in indicators(levels))
    return [*feature_names, *statements]


def term_values(X: Floats, levels: Levels, term: int) -> Floats:
    """One term's value in every row."""
    if term < X.shape[1]:
        return X[:, term]
    feature, level = indicators(levels)[term - X.shape[1]]
    return indicated(X[:, feature], level)


def indicated(codes: Floats, level: int) -> Floats:
    return (np.nan_to_num(codes, nan=MISSING) == level).astype(np.float64)


def encoded_columns(n_features: int, levels: Levels, incomplete: Sequence[int] = ()) -> tuple[Ints, Ints]:
    """For each column after encoding, the feature that it comes from and the term that it is.

    In the ``incomplete`` features a missing value is a level.
    """
    owners = np.array([feature for feature, _ in indicators(levels)], dtype=np.intp)
    used = np.flatnonzero((np.arange(len(owners)) < len(_of_complete(levels))) | np.isin(owners, incomplete))
    numeric = np.delete(np.arange(n_features), list(levels))
    features = np.concatenate([numeric, owners[used]])
    terms = np.concatenate([numeric, n_features + used])
    order = np.argsort(features, kind="stable")
    return features[order], terms[order]
