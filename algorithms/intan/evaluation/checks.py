"""Refuse a comparison that cannot work before it is queued, and spell out one that can."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

from intan import catalogue
from intan.catalogue import MetaFeatures
from intan.catalogue.entry import Role, Scaling
from intan.catalogue.parameters import Choice
from intan.evaluation import sweeps
from intan.evaluation.plan import PLAN_PARAMETERS, SWITCHES, Candidate, Plan, Step, told_apart
from intan.evaluation.sweeps import TOO_MANY_COMBINATIONS, canonical
from intan.evaluation.task import Task
from intan.messages import Message, Refusal, phrase
from intan.tables.held_out import IN_TABLE

MOST_CANDIDATES = 5000

NO_CANDIDATES = phrase("no_candidates", "Choose at least one method.")
NO_FEATURES = phrase(
    "no_feature_columns", "The table has no feature columns. Mark at least one as a feature."
)
SELECTOR_NEEDS_CLASSES = phrase(
    "selector_needs_classes",
    "Feature selection learns from the target, so it goes only with classification and regression. "
    "Remove the selector.",
)
TUNING_NEEDS_CLASSES = phrase(
    "tuning_needs_classes", "Tuning goes only with classification and regression. Sweep the values instead."
)
NO_STEPS_FOR_RECORDINGS = phrase(
    "no_steps_for_recordings",
    "{method} works on the recordings themselves, so it takes no feature selection.",
)
SWEPT_AND_TUNED = phrase("swept_and_tuned", "{name:q} is both swept and tuned. Choose one of the two.")
OTHER_TASK = {
    "classification": phrase("upload_is_classifier", "{method} is a classifier, so it cannot be used here."),
    "regression": phrase("upload_is_regressor", "{method} is a regressor, so it cannot be used here."),
    "clustering": phrase("upload_is_clusterer", "{method} is a clusterer, so it cannot be used here."),
    "selection": phrase("upload_is_selector", "{method} selects features: give it as a method's selector."),
}
NO_PREPARATION = phrase(
    "gaps_no_preparation",
    "Gap fillers scale the columns themselves and answer in the table's own units, so they take no "
    "preparation. Remove {name:q}.",
)


TEST_TABLE_UNUSED = phrase(
    "test_table_unused",
    "A test table goes only with classification or regression, and with no other way of validating. "
    "Remove it.",
)
ONE_TEST_TABLE_EACH = phrase("one_test_table_each", "Choose one test table for each table to train on.")
EVERY_RUN_FAILED = phrase("every_run_failed", "No method could be run. {method}: {cause}")


@contextmanager
def about_table(name: str, tables: int) -> Iterator[None]:
    """A refusal in the block names its table, if there are several."""
    try:
        yield
    except Refusal as refusal:
        if tables == 1:
            raise
        raise Refusal(IN_TABLE(name=name, cause=refusal.message), refusal.field) from None


def check_some_finished(runs: Sequence[tuple[Candidate, Message | None, bool]]) -> None:
    """Given each run's candidate, its error and whether it is done. A baseline alone is no comparison."""
    failed = [(candidate, error) for candidate, error, _done in runs if error]
    if failed and all(candidate.entry.is_baseline for candidate, _error, done in runs if done):
        raise Refusal(EVERY_RUN_FAILED(method=failed[0][0].title, cause=failed[0][1]))


def prepared_for(
    task: Task,
    plan: Plan,
    candidates: Sequence[Candidate],
    tables: Sequence[tuple[str, MetaFeatures]],
    tests: int,
) -> list[Candidate]:
    """``prepared`` for named tables, which have so many test tables."""
    if tests and not (task.supervised and plan.protocol == "test_table"):
        raise Refusal(TEST_TABLE_UNUSED(), "test_dataset_ids")
    if plan.protocol == "test_table" and tests != len(tables):
        raise Refusal(ONE_TEST_TABLE_EACH(), "test_dataset_ids")
    for name, meta in tables:
        with about_table(name, len(tables)):
            prepared(task, plan, candidates, [meta])
    return prepared(task, plan, candidates, [meta for _name, meta in tables])


