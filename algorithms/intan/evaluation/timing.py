"""Estimates of CPU seconds, from the catalogue's cost models and the table's shape alone."""

from intan.catalogue.growth import Growth, Size
from intan.data import MetaFeatures
from intan.evaluation import sweeps
from intan.evaluation.plan import Candidate, Plan

TRAINED_SHARE = 0.8
TUNING_FITS = 2  # Three inner folds, each on two thirds of the rows.
PREPARING = Growth(0.003, 0.0003)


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


def run_seconds(candidate: Candidate, plan: Plan, meta: MetaFeatures) -> float:
    return fit_seconds(candidate, meta) * split_count(plan, meta)
