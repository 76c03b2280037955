"""One candidate's outcome. Its arrays are:

``predicted``       repeats × rows, the class given while the row was held out, or -1
``scores``          repeats × rows × classes, probabilities where possible; absent if the method has no scores
``reliability``     repeats × rows, the calibrated chance that ``predicted`` is right
``fold_<measure>``  one score per split, or a single pooled one
``chosen``, ``chosen_counts``   the features chosen on each split, end to end, and how many each chose
``inferred``        rows; the class given to those that had none, by a method that learns from them
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED, Data
from intan.evaluation import titles
from intan.evaluation.explain import explanations
from intan.evaluation.pipeline import inputs
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Outcome, Score, Splits, Summary
from intan.evaluation.tasks import Progress
from intan.messages import Message, counted, phrase
from intan.methods.explanations import ChosenFeatures, Explanation, Prototypes, selection
from intan.methods.maps.prototypes import with_maps
from intan.notices import collected_notices
from intan.tasks.classification.cross_validation import OutOfFold, cross_validate, with_interval
from intan.tasks.classification.design import Design
from intan.tasks.classification.measure_phrases import MEASURES, OF_ONE_CLASS
from intan.tasks.classification.reliability import reliability_from
from intan.tasks.classification.scoring import FROM_SCORES
from intan.tasks.classification.training import Trained, train

SAME_ON_ANY_TABLE = ("balanced_accuracy", "mcc", "roc_auc")  # For one answer to all, so there is no doubt.

TUNING_CHOSE = counted(
    "tuning_chose",
    "Tuning most often chose {settings}, on {count} split of {total}.",
    "Tuning most often chose {settings}, on {count} splits of {total}.",
)
NO_PROBABILITIES = phrase("no_probabilities", "The method gives no probabilities.")
NO_SCORES = phrase("no_scores", "The method gives only a class, with no score to rank objects by.")
CLASS_NOT_TESTED = phrase("class_not_tested", "The test rows lack a class that this measure needs.")


def run(data: Data, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress) -> Outcome:
    design = Design.of(data, plan, splits)
    seen = _Fits(design, progress)
    arrays: dict[str, Any] = {}
    explained: list[Explanation] = []
    with collected_notices() as notices:
        found = cross_validate(design, candidate, seen.add)
        unlabelled = np.flatnonzero(data.labels == UNLABELLED)
        infers = "unlabelled" in candidate.entry.capabilities and len(unlabelled) > 0
        if seen.explains or infers:
            whole = train(candidate, design.data, design.plan, design.final_rows)
            explained = with_maps(explanations(whole.pipeline, data, whole.rows), data, plan.seed)
            if infers:
                arrays["inferred"] = np.full(len(data.X), UNLABELLED)
                arrays["inferred"][unlabelled] = whole.pipeline.predict(inputs(candidate, data, unlabelled))
    progress(seen.steps, seen.steps)

    outcome = outcome_of(design, found, probabilities="probabilities" in candidate.entry.capabilities)
    width = 0 if candidate.entry.is_baseline else data.X.shape[1]
    counts = [width if each is None else len(each) for each in seen.chosen]
    if any(each is not None for each in seen.chosen):
        leading = [np.arange(width) if each is None else each for each in seen.leading]
        arrays["chosen"], arrays["chosen_counts"] = np.concatenate(leading), np.array(list(map(len, leading)))
    scores = outcome.summary.scores
    for key in SAME_ON_ANY_TABLE if candidate.entry.is_baseline else ():
        if scores[key].low is not None and not np.ptp(outcome.arrays[f"fold_{key}"]):
            scores[key] = Score(scores[key].mean, scores[key].mean, scores[key].mean)
    summary = replace(
        outcome.summary,
        # Splits differ a little in size, and would repeat one notice with many numbers.
        notices=[*{notice.code: notice for notice in reversed(notices)}.values(), *seen.tuning(candidate)],
        features_used=float(np.mean(counts)),
        model_size=float(np.mean(seen.prototypes)) if seen.prototypes else None,
        fit_seconds=float(np.mean(found.fit_seconds)),
    )
    return Outcome(summary, {**outcome.arrays, **arrays}, explained)


def outcome_of(design: Design, found: OutOfFold, *, probabilities: bool) -> Outcome:
    """Score out-of-fold predictions, whether they were made here or elsewhere."""
    measures = [each for each in MEASURES if design.positive is not None or each.key not in OF_ONE_CLASS]
    by_fold = found.fold_scores(design, *(measure.key for measure in measures))
    arrays: dict[str, Any] = {"predicted": found.predicted}
    scores = {}
    for measure in measures:
        if measure.key == "log_loss" and not probabilities:
            scores[measure.key] = Score(None, undefined=NO_PROBABILITIES())
        elif measure.key in FROM_SCORES and found.scores is None:
            scores[measure.key] = Score(None, undefined=NO_SCORES())
        elif np.isnan(by_fold[measure.key]).any():
            scores[measure.key] = Score(None, undefined=CLASS_NOT_TESTED())
        else:
            scores[measure.key] = with_interval(design, measure, by_fold[measure.key])
            arrays[f"fold_{measure.key}"] = by_fold[measure.key]
    if found.scores is not None:
        arrays["scores"] = found.scores
    reliability = reliability_from(design, found)
    arrays["reliability"] = np.zeros(design.fold.shape, dtype=np.float32)
    for repeat in range(len(design.fold)):
        answers = found.answers(design, repeat, design.tested)
        arrays["reliability"][repeat, design.tested] = reliability.of(answers.predicted, answers.scores)
    return Outcome(Summary(scores), arrays)


def out_of_fold(outcome: Outcome) -> OutOfFold:
    return OutOfFold(outcome.arrays["predicted"], outcome.arrays.get("scores"))


@dataclass
class _Fits:
    """What is worth keeping of each split's pipeline."""

    design: Design
    progress: Progress
    chosen: list[Ints | None] = field(default_factory=list)
    leading: list[Ints | None] = field(default_factory=list)  # The chosen features, else the weightiest.
    prototypes: list[int] = field(default_factory=list)
    settings: list[dict[str, Any]] = field(default_factory=list)
    explains: bool = False

    @property
    def steps(self) -> int:
        return self.design.fits + self.explains

    def add(self, trained: Trained) -> None:
        found = explanations(trained.pipeline, self.design.data, trained.rows, weights=False)
        if not self.chosen:
            self.explains = bool(found or explanations(trained.pipeline, self.design.data, trained.rows))
        chosen = selection(found)
        leading = chosen or next((each for each in found if isinstance(each, ChosenFeatures)), None)
        for kept, features in ((self.chosen, chosen), (self.leading, leading)):
            kept.append(None if features is None else np.array(features.features, dtype=np.intp))
        if sizes := [len(each.rows) for each in found if isinstance(each, Prototypes)]:
            self.prototypes.append(sizes[0])
        self.settings.append(trained.settings)
        self.progress(len(self.chosen), self.steps)

    def tuning(self, candidate: Candidate) -> Sequence[Message]:
        tuned = [settings for settings in self.settings if settings]
        if not tuned:
            return []
        [(text, count)] = Counter(map(repr, tuned)).most_common(1)
        commonest = next(settings for settings in tuned if repr(settings) == text)
        shown = [titles.setting(candidate.parameter(name), value) for name, value in commonest.items()]
        return [TUNING_CHOSE(settings=shown, count=count, total=len(self.settings))]
