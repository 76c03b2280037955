"""Further questions that cost many more fits. Each part is computed alone, so workers can share them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED, Data
from intan.evaluation.pipeline import inputs, transformed
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result, Score
from intan.evaluation.splits import Splits
from intan.messages import Refusal
from intan.methods.explanations import can_be_tested
from intan.methods.selection.randomness import NonRandomness, non_randomness
from intan.notices import collected_notices
from intan.results.views import AnalysisInput
from intan.statistics.resampled import shuffled_classes
from intan.tasks.classification.comparison import cross_validated
from intan.tasks.classification.cross_validation import cross_validate
from intan.tasks.classification.findings import LEARNING_SHARES, LearningPoint
from intan.tasks.classification.splits import split
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import train

FEWEST_PER_CLASS = 2


def shuffled_score(real: Resampling, candidates: Sequence[Candidate], number: int) -> float:
    """The winner's score when the whole experiment, splitting included, is run on shuffle ``number``."""
    random = np.random.default_rng([real.plan.seed, number])
    shuffled = replace(real.data, y=shuffled_labels(real.data, random))
    resampling = CLASSIFICATION.resampling(shuffled, real.plan, split(shuffled, real.plan))
    key, sign = resampling.measure.key, resampling.measure.sign
    with collected_notices():
        means = [
            cross_validate(resampling, candidate).fold_scores(resampling, key)[key].mean()
            for candidate in candidates
            if not candidate.entry.is_baseline
        ]
    return float(sign * np.nanmax(sign * np.array(means)))


def shuffled_labels(data: Data, random: np.random.Generator) -> Ints:
    """Never into or out of a test table, nor onto rows without a class."""
    labels = data.labels.copy()
    test = np.zeros(len(labels), dtype=bool) if data.test is None else data.test
    for side in (test, ~test):
        rows = np.flatnonzero(side & (labels != UNLABELLED))
        groups = None if data.groups is None else data.groups[rows]
        labels[rows] = shuffled_classes(labels[rows], groups, random)
    return labels


def learning_point(resampling: Resampling, candidate: Candidate, share: float) -> LearningPoint:
    """The score on the stored test rows after training on ``share`` of each training fold."""
    data, seed, key = resampling.data, resampling.plan.seed, resampling.measure.key
    thinned = [
        replace(each, train=_part(data, each.train, share, [seed, each.repeat])) for each in resampling
    ]
    sizes = [(data.labels[each.train] != UNLABELLED).sum() for each in thinned]
    resampling = replace(resampling, splits=Splits.of(data, thinned))
    try:
        with collected_notices():
            score = cross_validated(resampling, candidate, key)[key]
    except Refusal as refusal:  # A method may need more rows than the smallest shares leave it.
        score = Score(None, undefined=refusal.message)
    return LearningPoint(float(np.mean(sizes)), score)


def _part(data: Data, rows: Ints, share: float, seed: Sequence[int]) -> Ints:
    """Whole groups, in one random order for all shares, so that a larger part holds every smaller one."""
    units = np.arange(len(data.X)) if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    turn, labels = np.random.default_rng(seed).permutation(units.max() + 1)[units[rows]], data.labels[rows]
    kept = []
    for label in np.unique(labels[labels != UNLABELLED]):
        turns = np.unique(turn[labels == label])
        kept.append(turns[: max(FEWEST_PER_CLASS, round(share * len(turns)))])
    return rows[np.isin(turn, np.concatenate(kept)) | (labels == UNLABELLED)]


def shuffled_scores(given: AnalysisInput) -> dict[str, Any]:
    measure, methods = given.resampling.measure, _methods(given)
    means = [
        mean for result in methods if (mean := result.outcome.summary.scores[measure.key].mean) is not None
    ]
    numbers = range(given.part, given.params["shuffles"], given.parts)
    shuffled = []
    for number in numbers:
        shuffled.append(shuffled_score(given.resampling, [result.candidate for result in methods], number))
        given.progress(len(shuffled), len(numbers))
    return {"observed": max(means, key=lambda mean: measure.sign * mean), "shuffled": shuffled}


def learning_step(given: AnalysisInput) -> dict[str, Any]:
    place, step = divmod(given.part, len(LEARNING_SHARES))
    result = _methods(given)[place]
    point = learning_point(given.resampling, result.candidate, LEARNING_SHARES[step])
    return {"run_id": result.run_id, "point": point}


def _methods(given: AnalysisInput) -> list[Result]:
    """Best first."""
    return [
        result
        for result in given.results
        if not result.candidate.entry.is_baseline and not result.candidate.external
    ]


def shuffle_and_search(given: AnalysisInput) -> NonRandomness:
    """The non-randomness test of the pipeline's first step that searches for features."""
    resampling, data, candidate = given.resampling, given.resampling.data, given.results[0].candidate
    whole = train(candidate, data, resampling.plan, resampling.final_rows)
    steps, rows = whole.pipeline.steps, whole.rows[data.labels[whole.rows] != UNLABELLED]
    position = next(position for position, (_, step) in enumerate(steps) if can_be_tested(step))
    return non_randomness(
        steps[position][1],
        transformed(steps[:position], inputs(candidate, data, rows)),
        data.labels[rows],
        groups=None if data.groups is None else data.groups[rows],
        shuffles=given.params["shuffles"],
        seed=resampling.plan.seed,
    )
