"""FRiS-Agent and FRiS-GRAD: search for the features in which stolps describe the classes best."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from intan.arrays import Floats, Seed
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.fris.base import MOST_STOLP_ROWS, StolpClassifier, stolp_candidates
from intan.methods.fris.stolp import StolpSpace
from intan.methods.selection.search import MOST_SEARCH_ROWS, SCREENED, Search, ranking, search_rows
from intan.methods.training import labelled_rows


class FRiSAgent(StolpClassifier):
    """Choose features by AdDel, building stolps for every candidate set, then classify by the stolps.

    The criterion is the mean similarity of objects to their stolps, with the stolps themselves counting 0.
    The 100 best features by Fisher's criterion enter the search.

    Parameters
    ----------
    min_features, max_features : int, default=1 and 10
        The answer is the best set seen within these sizes. The maximum prevails if they conflict.
    max_rows : int, default=1000
        The search uses a sample of this size, drawn by ``random_state``, with a notice.

    Attributes
    ----------
    features_ : ndarray
        The chosen columns, in the order they were added.
    criterion_ : float
        Their score.
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.
    """

    _criterion: ClassVar[str] = "stolp_similarity"
    _granules: ClassVar[bool] = False

    def __init__(
        self,
        *,
        min_features: int = 1,
        max_features: int = 10,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.min_features = min_features
        self.max_features = max_features
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        search = Search(
            criterion=self._criterion,
            k=1,
            min_features=self.min_features,
            max_features=self.max_features,
            granules=self._granules,
        )
        ranked = ranking(points, codes, "fisher")[:SCREENED]
        chosen = search.run(*search_rows(points, codes, self.max_rows, self.random_state), ranked)
        self.features_, self.criterion_ = np.array(chosen.features), chosen.score
        rows = stolp_candidates(codes, max(self.max_rows, MOST_STOLP_ROWS), self.random_state)
        space = StolpSpace(self._distance(), self._view(points), codes, rows)
        self._keep_stolps(points, codes, space.rows[space.stolps(0.0)])
        return self

    def explain(self) -> list[Explanation]:
        return [ChosenFeatures(self.features_.tolist()), *super().explain()]

    def _view(self, points: Floats) -> Floats:
        return points[:, self.features_]


class FRiSGrad(FRiSAgent):
    """Choose features by GRAD, for the greatest FRiS-compactness, then classify by stolps.

    Parameters and attributes are those of ``FRiSAgent``.
    """

    _criterion = "compactness"
    _granules = True
