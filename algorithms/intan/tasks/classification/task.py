"""Classification as a kind of experiment: split, run each candidate, conclude."""

from collections.abc import Sequence

import numpy as np

from intan.data import Data
from intan.evaluation.plan import Plan
from intan.evaluation.results import Conclusion, Result, Splits
from intan.tasks.classification import comparison, diagnostics
from intan.tasks.classification.design import Design
from intan.tasks.classification.findings import Findings, Pairwise, Validation
from intan.tasks.classification.measure_phrases import signal_measure
from intan.tasks.classification.outcomes import run
from intan.tasks.classification.splits import split
from intan.tasks.classification.verdict import verdict

__all__ = ["conclude", "run", "split"]


def conclude(data: Data, plan: Plan, splits: Splits, results: Sequence[Result]) -> Conclusion:
    """From the finished runs. One whose ranking measure is undefined comes last, outside all tests."""
    design = Design.of(data, plan, splits)
    measure, key = design.measure, f"fold_{design.measure.key}"
    scored = sorted(
        (result for result in results if key in result.outcome.arrays),
        key=lambda result: -measure.sign * round(result.outcome.arrays[key].mean(), 12),
    )
    unscored = [result for result in results if key not in result.outcome.arrays]
    baseline = next(filter(_is_baseline, scored), None)
    methods = [result for result in scored if not _is_baseline(result)]
    pairwise = None if design.pooled or not methods else _pairwise(design, methods, baseline)
    shown = [result for result in scored + unscored if not _is_baseline(result)][: comparison.MOST_IN_TABLE]
    findings = Findings(
        validation=_validation(design),
        pairwise=pairwise,
        optimism=comparison.optimism(design, methods),
        curves=[found for result in shown if (found := diagnostics.curves(design, result))],
        calibration=[bins for result in shown if (bins := diagnostics.calibration(design, result))],
        confusion=[diagnostics.confusion(design, result) for result in shown],
        hard_objects=diagnostics.hard_objects(design, shown),
        features=[choice for result in shown if (choice := diagnostics.feature_choice(design, result))],
    )
    return Conclusion(
        verdict=verdict(design, methods, baseline, pairwise),
        measure=measure.key,
        ranking=[result.run_id for result in scored + unscored],
        differences={
            result.run_id: comparison.difference(design, result, scored[0]) for result in scored[1:]
        },
        chance=_chance(design),
        findings={"classification": findings},
    )


def _is_baseline(result: Result) -> bool:
    return result.candidate.entry.is_baseline


def _pairwise(design: Design, methods: Sequence[Result], baseline: Result | None) -> Pairwise:
    return Pairwise(
        pairs=comparison.among(design, methods),
        against_baseline=comparison.against_baseline(design, methods, baseline) if baseline else [],
        baseline_measure=signal_measure(design.measure.key),
    )


def _validation(design: Design) -> Validation:
    return Validation(
        folds=design.folds,
        repeats=len(design.fold),
        tested_rows=len(design.tested),
        groups=None if design.data.groups is None else int(design.units.max()) + 1,
        classes=list(design.data.classes),
        positive=design.positive,
    )


def _chance(design: Design) -> float | None:
    """What guessing scores, knowing only the sizes of the classes."""
    truth = design.data.labels[design.tested]
    shares = np.unique(truth, return_counts=True)[1] / len(truth)
    by_measure = {
        "balanced_accuracy": 1 / len(shares),
        "accuracy": shares.max(),
        "macro_f1": 1 / len(shares),
        "mcc": 0,
        "roc_auc": 0.5,
        "average_precision": shares.mean() if design.positive is None else np.mean(truth == design.positive),
        "log_loss": -(shares * np.log(shares)).sum(),
    }
    return float(by_measure[design.measure.key]) if design.measure.key in by_measure else None
