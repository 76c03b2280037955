"""Whether a method draws the same borders when a fifth of the rows is left out."""

from collections.abc import Sequence

import numpy as np

from intan.evaluation.results import Score
from intan.messages import Message


def stability_scores(agreements: Sequence[float] | Message) -> dict[str, Score]:
    """The pairs overlap, so their spread is shown by the worst of them and not by an interval."""
    if isinstance(agreements, Message):
        return dict.fromkeys(("stability", "worst_stability"), Score(None, undefined=agreements))
    return {"stability": Score(float(np.mean(agreements))), "worst_stability": Score(min(agreements))}
