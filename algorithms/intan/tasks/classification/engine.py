"""Classification's computing: split, fit each fold, aggregate, conclude."""

from collections.abc import Sequence

import numpy as np

from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Result
from intan.tasks.classification import comparison, diagnostics
from intan.tasks.classification.cross_validation import fit_fold
from intan.tasks.classification.findings import Findings, Pairwise, Validation
from intan.tasks.classification.model import fit_model
from intan.tasks.classification.outcomes import aggregate, score_external
from intan.tasks.classification.splits import split
from intan.tasks.classification.verdict import verdict

__all__ = ["aggregate", "conclude", "fit_fold", "fit_model", "score_external", "split"]


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    """From the finished runs. One whose ranking measure is undefined comes last, outside all tests."""
    measure, key = resampling.measure, f"fold_{resampling.measure.key}"
    scored = sorted(
        (result for result in results if key in result.outcome.arrays),
        key=lambda result: -measure.sign * round(result.outcome.arrays[key].mean(), 12),
    )
    unscored = [result for result in results if key not in result.outcome.arrays]
    baseline = next(filter(_is_baseline, scored), None)
    methods = [result for result in scored if not _is_baseline(result)]
    pairwise = None if resampling.pooled or not methods else _pairwise(resampling, methods, baseline)
    shown = [result for result in scored + unscored if not _is_baseline(result)][: comparison.MOST_IN_TABLE]
    findings = Findings(
        validation=_validation(resampling),
        pairwise=pairwise,
        optimism=comparison.optimism(resampling, methods),
        curves=[found for result in shown if (found := diagnostics.curves(resampling, result))],
        calibration=[bins for result in shown if (bins := diagnostics.calibration(resampling, result))],
        confusion=[diagnostics.confusion(resampling, result) for result in shown],
        hard_objects=diagnostics.hard_objects(resampling, shown),
        features=[choice for result in shown if (choice := diagnostics.feature_choice(resampling, result))],
    )
    return Conclusion(
        verdict=verdict(resampling, methods, baseline, pairwise),
        measure=measure.key,
        ranking=[result.run_id for result in scored + unscored],
        differences={
            result.run_id: comparison.difference(resampling, result, scored[0]) for result in scored[1:]
        },
        chance=_chance(resampling),
        findings={"classification": findings},
    )


def _is_baseline(result: Result) -> bool:
    return result.candidate.entry.is_baseline


def _pairwise(resampling: Resampling, methods: Sequence[Result], baseline: Result | None) -> Pairwise:
    return Pairwise(
        pairs=comparison.among(resampling, methods),
        against_baseline=comparison.against_baseline(resampling, methods, baseline) if baseline else [],
        baseline_measure=resampling.measure.signal_key,
    )


def _validation(resampling: Resampling) -> Validation:
    return Validation(
        folds=resampling.folds,
        repeats=len(resampling.fold),
        tested_rows=len(resampling.tested),
        groups=None if resampling.data.groups is None else int(resampling.units.max()) + 1,
        classes=list(resampling.data.classes),
        positive=resampling.positive,
    )


def _chance(resampling: Resampling) -> float | None:
    """What guessing scores, knowing only the sizes of the classes."""
    truth = resampling.data.labels[resampling.tested]
    shares = np.unique(truth, return_counts=True)[1] / len(truth)
    by_measure = {
        "balanced_accuracy": 1 / len(shares),
        "accuracy": shares.max(),
        "macro_f1": 1 / len(shares),
        "mcc": 0,
        "roc_auc": 0.5,
        "average_precision": shares.mean()
        if resampling.positive is None
        else np.mean(truth == resampling.positive),
        "log_loss": -(shares * np.log(shares)).sum(),
    }
    return float(by_measure[resampling.measure.key]) if resampling.measure.key in by_measure else None
