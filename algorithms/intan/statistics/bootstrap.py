"""Bootstrap draws as weights of the rows, so that scoring a thousand of them costs a few products."""

from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats, Ints

MOST_DRAWS, FEWEST_DRAWS = 2000, 100
CELLS_AT_ONCE = 1_000_000


def draws_for(rows: int, cells: float = 1e7) -> int:
    """As many as can be had for so many cells of weights."""
    return int(np.clip(cells / rows, FEWEST_DRAWS, MOST_DRAWS))


def weightings(units: Ints, draws: int, seed: int, at_once: int | None = None) -> Iterator[Floats]:
    """Batches (draws × rows) of how often each row's unit, numbered from 0, was drawn with replacement."""
    random, count = np.random.default_rng(seed), units.max() + 1
    most = max(1, min(at_once or draws, CELLS_AT_ONCE // len(units)))
    for done in range(0, draws, most):
        size = min(most, draws - done)
        picks = random.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        times = np.bincount(picks.ravel(), minlength=size * count).reshape(size, count)
        yield times[:, units].astype(np.float64)


def stretches(order: Floats) -> Ints:
    """Cut rows into about 2·∛n stretches of time, numbered from 0. Rows of one moment stay together."""
    earlier = np.searchsorted(np.sort(order), order)
    count = round(2 * len(order) ** (1 / 3))
    return np.unique(earlier * count // len(order), return_inverse=True)[1]


def persistence(series: Floats) -> float:
    """How many successive values are worth one independent one: 1 + twice the positive autocorrelations."""
    centred = series - series.mean()
    spectrum = np.fft.rfft(centred, 2 * len(series))
    products = np.fft.irfft(spectrum * spectrum.conj())[: len(series)]
    if not products[0] > 0:
        return 1.0
    lags = int(np.argmax(products <= 0))
    return float(2 * products[:lags].sum() / products[0] - 1)
