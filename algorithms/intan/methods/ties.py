"""One rule for ties, so that rounding never picks the winner."""

import numpy as np

from intan.arrays import Floats

TIE = 1e-12  # Scores this close are equal, and the earlier candidate wins.


def first_best(scores: Floats) -> int:
    return int(np.argmax(scores >= scores.max() - TIE))
