"""Refuse a comparison that cannot work before it is queued, and spell out one that can."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

from algorithms import catalogue
from algorithms.catalogue import Shape
from algorithms.catalogue.entry import Role, Scaling
from algorithms.catalogue.parameters import Choice
from algorithms.evaluation import grids, phrases
from algorithms.evaluation.classification.measure_phrases import OF_ONE_CLASS
from algorithms.evaluation.essence import essence
from algorithms.evaluation.imputation import phrases as gap_phrases
from algorithms.evaluation.measures import MEASURES, MEASURES_OF
from algorithms.evaluation.plan import Candidate, Plan, Step
from algorithms.evaluation.plan_parameters import PLAN_PARAMETERS
from algorithms.messages import Refusal
from algorithms.uploaded.phrases import OTHER_TASK

BASELINE = Candidate("majority")
PLAIN_FILLER = Candidate("median")
LABELLED_ONLY = Candidate("fris_stolp")  # Shows whether a semi-supervised method gained from unlabelled rows.
MOST_LEFT_OUT = 2000
MOST_CANDIDATES = 5000


def prepared(plan: Plan, candidates: Sequence[Candidate], shapes: Sequence[Shape]) -> list[Candidate]:
    """The candidates to run on every table: checked, sweeps expanded, repeats dropped, the baseline added.

    Preparing the result again changes nothing, so an experiment's candidates may be passed with new ones.
    """
    _check_plan(plan)
    for shape in shapes:
        _check_table(plan, shape)
    if not candidates:
        raise Refusal(phrases.NO_CANDIDATES(), "candidates")
    expanded = []
    for position, candidate in enumerate(candidates):
        with _at(f"candidates.{position}"):
            expanded += _expanded(_checked(plan, candidate, shapes))
        if len(expanded) > MOST_CANDIDATES:
            raise Refusal(
                phrases.TOO_MANY_COMBINATIONS(found=len(expanded), limit=MOST_CANDIDATES), "candidates"
            )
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


def _check_table(plan: Plan, shape: Shape) -> None:
    if not shape.features:
        raise Refusal(phrases.NO_FEATURES(), "dataset_ids")
    if plan.task == "imputation" and shape.features == shape.categorical:
        raise Refusal(gap_phrases.NO_NUMBERS(), "dataset_ids")
    if plan.task != "classification":
        return
    sizes = {name: size for name, size in shape.class_sizes.items() if size}
    if not sizes:
        raise Refusal(phrases.NO_TARGET(), "dataset_ids")
    if len(sizes) == 1:
        raise Refusal(phrases.ONE_CLASS(name=next(iter(sizes))), "dataset_ids")
    if plan.protocol != "test_table":
        if lone := [name for name, size in sizes.items() if size == 1]:
            raise Refusal(phrases.CLASS_TOO_SMALL(names=lone, count=len(lone)), "dataset_ids")
        if shape.groups == 1:
            raise Refusal(phrases.ONE_GROUP(), "dataset_ids")
    if plan.protocol == "leave_one_group_out" and shape.groups is None:
        raise Refusal(phrases.NO_GROUPS(), "protocol")
    fits = shape.groups or sum(sizes.values())
    if plan.protocol in ("leave_one_out", "leave_one_group_out") and fits > MOST_LEFT_OUT:
        raise Refusal(phrases.TOO_MANY_FITS(fits=fits, limit=MOST_LEFT_OUT), "protocol")
    if plan.positive_class is not None and plan.positive_class not in sizes:
        raise Refusal(phrases.UNKNOWN_POSITIVE(name=plan.positive_class, names=list(sizes)), "positive_class")
    if plan.measure in OF_ONE_CLASS and plan.positive_class is None and len(sizes) > 2:
        raise Refusal(phrases.MEASURE_NEEDS_POSITIVE(measure=MEASURES[plan.measure].name), "positive_class")


def entry_for(step: Candidate | Step, role: Role) -> catalogue.Entry:
    """Its entry, or a refusal if it cannot play that role."""
    if step.upload is None:
        return catalogue.get(step.algorithm, role)
    if step.upload.task != role:
        raise Refusal(OTHER_TASK[step.upload.task](method=step.upload.title), "algorithm")
    return step.entry


def _checked(plan: Plan, candidate: Candidate, shapes: Sequence[Shape]) -> Candidate:
    entry = entry_for(candidate, plan.task)
    with _at("params"):
        params = entry.checked(candidate.params)
    _one_of("scaling", candidate.scaling, get_args(Scaling))
    for name in ("imputer", "scaling", "log", "standardise_rows") if plan.task == "imputation" else ():
        if getattr(candidate, name):
            raise Refusal(gap_phrases.NO_PREPARATION(name=name), name)
    if candidate.selector and plan.task != "classification":
        raise Refusal(phrases.SELECTOR_NEEDS_CLASSES(), "selector")
    if candidate.selector and "sequences" in entry.capabilities:
        raise Refusal(phrases.NO_STEPS_FOR_RECORDINGS(method=entry.title), "selector")
    if candidate.tune and plan.task != "classification":
        raise Refusal(phrases.TUNING_NEEDS_CLASSES(), "tune")
    if plan.measure == "log_loss" and "probabilities" not in entry.capabilities:
        refusal = phrases.MEASURE_NEEDS_CHANCES(method=entry.title, measure=MEASURES["log_loss"].name)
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


def _checked_step(step: Step | None, role: Role, shapes: Sequence[Shape]) -> Step | None:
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
            raise Refusal(phrases.SWEPT_AND_TUNED(name=name), name)
    # One tick may ask to tune every method, though some have nothing to tune.
    return [
        replace(candidate.with_values(point), tune=candidate.tune if space else False) for point in points
    ]
