"""Estimates of CPU seconds, from the catalogue's cost models and the table's shape alone."""

from collections.abc import Sequence

from intan.catalogue import Entry
from intan.catalogue.growth import Growth, Size
from intan.data import MetaFeatures
from intan.evaluation import sweeps
from intan.evaluation.plan import Candidate, Plan

TRAINED_SHARE = 0.8
TUNING_FITS = 2  # Three inner folds, each on two thirds of the rows.
PREPARING = Growth(0.001, 0.0003)
REPEATS_UP_TO = ((1000, 5), (2500, 3), (5000, 2))  # Rows, and the repeats that they get.
# What one split of all the default methods may cost together: 4.5 forests on a table that they find easy.
ALLOWANCE, LEAST_ALLOWED, MOST_ALLOWED = Growth(0, 0.5, columns=0.1), 7, 90


def size_of(meta: MetaFeatures, share: float = TRAINED_SHARE) -> Size:
    columns = meta.features - meta.categorical + max(meta.indicators, meta.categorical)
    return Size(meta.rows * share, columns, max(len(meta.class_sizes), 2))


def fit_seconds(candidate: Candidate, meta: MetaFeatures) -> float:
    """To fit and test the whole candidate on one split."""
    size = size_of(meta)
    seconds = PREPARING(size)
    if candidate.imputer and meta.gaps:
        seconds += candidate.imputer.entry.cost(size)
    if candidate.selector:
        seconds += candidate.selector.entry.cost(size)
        size = size._replace(columns=min(size.columns, candidate.selector.params.get("n_features") or 10))
    settings = len(sweeps.tuning_grid(candidate)) if candidate.tune else 0
    return seconds + candidate.entry.cost(size) * (1 + TUNING_FITS * settings)


def split_count(plan: Plan, meta: MetaFeatures) -> int:
    match plan.protocol:
        case "leave_one_out" | "leave_one_group_out":
            return meta.groups or meta.rows - meta.unlabelled
        case "test_table":
            return 1
        case "halves":
            return 2 * plan.repeats
        case "time":
            return plan.folds
    return plan.folds * plan.repeats


def usual_repeats(meta: MetaFeatures) -> int:
    """The luck of the split, which repeats average out, fades as the rows grow."""
    return next((repeats for rows, repeats in REPEATS_UP_TO if meta.rows <= rows), 1)


def out_of_proportion(entries: Sequence[Entry], meta: MetaFeatures) -> dict[str, float]:
    """The costliest of the default methods, but never the first, that must go for the rest to be bearable.

    Each comes with the seconds that its run would take.
    """
    costs = {entry.key: fit_seconds(Candidate.for_entry(entry), meta) for entry in entries}
    allowance = min(max(ALLOWANCE(size_of(meta)), LEAST_ALLOWED), MOST_ALLOWED)
    total, dropped = sum(costs.values()), {}
    for key in sorted(list(costs)[1:], key=costs.__getitem__, reverse=True):
        if total > allowance and costs[key] > allowance / 10:
            total -= costs[key]
            dropped[key] = costs[key] * Plan.folds * usual_repeats(meta)
    return dropped
