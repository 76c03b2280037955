"""The answer in a few sentences."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from algorithms.arrays import Mask
from algorithms.evaluation.imputation import phrases
from algorithms.evaluation.imputation.scores import Error
from algorithms.evaluation.results import Measure, Verdict
from algorithms.messages import Message
from algorithms.statistics.corrected import SIGNIFICANT, SURE, holm


def verdict(
    titles: Sequence[Message], errors: Sequence[Error], chance: Error, measure: Measure, negligible: float
) -> Verdict:
    """Of the methods, best first and without the baseline.

    They must beat ``chance`` and not just the median, which in a skewed column any mean would do.
    """
    if not errors:
        return Verdict("descriptive", [phrases.ONLY_THE_MEDIAN()])
    signal = _clearly_above_zero([chance - error for error in errors], len(errors))
    if not signal.any():
        return Verdict("no_signal", [phrases.NO_SIGNAL(measure=measure.name, chance=chance.value)])
    best = errors[0].score(least=0)
    lead = phrases.LEADS(
        leader=titles[0],
        measure=measure.name,
        score=best.mean,
        low=best.low,
        high=best.high,
        chance=chance.value,
    )
    if not signal[0]:
        return Verdict("tie", [lead, phrases.LEADER_UNSURE(others=list(compress(titles, signal)))])

    lags = [error - errors[0] for error in errors[1:]]
    # The leader was picked by its score, so every pair counts as a test.
    behind = _clearly_above_zero(lags, len(errors) * (len(errors) - 1) // 2)
    equal, close = [], []
    for title, lag, beaten in zip(titles[1:], lags, behind, strict=True):
        if lag.estimate.chances(negligible)[1] >= SURE:
            equal.append(title)
        elif not beaten:
            close.append(title)
    ties = [phrases.CANNOT_TELL(others=close)] if close else []
    ties += [phrases.EQUIVALENT(others=equal, negligible=negligible)] if equal else []
    if ties:
        return Verdict("tie", [lead, *ties])
    return Verdict("winner", [lead, phrases.BEATS_ALL()] if lags else [lead])


def _clearly_above_zero(differences: Sequence[Error], tests: int) -> Mask:
    p = np.ones(tests)
    p[: len(differences)] = [each.estimate.p if each.value > 0 else 1 for each in differences]
    return holm(p)[: len(differences)] < SIGNIFICANT
