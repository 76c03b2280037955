"""Refuse a comparison that cannot work before it is queued, and spell out one that can."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

from intan import catalogue
from intan.catalogue import MetaFeatures
from intan.catalogue.entry import Role, Scaling
from intan.catalogue.parameters import Choice
from intan.evaluation import grids
from intan.evaluation.essence import essence
from intan.evaluation.grids import TOO_MANY_COMBINATIONS
from intan.evaluation.measures import MEASURES, MEASURES_OF
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.plan_parameters import PLAN_PARAMETERS
from intan.messages import Refusal, counted, phrase
from intan.tasks.classification.measure_phrases import OF_ONE_CLASS

BASELINE = Candidate("majority")
PLAIN_FILLER = Candidate("median")
LABELLED_ONLY = Candidate("fris_stolp")  # Shows whether a semi-supervised method gained from unlabelled rows.
MOST_LEFT_OUT = 2000
MOST_CANDIDATES = 5000

NO_CANDIDATES = phrase("no_candidates", "Choose at least one method.")
NO_TARGET = phrase(
    "no_target", "The table has no class column. Mark one as the target, or choose clustering instead."
)
NO_FEATURES = phrase(
    "no_feature_columns", "The table has no feature columns. Mark at least one as a feature."
)
ONE_CLASS = phrase(
    "only_one_class",
    "The table has only one class, {name:q}, and telling classes apart takes at least two. "
    "Choose another target, or clustering instead.",
)
CLASS_TOO_SMALL = counted(
    "class_too_small",
    "Class {names:q} has only one row, so it cannot be both learnt and tested. "
    "Merge it with another class or drop it.",
    "Classes {names:q} have only one row each, so they cannot be both learnt and tested. "
    "Merge them with other classes or drop them.",
)
NO_GROUPS = phrase(
    "protocol_needs_groups",
    "Leaving one group out needs a group column. Mark one in the table, or choose another way to validate.",
)
ONE_GROUP = phrase(
    "only_one_group",
    "All rows belong to one group, so none can be held out. Choose another group column, or none.",
)
TOO_MANY_FITS = phrase(
    "too_many_left_out",
    "Leaving one out would fit each method {fits} times, and the limit is {limit}. Use k-fold validation.",
)
MEASURE_NEEDS_CHANCES = phrase(
    "measure_needs_chances",
    "{method} gives no probabilities, so {measure} cannot rank it. Remove it or choose another measure.",
)
MEASURE_NEEDS_POSITIVE = phrase(
    "measure_needs_positive", "To rank by {measure} with more than two classes, choose the positive class."
)
UNKNOWN_POSITIVE = phrase(
    "unknown_positive_class", "The table has no class {name:q}. The positive class must be {names:orq}."
)
SELECTOR_NEEDS_CLASSES = phrase(
    "selector_needs_classes",
    "Feature selection learns from the classes, so it goes only with classification. Remove the selector.",
)
TUNING_NEEDS_CLASSES = phrase(
    "tuning_needs_classes", "Tuning goes only with classification. Sweep the values instead."
)
NO_STEPS_FOR_RECORDINGS = phrase(
    "no_steps_for_recordings",
    "{method} works on the recordings themselves, so it takes no feature selection.",
)
SWEPT_AND_TUNED = phrase("swept_and_tuned", "{name:q} is both swept and tuned. Choose one of the two.")
OTHER_TASK = {
    "classification": phrase("upload_is_classifier", "{method} is a classifier, so it cannot be used here."),
    "clustering": phrase("upload_is_clusterer", "{method} is a clusterer, so it cannot be used here."),
    "selection": phrase("upload_is_selector", "{method} selects features: give it as a method's selector."),
}
NO_NUMBERS = phrase(
    "gaps_no_numbers",
    "Gap fillers are compared on numbers, and the table has no numeric feature. "
    "Mark a numeric column as a feature.",
)
NO_PREPARATION = phrase(
    "gaps_no_preparation",
    "Gap fillers scale the columns themselves and answer in the table's own units, so they take no "
    "preparation. Remove {name:q}.",
)


def prepared(plan: Plan, candidates: Sequence[Candidate], shapes: Sequence[MetaFeatures]) -> list[Candidate]:
    """The candidates to run on every table: checked, sweeps expanded, repeats dropped, the baseline added.

    Preparing the result again changes nothing, so an experiment's candidates may be passed with new ones.
    """
    _check_plan(plan)
    for shape in shapes:
        _check_table(plan, shape)
    if not candidates:
        raise Refusal(NO_CANDIDATES(), "candidates")
    expanded = []
    for position, candidate in enumerate(candidates):
        with _at(f"candidates.{position}"):
            expanded += _expanded(_checked(plan, candidate, shapes))
        if len(expanded) > MOST_CANDIDATES:
            raise Refusal(TOO_MANY_COMBINATIONS(found=len(expanded), limit=MOST_CANDIDATES), "candidates")
    if plan.task == "classification":
        if all({"unlabelled", "baseline"} & each.entry.capabilities for each in expanded) and any(
            "unlabelled" in each.entry.capabilities for each in expanded
        ):
            expanded.append(LABELLED_ONLY)
        if not any(each.algorithm == BASELINE.algorithm for each in expanded):
            expanded.append(BASELINE)
    if plan.task == "imputation" and not any(each.algorithm == PLAIN_FILLER.algorithm for each in expanded):
        expanded.append(PLAIN_FILLER)
    if plan.task != "imputation" and shapes and all(shape.pixels for shape in shapes):
        expanded = [_for_pixels(candidate) for candidate in expanded]
    distinct: dict[str, Candidate] = {}
    for candidate in expanded:
        key = essence(candidate)
        if key not in distinct or (candidate.swept and not distinct[key].swept):  # A sweep keeps every point.
            distinct[key] = candidate
    return list(distinct.values())


def _for_pixels(candidate: Candidate) -> Candidate:
    """Unscaled unless the user asks: standardising inflates the pixels that are rarely inked."""
    by_default = candidate.scaling is None and candidate.default_scaling == "standard"
    if by_default and not candidate.external and not candidate.entry.standardises:
        return replace(candidate, scaling="none")
    return candidate


@contextmanager
def _at(field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.message, f"{field}.{refusal.field}" if refusal.field else field) from None


def _one_of(name: str, value: Any, choices: Sequence[str]) -> None:
    Choice(
        name=name, title="", help="", default=None, optional=True, choices=dict.fromkeys(choices, "")
    ).checked(value)


def _check_plan(plan: Plan) -> None:
    for parameter in PLAN_PARAMETERS:
        parameter.checked(getattr(plan, parameter.name))
    _one_of("measure", plan.measure, list(MEASURES_OF.get(plan.task, ())))


def _check_table(plan: Plan, shape: MetaFeatures) -> None:
    if not shape.features:
        raise Refusal(NO_FEATURES(), "dataset_ids")
    if plan.task == "imputation" and shape.features == shape.categorical:
        raise Refusal(NO_NUMBERS(), "dataset_ids")
    if plan.task != "classification":
        return
    sizes = {name: size for name, size in shape.class_sizes.items() if size}
    if not sizes:
        raise Refusal(NO_TARGET(), "dataset_ids")
    if len(sizes) == 1:
        raise Refusal(ONE_CLASS(name=next(iter(sizes))), "dataset_ids")
    if plan.protocol != "test_table":
        if lone := [name for name, size in sizes.items() if size == 1]:
            raise Refusal(CLASS_TOO_SMALL(names=lone, count=len(lone)), "dataset_ids")
        if shape.groups == 1:
            raise Refusal(ONE_GROUP(), "dataset_ids")
    if plan.protocol == "leave_one_group_out" and shape.groups is None:
        raise Refusal(NO_GROUPS(), "protocol")
    fits = shape.groups or sum(sizes.values())
    if plan.protocol in ("leave_one_out", "leave_one_group_out") and fits > MOST_LEFT_OUT:
        raise Refusal(TOO_MANY_FITS(fits=fits, limit=MOST_LEFT_OUT), "protocol")
    if plan.positive_class is not None and plan.positive_class not in sizes:
        raise Refusal(UNKNOWN_POSITIVE(name=plan.positive_class, names=list(sizes)), "positive_class")
    if plan.measure in OF_ONE_CLASS and plan.positive_class is None and len(sizes) > 2:
        raise Refusal(MEASURE_NEEDS_POSITIVE(measure=MEASURES[plan.measure].name), "positive_class")


def entry_for(step: Candidate | Step, role: Role) -> catalogue.Entry:
    """Its entry, or a refusal if it cannot play that role."""
    if step.upload is None:
        return catalogue.get(step.algorithm, role)
    if step.upload.task != role:
        raise Refusal(OTHER_TASK[step.upload.task](method=step.upload.title), "algorithm")
    return step.entry


def _checked(plan: Plan, candidate: Candidate, shapes: Sequence[MetaFeatures]) -> Candidate:
    entry = entry_for(candidate, plan.task)
    with _at("params"):
        params = entry.checked(candidate.params)
    _one_of("scaling", candidate.scaling, get_args(Scaling))
    for name in ("imputer", "scaling", "log", "standardise_rows") if plan.task == "imputation" else ():
        if getattr(candidate, name):
            raise Refusal(NO_PREPARATION(name=name), name)
    if candidate.selector and plan.task != "classification":
        raise Refusal(SELECTOR_NEEDS_CLASSES(), "selector")
    if candidate.selector and "sequences" in entry.capabilities:
        raise Refusal(NO_STEPS_FOR_RECORDINGS(method=entry.title), "selector")
    if candidate.tune and plan.task != "classification":
        raise Refusal(TUNING_NEEDS_CLASSES(), "tune")
    if plan.measure == "log_loss" and "probabilities" not in entry.capabilities:
        refusal = MEASURE_NEEDS_CHANCES(method=entry.title, measure=MEASURES["log_loss"].name)
        raise Refusal(refusal, "algorithm")
    for shape in shapes:
        # How many features a selector leaves is known only once it is fitted.
        if objection := entry.objection(replace(shape, features=1) if candidate.selector else shape):
            raise Refusal(objection, "algorithm")
    with _at("imputer"):
        imputer = _checked_step(candidate.imputer, "imputation", shapes)
    with _at("selector"):
        selector = _checked_step(candidate.selector, "selection", shapes)
    label = (candidate.label or "").strip() or None
    categories = candidate.categories and plan.task == "clustering"  # Other tasks always use them.
    return replace(
        candidate, params=params, label=label, imputer=imputer, selector=selector, categories=categories
    )


def _checked_step(step: Step | None, role: Role, shapes: Sequence[MetaFeatures]) -> Step | None:
    if step is None:
        return None
    entry = entry_for(step, role)
    for shape in shapes:
        if objection := entry.objection(shape):
            raise Refusal(objection, "algorithm")
    with _at("params"):
        return replace(step, params=entry.checked(step.params))


def _expanded(candidate: Candidate) -> list[Candidate]:
    with _at("sweep"):
        points = grids.combinations(candidate, candidate.sweep)
        swept = tuple(candidate.sweep) or tuple(candidate.swept)
        for name in swept:
            candidate.parameter(name)
    candidate = replace(candidate, sweep={}, swept=swept)
    with _at("tune"):
        space = grids.search_space(candidate)
        grids.combinations(candidate, space)
        for name in space.keys() & set(swept):
            raise Refusal(SWEPT_AND_TUNED(name=name), name)
    # One tick may ask to tune every method, though some have nothing to tune.
    return [
        replace(candidate.with_values(point), tune=candidate.tune if space else False) for point in points
    ]
