"""What is kept of a fit on one split, and of all of them, whatever is predicted. The arrays are:

``chosen``, ``chosen_counts``   the features chosen on each split, end to end, and how many each chose
``tuned``                       for each split that tuned, the place in ``tuning_grid`` of what it chose
"""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from intan.arrays import Ints
from intan.evaluation import sweeps, titles
from intan.evaluation.explain import explanations
from intan.evaluation.pipeline import inputs, transformed
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Outcome, Summary
from intan.evaluation.tuning import Trained
from intan.messages import Message, Refusal, counted, phrase
from intan.methods.explanations import ChosenFeatures, Prototypes, selection
from intan.notices import Progress, collected_notices

FOLD_FAILED = phrase("fold_failed", "Fitting failed on split {number} of {total}: {cause}")
TUNING_CHOSE = counted(
    "tuning_chose",
    "Tuning most often chose {settings}, on {count} split of {total}.",
    "Tuning most often chose {settings}, on {count} splits of {total}.",
)


def fitted_fold(
    resampling: Resampling,
    candidate: Candidate,
    number: int,
    train: Callable[[Ints], Trained],
    answer: Callable[[Trained, Any], Arrays],
    progress: Progress,
) -> Outcome:
    """``train`` is given the split's training rows, and ``answer`` its prepared test rows."""
    data, split = resampling.data, resampling.split(number)
    started = time.perf_counter()
    with collected_notices() as notices:
        try:
            trained = train(split.train)
            seconds = time.perf_counter() - started
            test = transformed(trained.pipeline.steps[:-1], inputs(candidate, data, split.test))
            arrays = dict(answer(trained, test))
        except Refusal:
            raise
        except ValueError as error:
            failed = FOLD_FAILED(number=number + 1, total=resampling.fits, cause=str(error)[:500])
            raise Refusal(failed) from error
        found = explanations(trained.pipeline, data, trained.rows, weights=False)
        explains = number == 0 and bool(found or explanations(trained.pipeline, data, trained.rows))
    arrays["explains"] = np.array(explains)
    chosen = selection(found)
    if leading := chosen or next((each for each in found if isinstance(each, ChosenFeatures)), None):
        arrays["leading"] = np.array(leading.features, dtype=np.intp)  # The chosen, else the weightiest.
    if trained.settings:
        arrays["tuned"] = np.array(sweeps.tuning_grid(candidate).index(trained.settings))
    summary = Summary(
        {},
        notices,
        features_used=None if chosen is None else len(chosen.features),
        model_size=next((len(each.rows) for each in found if isinstance(each, Prototypes)), None),
        fit_seconds=seconds + getattr(trained.pipeline[-1], "sandbox_seconds_", 0),  # That fits when asked.
    )
    progress(1, 1)
    return Outcome(summary, arrays)


def score_so_far(
    resampling: Resampling, folds: Mapping[int, Outcome], score: Callable[[Ints, Arrays], float]
) -> float | None:
    """A run's score while some folds are still being fitted. ``score`` takes test rows and their arrays."""

    def of(numbers: Sequence[int]) -> float:
        rows = np.concatenate([resampling.test_sets[number][1] for number in numbers])
        parts = [folds[number].arrays for number in numbers]
        names = parts[0].keys() & {"predicted", "scores", "probabilities"}
        return score(rows, {name: np.concatenate([each[name] for each in parts]) for name in names})

    mean = of(list(folds)) if resampling.pooled else np.mean([of([number]) for number in folds])
    return None if np.isnan(mean) else float(mean)


def apart_from_final(
    resampling: Resampling,
    folds: Sequence[Outcome],
    fit_final: Callable[[], Outcome],
    *,
    needed: bool = False,
) -> tuple[Sequence[Outcome], Outcome]:
    """The splits' folds, and one more fit, on all rows, if the method has something to show."""
    own, made_already = folds[: resampling.fits], folds[resampling.fits :]
    if not (needed or own[0].arrays["explains"]):
        return own, Outcome(Summary({}), {})
    return own, made_already[0] if made_already else fit_final()


def summed_up(
    resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome], scored: Outcome, final: Outcome
) -> Outcome:
    """The ``scored`` outcome, with what the folds chose, noticed and took, and what the final fit shows."""
    summaries, arrays = [fold.summary for fold in folds], {**scored.arrays, **final.arrays}
    width = 0 if candidate.entry.is_baseline else resampling.data.X.shape[1]
    if any(each.features_used is not None for each in summaries):
        leading = [fold.arrays.get("leading", np.arange(width)) for fold in folds]
        arrays["chosen"], arrays["chosen_counts"] = np.concatenate(leading), np.array(list(map(len, leading)))
    if tuned := [fold.arrays["tuned"] for fold in folds if "tuned" in fold.arrays]:
        arrays["tuned"] = np.array(tuned)
    notices = [notice for each in (*summaries, final.summary) for notice in each.notices]
    sizes = [each.model_size for each in summaries if each.model_size is not None]
    summary = Summary(
        scored.summary.scores,
        # Splits differ a little in size, and would repeat one notice with many numbers.
        [*{notice.code: notice for notice in reversed(notices)}.values(), *_tuning(candidate, folds)],
        features_used=fmean(
            width if each.features_used is None else each.features_used for each in summaries
        ),
        model_size=fmean(sizes) if sizes else None,
        fit_seconds=fmean(each.fit_seconds or 0 for each in summaries),
    )
    return Outcome(summary, arrays, final.explanations)


def _tuning(candidate: Candidate, folds: Sequence[Outcome]) -> list[Message]:
    chosen = Counter(int(fold.arrays["tuned"]) for fold in folds if "tuned" in fold.arrays)
    if not chosen:
        return []
    [(position, count)] = chosen.most_common(1)
    settings = sweeps.tuning_grid(candidate)[position]
    shown = [titles.setting(candidate.parameter(name), value) for name, value in settings.items()]
    return [TUNING_CHOSE(settings=shown, count=count, total=len(folds))]
