"""How far the restored cells are from the truth, and what follows from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from intan.arrays import Floats, Mask
from intan.evaluation.results import Measure, Result, Score, Verdict
from intan.messages import phrase
from intan.statistics.corrected import NO_SPREAD, SIGNIFICANT, SURE, Estimate, holm
from intan.tasks.imputation.hiding import Hidden
from intan.tasks.imputation.task import ONLY_THE_MEDIAN

POWERS = {"rmse": 2, "mae": 1}
NO_SIGNAL = phrase(
    "gaps_no_signal",
    "No method restores hidden cells clearly better than one typical value for each column, whose {measure} "
    "is {chance} standard deviations. Filled values would tell little about their own rows.",
)
LEADS = phrase(
    "gaps_leads",
    "{leader} came closest to the hidden cells: its {measure} is {score} standard deviations "
    "({low} to {high}), against {chance} for one typical value for each column.",
)
LEADER_UNSURE = phrase("gaps_leader_unsure", "That gain may be luck, while the gain of {others} is clear.")
CANNOT_TELL = phrase("gaps_cannot_tell", "These data cannot tell it apart from {others:or}.")
EQUIVALENT = phrase("gaps_equivalent", "It differs from {others} by less than {negligible}.")
BEATS_ALL = phrase("gaps_beats_all", "It is clearly better than every other method.")


@dataclass(frozen=True)
class Error:
    """A score, and how far each object pulls it, which gives its variance by the delta method."""

    value: float
    pulls: Floats

    @classmethod
    def of(cls, hidden: Hidden, restored: Floats, measure: str) -> Self:
        power = POWERS[measure]
        losses = hidden.misses(restored) ** power
        objects = hidden.rows if hidden.units is None else hidden.units[hidden.rows]
        mean, units = losses.mean(), np.unique(objects, return_inverse=True)[1]
        slope = max(mean, NO_SPREAD) ** (1 / power - 1) / power
        return cls(float(mean ** (1 / power)), slope * np.bincount(units, losses - mean) / len(losses))

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.value - other.value, self.pulls - other.pulls)

    @property
    def estimate(self) -> Estimate:
        count = max(len(self.pulls), 2)
        error = max(np.sqrt((self.pulls**2).sum() * count / (count - 1)), NO_SPREAD)
        return Estimate(np.array(self.value), np.array(error), count - 1)

    def score(self, least: float = -np.inf) -> Score:
        margin = float(self.estimate.margin)
        return Score(self.value, max(self.value - margin, least), self.value + margin)


def of_typical_values(hidden: Hidden, measure: str) -> Error:
    """What can be had without looking at the row: the column's mean for squared misses, else its median."""
    typical, restored = np.nanmean if POWERS[measure] == 2 else np.nanmedian, np.empty(len(hidden.rows))
    for cells, table in hidden.rounds():
        columns, at = np.unique(hidden.features[cells], return_inverse=True)
        restored[cells] = typical(table[:, columns], axis=0)[at]
    return Error.of(hidden, restored, measure)


def verdict(
    methods: Sequence[Result], errors: Sequence[Error], chance: Error, measure: Measure, negligible: float
) -> Verdict:
    """Of the methods, best first and without the baseline.

    They must beat ``chance`` and not just the median, which in a skewed column any mean would do.
    """
    if not errors:
        return Verdict("descriptive", [ONLY_THE_MEDIAN()])
    signal = _clearly_above_zero([chance - error for error in errors], len(errors))
    if not signal.any():
        return Verdict("no_signal", [NO_SIGNAL(measure=measure.name, chance=chance.value)])
    titles, best = [each.candidate.title for each in methods], errors[0].score(least=0)
    chosen = methods[int(signal.argmax())].run_id
    lead = LEADS(
        leader=titles[0],
        measure=measure.name,
        score=best.mean,
        low=best.low,
        high=best.high,
        chance=chance.value,
    )
    if not signal[0]:
        return Verdict("tie", [lead, LEADER_UNSURE(others=list(compress(titles, signal)))], chosen)

    lags = [error - errors[0] for error in errors[1:]]
    # The leader was picked by its score, so every pair counts as a test.
    behind = _clearly_above_zero(lags, len(errors) * (len(errors) - 1) // 2)
    equal, close = [], []
    for title, lag, beaten in zip(titles[1:], lags, behind, strict=True):
        if lag.estimate.chances(negligible)[1] >= SURE:
            equal.append(title)
        elif not beaten:
            close.append(title)
    ties = [CANNOT_TELL(others=close)] if close else []
    ties += [EQUIVALENT(others=equal, negligible=negligible)] if equal else []
    if ties:
        return Verdict("tie", [lead, *ties], chosen)
    return Verdict("winner", [lead, BEATS_ALL()] if lags else [lead], chosen)


def _clearly_above_zero(differences: Sequence[Error], tests: int) -> Mask:
    p = np.ones(tests)
    p[: len(differences)] = [each.estimate.p if each.value > 0 else 1 for each in differences]
    return holm(p)[: len(differences)] < SIGNIFICANT
