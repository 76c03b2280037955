"""The classic STOLP, which keeps border objects where FRiS-Stolp keeps central ones."""

import numpy as np

from intan.arrays import TIE, Floats, Ints, first_best
from intan.methods.distances import fill_distances
from intan.methods.fris.base import MetricStolpClassifier, class_distances
from intan.methods.similarity import own_and_rival, rival_similarity


class Stolp(MetricStolpClassifier):
    """Keep adding the object most at risk of a wrong answer until every training object is safe.

    Risk is the distance to one's own class over the distance to a rival. Time is O(m²) and memory O(m).

    Parameters
    ----------
    metric, p, max_rows, random_state
        As in ``FRiSStolp``.

    Examples
    --------
    >>> Stolp().fit([[0], [1], [3], [6], [8], [12]], list("AAABBB")).stolp_indices_
    array([2, 3])
    """

    def _fit_stolps(self, points: Floats, codes: Ints, rows: Ints) -> None:
        self._keep_stolps(points, codes, rows[self._riskiest(points[rows], codes[rows])])

    def _riskiest(self, points: Floats, codes: Ints) -> list[int]:
        # F falls as risk rises and is 0 at risk 1, so it orders objects without dividing by zero.
        distance = self._distance()
        to_classes = class_distances(distance, points, points, codes, 1, np.arange(len(codes)))
        safety = rival_similarity(*own_and_rival(to_classes, codes))
        waiting = [first_best(-np.where(codes == code, safety, np.inf)) for code in np.unique(codes)]
        columns, row = distance.columns(points), np.empty(len(codes))
        to_own, to_rival = np.full((2, len(codes)), np.inf)
        is_stolp = np.zeros(len(codes), dtype=bool)
        stolps: list[int] = []
        while waiting:
            for stolp in waiting:
                fill_distances(row, columns, stolp, columns, 0, distance.form, float(distance.p))
                np.minimum(to_own, row, out=to_own, where=codes == codes[stolp])
                np.minimum(to_rival, row, out=to_rival, where=codes != codes[stolp])
            stolps += waiting
            is_stolp[waiting] = True
            safety = np.where(is_stolp, np.inf, rival_similarity(to_own, to_rival))
            waiting = [first_best(-safety)] if safety.min() <= TIE else []
        return stolps
