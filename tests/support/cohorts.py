import numpy as np

from intan.explore.cohort import Cohort

NOISES = ("plain", "sparse", "repeated", "changing")


def noise(random, kind):
    """Sixty patients and 100 columns that say nothing of the class."""
    units = np.repeat(np.arange(60), 1 if kind in ("plain", "sparse") else 4)
    cells = random.normal(size=(60, 100))[units] + 0.3 * random.normal(size=(len(units), 100))
    y = (random.random(60) < 0.25)[units]
    if kind == "sparse":
        cells = np.maximum(cells - 1.3, 0)
    if kind == "changing":
        y = y ^ (random.random(len(units)) < 0.1)
    names, repeats = list(map(str, range(101))), units if len(units) > 60 else None
    return Cohort(names, np.c_[cells, y], {100: "ab"}, range(100), frozenset(), 100, 1, repeats, None)