def prepared(
    task: Task, plan: Plan, candidates: Sequence[Candidate], tables: Sequence[MetaFeatures]
) -> list[Candidate]:
    """The candidates to run on every table: checked, sweeps expanded, repeats dropped, the baseline added.

    Preparing the result again changes nothing, so an experiment's candidates may be passed with new ones.
    """
    for parameter in PLAN_PARAMETERS:
        parameter.checked(getattr(plan, parameter.name))
    _one_of("measure", plan.measure, list(task.measures))
    for meta in tables:
        if not meta.features:
            raise Refusal(NO_FEATURES(), "dataset_ids")
        task.check_table(plan, meta)
        task.check_decision(plan, meta)
    if not candidates:
        raise Refusal(NO_CANDIDATES(), "candidates")
    expanded = []
    for position, candidate in enumerate(candidates):
        with _at(f"candidates.{position}"):
            expanded += _expanded(_checked(task, plan, candidate, tables))
        if len(expanded) > MOST_CANDIDATES:
            raise Refusal(TOO_MANY_COMBINATIONS(found=len(expanded), limit=MOST_CANDIDATES), "candidates")
    expanded += task.companions(expanded)
    if task.baseline and not any(each.algorithm == task.baseline.algorithm for each in expanded):
        expanded.append(task.baseline)
    if task.prepares and tables and all(meta.pixels for meta in tables):
        expanded = [_for_pixels(candidate) for candidate in expanded]
    distinct: dict[str, Candidate] = {}
    for candidate in expanded:
        key = canonical(candidate)
        if key not in distinct or (candidate.swept and not distinct[key].swept):  # A sweep keeps every point.
            distinct[key] = candidate
    return told_apart(distinct.values())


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


def entry_for(step: Candidate | Step, role: Role) -> catalogue.Entry:
    """Its entry, or a refusal if it cannot play that role."""
    if step.in_catalogue:
        return catalogue.get(step.algorithm, role)
    if step.entry.task != role:
        raise Refusal(OTHER_TASK[step.entry.task](method=step.entry.title), "algorithm")
    return step.entry


def _checked(task: Task, plan: Plan, candidate: Candidate, tables: Sequence[MetaFeatures]) -> Candidate:
    entry = entry_for(candidate, plan.task)
    candidate = candidate.naming(entry)
    with _at("params"):
        params = entry.checked(candidate.params)
    _one_of("scaling", candidate.scaling, get_args(Scaling))
    for name in () if task.prepares else ("imputer", "scaling", *SWITCHES):
        if name != "categories" and getattr(candidate, name):
            raise Refusal(NO_PREPARATION(name=name), name)
    if candidate.selector and not task.supervised:
        raise Refusal(SELECTOR_NEEDS_CLASSES(), "selector")
    if candidate.selector and "sequences" in entry.capabilities:
        raise Refusal(NO_STEPS_FOR_RECORDINGS(method=entry.title), "selector")
    if candidate.tune and not task.supervised:
        raise Refusal(TUNING_NEEDS_CLASSES(), "tune")
    task.check_candidate(plan, candidate)
    for meta in tables:
        # How many features a selector leaves is known only once it is fitted.
        if objection := entry.objection(replace(meta, features=1) if candidate.selector else meta):
            raise Refusal(objection, "algorithm")
    with _at("imputer"):
        imputer = _checked_step(candidate.imputer, "imputation", tables)
    with _at("selector"):
        selector = _checked_step(candidate.selector, "selection", tables)
    label = (candidate.label or "").strip() or None
    categories = candidate.categories and task.optional_categories
    return replace(
        candidate, params=params, label=label, imputer=imputer, selector=selector, categories=categories
    )


def _checked_step(step: Step | None, role: Role, tables: Sequence[MetaFeatures]) -> Step | None:
    if step is None:
        return None
    entry = entry_for(step, role)
    for meta in tables:
        if objection := entry.objection(meta):
            raise Refusal(objection, "algorithm")
    with _at("params"):
        return replace(step, params=entry.checked(step.params))


def _expanded(candidate: Candidate) -> list[Candidate]:
    with _at("sweep"):
        points = sweeps.combinations(candidate, candidate.sweep)
        swept = tuple(candidate.sweep) or tuple(candidate.swept)
        for name in swept:
            candidate.parameter(name)
    candidate = replace(candidate, sweep={}, swept=swept)
    with _at("tune"):
        space = sweeps.search_space(candidate)
        sweeps.combinations(candidate, space)
        for name in space.keys() & set(swept):
            raise Refusal(SWEPT_AND_TUNED(name=name), name)
    # One tick may ask to tune every method, though some have nothing to tune.
    return [
        replace(candidate.with_values(point), tune=candidate.tune if space else False) for point in points
    ]
