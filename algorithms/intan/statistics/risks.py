"""How well stated risks come true, and what acting on them is worth."""

import numpy as np

from intan.arrays import Floats, Mask

SUREST = 1e-12
STEPS = 50


def calibration_line(risks: Floats, events: Mask) -> tuple[float | None, float | None]:
    """The slope of the outcome's log-odds on the stated ones, and the intercept with the slope held at 1.

    They are 1 and 0 for risks that come true (Cox, 1958), and ``None`` where the outcomes do not fix them.
    """
    risks = np.clip(risks.astype(np.float64), SUREST, 1 - SUREST)
    odds, ones = np.log(risks / (1 - risks)), np.ones((len(risks), 1))
    if events.all() or not events.any():
        return None, None
    overlap = odds[events].min() < odds[~events].max() and odds[~events].min() < odds[events].max()
    line = _logistic(np.column_stack([odds, ones]), events, np.zeros(len(odds))) if overlap else None
    return None if line is None else float(line[0]), float(_logistic(ones, events, odds)[0])


def _logistic(terms: Floats, events: Mask, offset: Floats) -> Floats:
    """Newton's method, halving a step that overshoots."""

    def misfit(weights: Floats) -> float:
        odds = terms @ weights + offset
        return float((np.logaddexp(0, odds) - events * odds).sum())

    weights = np.zeros(terms.shape[1])
    for _ in range(STEPS):
        stated = (1 + np.tanh((terms @ weights + offset) / 2)) / 2
        curvature = (terms.T * (stated * (1 - stated))) @ terms
        step, before = np.linalg.lstsq(curvature, (events - stated) @ terms, rcond=None)[0], misfit(weights)
        while misfit(weights + step) > before:
            step /= 2
        weights += step
        if np.abs(step).max() < 1e-7:
            break
    return weights


def share_called(risks: Floats, thresholds: Floats) -> Floats:
    """For each threshold, the share of the risks that reach it."""
    return 1 - np.searchsorted(np.sort(risks), thresholds) / len(risks)


def net_benefit(risks: Floats, events: Mask, thresholds: Floats, prevalence: float | None = None) -> Floats:
    """Cases found per object, less false alarms weighed by the threshold's odds (Vickers and Elkin, 2006)."""
    share = events.mean() if prevalence is None else prevalence
    found, alarms = (share_called(risks[side], thresholds) for side in (events, ~events))
    return found * share - alarms * (1 - share) * thresholds / (1 - thresholds)
