"""What the general statistics must know about classes: guessing, intervals, and the headline."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.intervals import bootstrapped, widened, wilson, with_interval
from intan.evaluation.pairwise import Guessing, Standings
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Figure, Optimism, Outcome, Result, Score, Verdict
from intan.messages import phrase
from intan.tasks.classification.cross_validation import OutOfFold, cross_validate, out_of_fold
from intan.tasks.classification.scoring import FROM_SCORES
from intan.tasks.classification.task import MEASURES

COST_OF_RANKING = 10  # How much longer a measure takes that needs the objects in order.

HEADLINE = {
    "roc_auc": phrase("headline_auc", "ROC AUC: {positive:q} against {negative:q}"),
    "sensitivity": phrase("headline_sensitivity", "Sensitivity: share of {positive:q} recognised"),
    "specificity": phrase("headline_specificity", "Specificity: share of {negative:q} recognised"),
}


def guessing(resampling: Resampling) -> list[Guessing]:
    """ROC AUC needs no cut-off. A method that gives only a class is left with balanced accuracy."""
    sizes = _objects(resampling)
    present = sizes[sizes > 0]
    if (count := len(present)) < 2:
        return []
    ranked = present if resampling.positive is None else np.maximum(sizes[[resampling.positive]], 1)
    # Mann and Whitney's variance. Those of several classes against the rest are not quite independent.
    variances = (present.sum() + 1) / (12 * ranked * np.maximum(present.sum() - ranked, 1))
    of_recalls = (count - 1) / count**2 / present
    # A class that lasts for many rows on end is guessed right or wrong for all of them at once.
    variances, of_recalls = resampling.rows_per_event * variances, resampling.rows_per_event * of_recalls
    return [
        Guessing(MEASURES["roc_auc"], 0.5, np.sqrt(variances.mean() / max(len(ranked) - 1, 1))),
        Guessing(MEASURES["balanced_accuracy"], 1 / count, np.sqrt(of_recalls.mean() / count)),
    ]


def _objects(resampling: Resampling) -> Ints:
    """How many independent tested objects each class has. A group that is all of one class is one."""
    labels, units = resampling.data.labels[resampling.tested], resampling.units
    firsts = np.unique(units, return_index=True)[1]
    counted = (np.bincount(units, labels != labels[firsts][units]) > 0)[units]
    counted[firsts] = True
    return np.bincount(labels[counted], minlength=len(resampling.data.classes))


def with_intervals(resampling: Resampling, found: OutOfFold, outcome: Outcome) -> Outcome:
    outcome = bootstrapped(
        resampling,
        outcome,
        lambda weights: found.predictions(resampling, 0, resampling.tested, weights).measured,
    )
    return outcome.with_summary(scores=with_sampling_error(resampling, outcome.summary.scores))


def with_sampling_error(resampling: Resampling, scores: Mapping[str, Score]) -> dict[str, Score]:
    """Each share gets at least Wilson's interval for the independent objects behind it.

    The scores of folds or draws show too little spread where a class is small, lasts for a few long spells,
    or is nearly always answered alike.
    """
    sizes, found = _objects(resampling) / resampling.rows_per_event, dict(scores)
    if resampling.plan.as_released or len(present := sizes[sizes > 0]) < 2:
        return found
    balanced = len(present) ** 2 / (1 / present).sum()
    objects = dict.fromkeys(("balanced_accuracy", "macro_f1", "average_precision"), balanced)
    objects |= {"accuracy": sizes.sum(), "roc_auc": 0.25 / guessing(resampling)[0].error ** 2}
    if resampling.positive is not None and (cases := sizes[resampling.positive]):
        objects |= {"sensitivity": cases, "average_precision": cases, "specificity": sizes.sum() - cases}
    for key, score in scores.items():
        # One answer to all scores a half on any table.
        if key in objects and score.mean is not None and (score.low != score.high or score.mean in (0, 1)):
            found[key] = widened(score, *wilson(score.mean, objects[key] / resampling.overlap_factor**2))
    return found


def cross_validated(resampling: Resampling, candidate: Candidate, *keys: str) -> dict[str, Score]:
    """Some of a candidate's scores, for an analysis that keeps no predictions."""
    by_fold = cross_validate(resampling, candidate).fold_scores(resampling, *keys)
    scores = {key: with_interval(resampling, MEASURES[key], each) for key, each in by_fold.items()}
    return with_sampling_error(resampling, scores)


def optimism(standings: Standings) -> Optimism | None:
    resampling, key = standings.resampling, standings.measure.key
    rows, classes = resampling.tested, len(resampling.data.classes)
    rankings = (classes if resampling.positive is None else 1) if key in FROM_SCORES else 0

    def measured(result: Result, repeat: int, weights: Floats) -> Floats:
        return out_of_fold(result.outcome).predictions(resampling, repeat, rows, weights).measured(key)

    cost = 1 + classes // 20 + COST_OF_RANKING * rankings
    return standings.optimism(measured, resampling.data.labels[rows], cost)


def with_headline(standings: Standings, verdict: Verdict) -> Verdict:
    """For two classes, the figures that a clinic asks for, of the method that the verdict speaks of."""
    data, positive = standings.resampling.data, standings.resampling.positive
    others = set(np.unique(data.labels[data.labels >= 0]).tolist()) - {positive}
    if positive is None or len(others) != 1 or not standings.methods:
        return verdict
    scores = standings.spoken_of(verdict)
    names = {"positive": data.classes[positive], "negative": data.classes[others.pop()]}
    figures = [
        Figure(key, title(**names), scores[key])
        for key, title in HEADLINE.items()
        if key in scores and scores[key].low is not None
    ]
    return replace(verdict, headline=figures)
