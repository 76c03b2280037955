"""FRiS-Censor: FRiS-Stolp without the stolps that serve only outliers."""

from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from intan.arrays import TIE, Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.explanations import Explanation, ObjectValues
from intan.methods.fris.base import MOST_STOLP_ROWS, MetricStolpClassifier, class_distances
from intan.methods.fris.stolp import StolpSpace
from intan.methods.similarity import own_and_rival, rival_similarity

TYPICALITY = phrase("fris_typicality", "Rival similarity to the object's own class")


class FRiSCensor(MetricStolpClassifier):
    """Classify by stolps that ignore outliers and wrong labels, and name the objects under suspicion.

    Parameters
    ----------
    rule : {"edit", "peak"}, default="edit"
        "edit" drops the suspects and runs FRiS-Stolp on the rest. "peak" takes stolps by falling gain
        for as long as the mean similarity per stolp rises.
    k : int, default=5
        How many neighbours in each class judge whether an object is a suspect.
    threshold, metric, p, max_rows, random_state
        As in ``FRiSStolp``.

    Attributes
    ----------
    typicality_ : ndarray of shape (n_rows,)
        Each training row's leave-one-out similarity with its own class.
    suspects_ : ndarray of shape (n_suspects,)
        The rows where it is negative, worst first.

    Examples
    --------
    >>> FRiSCensor(k=2).fit([[0], [1], [2], [10], [9], [11], [12]], list("AAAABBB")).suspects_
    array([3])
    """

    def __init__(
        self,
        *,
        rule: str = "edit",
        k: int = 5,
        threshold: float = 0.0,
        metric: str = "euclidean",
        p: float = 3.0,
        max_rows: int = MOST_STOLP_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.rule = rule
        self.k = k
        self.threshold = threshold
        self.metric = metric
        self.p = p
        self.max_rows = max_rows
        self.random_state = random_state

    def explain(self) -> list[Explanation]:
        suspects = ObjectValues(TYPICALITY(), self.typicality_.tolist(), self.suspects_.tolist())
        return [*super().explain(), suspects]

    def _fit_stolps(self, points: Floats, codes: Ints, rows: Ints) -> None:
        check_scalar(self.k, "k", Integral, min_val=1)
        if self.rule not in ("edit", "peak"):
            raise ValueError(f"rule must be 'edit' or 'peak', not {self.rule!r}.")
        itself = np.full(len(codes), -1)
        itself[rows] = np.arange(len(rows))
        distances = class_distances(self._distance(), points, points[rows], codes[rows], self.k, itself)
        self.typicality_ = rival_similarity(*own_and_rival(distances, codes))
        suspect = self.typicality_ < -TIE
        self.suspects_ = self.typicality_.argsort(kind="stable")[: suspect.sum()]

        if self.rule == "edit":
            survives = np.isin(codes, codes[rows[~suspect[rows]]])
            dropped = suspect & survives
            space = StolpSpace(self._distance(), points, codes, rows[~dropped[rows]])
            self._keep_stolps(points, codes, space.rows[space.stolps(self.threshold)])
            self.protector_[dropped] = -1
        else:
            space = StolpSpace(self._distance(), points, codes, rows)
            self._keep_stolps(points, codes, space.rows[_up_to_peak(space, codes, self.threshold)])


def _up_to_peak(space: StolpSpace, codes: Ints, threshold: float) -> Ints:
    stolps, gains, _, to_rival = space.cover(threshold)
    firsts = np.unique(codes[space.rows[stolps]], return_index=True)[1]
    rest = np.setdiff1d(np.arange(len(stolps)), firsts)
    kept = stolps[firsts].tolist()
    to_own = space.to_own(stolps[firsts])
    height = rival_similarity(to_own, to_rival).mean() / len(kept)
    for stolp in stolps[rest[np.argsort(-gains[rest].round(12), kind="stable")]]:
        to_own = np.minimum(to_own, space.to_own(np.array([stolp])))
        higher = rival_similarity(to_own, to_rival).mean() / (len(kept) + 1)
        if higher <= height + TIE:
            break
        kept.append(stolp)
        height = higher
    return np.array(kept)
