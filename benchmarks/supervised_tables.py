"""Training and test sets for the FRiS benchmarks: generated, bundled with scikit-learn, and public."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.model_selection import StratifiedShuffleSplit

from benchmarks.measure import public_data
from intan.arrays import Floats, Ints

Table = tuple[Floats, Ints]
Generator = Callable[[np.random.Generator, int], Table]

MICROARRAYS = ("colon", "all_aml", "prostate")
UCI = ("australian", "heart-cleveland", "hepatitis", "house-votes", "pima", "wheat-seeds")
BUNDLED = ("iris", "wine", "breast_cancer", "digits")


class Split(NamedTuple):
    X: Floats
    y: Ints
    test_X: Floats
    test_y: Ints


def table(name: str) -> Table:
    """A real table, with categories as indicators and gaps as NaN."""
    if name in BUNDLED:
        return getattr(datasets, f"load_{name}")(return_X_y=True)
    frame = pd.read_csv(public_data() / (f"uci/{name}.csv" if name in UCI else f"microarray/{name}.csv.gz"))
    y = pd.factorize(frame.pop("class"), sort=True)[0]
    return np.ascontiguousarray(pd.get_dummies(frame).to_numpy(dtype=float)), y


def halves(X: Floats, y: Ints, count: int, seed: int = 0, test_size: float = 0.5) -> Iterator[Split]:
    """Stratified splits, with gaps filled by the training rows' medians."""
    for train, test in StratifiedShuffleSplit(count, test_size=test_size, random_state=seed).split(X, y):
        filled = np.where(np.isnan(X), np.nanmedian(X[train], axis=0), X) if np.isnan(X).any() else X
        yield Split(filled[train], y[train], filled[test], y[test])


def draws(
    generator: Generator, count: int, seed: int, rows: int = 100, tested: int = 1000
) -> Iterator[Split]:
    """Fresh tables, with their columns shuffled so that ties cannot favour the informative ones."""
    for draw in range(count):
        rng = np.random.default_rng([seed, draw])
        X, y = generator(rng, rows + tested)
        X = X[:, rng.permutation(X.shape[1])]
        yield Split(X[:rows], y[:rows], X[rows:], y[rows:])


def modal(features: int, modes: int) -> Generator:
    """Four informative features, four noisy copies of them, and noise."""

    def generate(rng: np.random.Generator, rows: int) -> Table:
        y = np.arange(rows) % 2
        centres = rng.normal(0, 2, (2, modes, 4))[y, rng.integers(modes, size=rows)]
        signal = (centres if modes > 1 else 1.5 * y[:, None]) + rng.normal(size=(rows, 4))
        return np.hstack(
            [signal, signal + rng.normal(0, 2, (rows, 4)), rng.normal(size=(rows, features - 8))]
        ), y

    return generate


def xor(features: int) -> Generator:
    def generate(rng: np.random.Generator, rows: int) -> Table:
        y, side = np.arange(rows) % 2, rng.choice([-1.5, 1.5], rows)
        pair = np.column_stack([side, side * (1 - 2 * y)]) + rng.normal(0, 0.7, (rows, 2))
        return np.hstack([pair, rng.normal(size=(rows, features - 2))]), y

    return generate


def shifted(features: int, informative: int, shift: float, classes: int = 2, factors: int = 0) -> Generator:
    """Class means differ by ``shift`` in some features; ``factors`` hidden causes correlate the noise."""

    def generate(rng: np.random.Generator, rows: int) -> Table:
        y = np.arange(rows) % classes
        X = rng.normal(size=(rows, features))
        X += rng.normal(size=(rows, factors)) @ rng.normal(0, 0.4, (factors, features))
        X[:, :informative] += shift * (y[:, None] == rng.integers(classes, size=informative))
        return X, y

    return generate


def planar_mixture(rng: np.random.Generator, rows: int) -> Table:
    """Two classes in the plane, each a mixture of two to four normal clumps."""
    y, X = np.arange(rows) % 2, np.empty((rows, 2))
    for label in (0, 1):
        count = rng.integers(2, 5)
        centres, spreads = rng.uniform(0, 10, (count, 2)), rng.uniform(0.6, 1.4, (count, 1))
        clump = rng.choice(count, (y == label).sum(), p=rng.dirichlet([5] * count))
        X[y == label] = rng.normal(centres[clump], spreads[clump])
    return X, y
