"""FRiS-Stolp: describe each class by a few of its typical objects."""

from numbers import Real

from sklearn.utils import check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.methods import covering
from intan.methods.distances import Distance
from intan.methods.fris.base import MOST_STOLP_ROWS, MetricStolpClassifier
from intan.methods.training import by_class


class FRiSStolp(MetricStolpClassifier):
    """Classify by the most similar of a few training objects, the stolps.

    Each class is covered greedily by the objects that protect most of it from the rivals; then every
    stolp moves once to the best member of its cluster. Time is O(m²) and memory O(m).

    Parameters
    ----------
    threshold : float, default=0
        The rival similarity above which a stolp protects an object. 0.2 is also worth trying.
    metric : str, default="euclidean"
        One of ``intan.methods.distances``; ``p`` is Minkowski's power.
    max_rows : int, default=20000
        A larger table is sampled, by ``random_state``, with a notice.

    Attributes
    ----------
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.
    quality_ : float
        F(S), the mean similarity of the objects to their stolps.
    compactness_ : float
        FRiS-compactness: near 1 when one stolp describes each class well, near 0 when classes mix.

    Examples
    --------
    >>> FRiSStolp().fit([[0], [1], [3], [6], [8], [12]], list("AAABBB")).stolp_indices_
    array([1, 3])
    """

    def __init__(
        self,
        *,
        threshold: float = 0.0,
        metric: str = "euclidean",
        p: float = 3.0,
        max_rows: int = MOST_STOLP_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.threshold = threshold
        self.metric = metric
        self.p = p
        self.max_rows = max_rows
        self.random_state = random_state

    def _fit_stolps(self, points: Floats, codes: Ints, rows: Ints) -> None:
        space = StolpSpace(self._distance(), points, codes, rows)
        stolps = space.stolps(self.threshold)
        self.quality_, self.compactness_ = space.quality(stolps)
        self._keep_stolps(points, codes, space.rows[stolps])


class StolpSpace:
    """Some rows of a table, laid out for the compiled routines. ``rows`` maps places back to the table."""

    def __init__(self, distance: Distance, points: Floats, codes: Ints, rows: Ints) -> None:
        order, bounds = by_class(codes[rows])
        self.rows = rows[order]
        self._layout = (distance.columns(points[self.rows]), distance.form, float(distance.p), bounds)

    def cover(self, threshold: float) -> tuple[Ints, Floats, Ints, Floats]:
        check_scalar(threshold, "threshold", Real, min_val=0, max_val=1)
        return covering.cover(*self._layout, float(threshold))

    def stolps(self, threshold: float) -> Ints:
        stolps, _, cluster, _ = self.cover(threshold)
        return covering.recentre(*self._layout, stolps, cluster)

    def to_own(self, stolps: Ints) -> Floats:
        """Each object's distance to the nearest of these stolps in its class; infinite if there is none."""
        return covering.assign(*self._layout, stolps)[1]

    def quality(self, stolps: Ints) -> tuple[float, float]:
        """F(S) and compactness."""
        return covering.quality(*self._layout, stolps)[:2]
