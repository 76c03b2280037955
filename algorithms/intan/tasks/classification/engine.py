"""Classification's computing: split, fit each fold, aggregate, conclude."""

from collections.abc import Sequence

import numpy as np

from intan.evaluation.pairwise import MOST_IN_TABLE, Standings
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Result
from intan.evaluation.verdict import verdict
from intan.tasks.classification import comparison, diagnostics
from intan.tasks.classification.cross_validation import fit_fold, score_folds
from intan.tasks.classification.findings import Findings, Validation
from intan.tasks.classification.model import fit_model
from intan.tasks.classification.outcomes import aggregate, fit_final, score_external
from intan.tasks.classification.splits import split

__all__ = [
    "aggregate",
    "conclude",
    "fit_final",
    "fit_fold",
    "fit_model",
    "score_external",
    "score_folds",
    "split",
]


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    standings = Standings(resampling, results, comparison.guessing(resampling))
    shown = [each for each in standings.ranked if not each.candidate.entry.is_baseline][:MOST_IN_TABLE]
    findings = Findings(
        validation=_validation(resampling),
        pairwise=standings.pairwise,
        optimism=comparison.optimism(standings),
        curves=[found for result in shown if (found := diagnostics.curves(resampling, result))],
        calibration=[bins for result in shown if (bins := diagnostics.calibration(resampling, result))],
        confusion=[diagnostics.confusion(resampling, result) for result in shown],
        hard_objects=diagnostics.hard_objects(resampling, shown),
        features=[choice for result in shown if (choice := diagnostics.feature_choice(resampling, result))],
    )
    return Conclusion(
        verdict=comparison.with_headline(standings, verdict(standings)),
        measure=resampling.measure.key,
        ranking=[result.run_id for result in standings.ranked],
        differences=standings.differences,
        chance=_chance(resampling),
        findings={"classification": findings},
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
        "brier": (1 - shares @ shares) / (2 if len(resampling.data.classes) == 2 else 1),
    }
    return float(by_measure[resampling.measure.key]) if resampling.measure.key in by_measure else None
