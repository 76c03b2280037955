"""The budget analysis: what each of a range of budgets buys, and how well that classifies."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.budget import phrases
from algorithms.budget.purchase import Prices
from algorithms.budget.selector import BudgetSelector
from algorithms.budget.steps import BudgetAnswer, BudgetQuestion, BudgetStep
from algorithms.evaluation.classification.cross_validation import cross_validate, with_interval
from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.classification.splits import split
from algorithms.evaluation.measures import MEASURES
from algorithms.evaluation.pipeline import build_pipeline, fit_preparation
from algorithms.evaluation.plan import Candidate
from algorithms.evaluation.problem import UNLABELLED, Problem
from algorithms.evaluation.results import Score
from algorithms.evaluation.tasks import Progress
from algorithms.messages import Refusal
from algorithms.notices import collected_notices, notify

UNPROVEN = {phrases.NOT_PROVEN.code, phrases.NOT_PROVEN_UNBOUNDED.code}  # Each step says this for itself.


def sweep(problem: Problem, question: BudgetQuestion, progress: Progress) -> BudgetAnswer:
    """A budget that cannot meet a floor or a ceiling is left out with a notice, unless it was asked about."""
    question = question.checked(problem.shape, problem.feature_names)
    splits = split(problem, question.plan)
    design = Design.of(problem, question.plan, splits)
    selector = build_pipeline(question.candidate(None), problem, question.seed)["select"]
    _, _, prices, kept = selector.offer(len(selector.sources))
    asked = question.params.get("budget")
    budgets = _budgets(question, prices, prices.least(kept))

    steps: list[BudgetStep] = []
    refusals: dict[float, Refusal] = {}
    with collected_notices() as notices:
        for done, budget in enumerate(budgets):
            progress(done, len(budgets) + 1)
            try:
                steps.append(_no_worse(_step(design, question.candidate(budget), budget), steps, selector))
            except Refusal as refusal:
                if budget == asked:
                    raise
                refusals[budget] = refusal
        if refusals and not steps:
            raise refusals[max(refusals)]
        if refusals:
            notify(phrases.BUDGETS_LEFT_OUT(budgets=list(refusals), cause=refusals[max(refusals)].message))
        _, with_everything = _scores(design, _buying_everything(question, problem))
    return BudgetAnswer(
        steps=steps,
        asked=asked,
        total_cost=prices.total,
        with_everything=with_everything,
        chance=1 / len(np.unique(problem.labels[_labelled(problem)])),
        notices=[
            *splits.notices,
            *{each.code: each for each in notices if each.code not in UNPROVEN}.values(),
        ],
    )


def _buying_everything(question: BudgetQuestion, problem: Problem) -> Candidate:
    """Through the selector all the same, so that gaps are filled just as they are at every step."""
    return replace(question, params={"keep": list(problem.feature_names)}).candidate(None)


def _budgets(question: BudgetQuestion, prices: Prices, least: float) -> list[float]:
    """Even steps in round figures, with both ends and the budget asked about."""
    most = prices.total if question.up_to is None else min(question.up_to, prices.total)
    whole = (np.concatenate([prices.own, prices.fees]) % 1 == 0).all()
    inner = np.linspace(least, most, question.steps)[1:-1]
    rounded = [float(round(each) if whole else f"{each:.3g}") for each in inner]
    ends = [float(f"{each:.14g}") for each in (min(least, most), most)]
    asked = question.params.get("budget")
    return sorted(
        {*ends, *(each for each in rounded if least < each < most), *([] if asked is None else [asked])}
    )


def _step(design: Design, candidate: Candidate, budget: float) -> BudgetStep:
    fitted, _ = fit_preparation(candidate, design.problem, _labelled(design.problem), design.plan.seed)
    selector = dict(fitted)["select"]
    features = dict.fromkeys(selector.sources[column] for column in selector.explain()[0].features)
    return BudgetStep(
        budget,
        list(features),
        selector.cost_,
        selector.objective_,
        selector.proven_,
        *_scores(design, candidate),
    )


def _no_worse(step: BudgetStep, earlier: list[BudgetStep], selector: BudgetSelector) -> BudgetStep:
    """More money cannot lower the optimum, so a solver that fell short yields to the last purchase."""
    if not earlier or step.proven or (selector.objective == "compactness" and selector.floor is None):
        return step  # The default floor of compactness rises with the budget.
    last, sign = earlier[-1], -1 if selector.objective == "compactness" else 1
    if sign * step.criterion >= sign * last.criterion:
        return step
    return replace(step, features=last.features, cost=last.cost, criterion=last.criterion)


def _scores(design: Design, candidate: Candidate) -> tuple[Score, Score]:
    by_fold = cross_validate(design, candidate).fold_scores(design, "accuracy", "balanced_accuracy")
    plain, balanced = (with_interval(design, MEASURES[key], scores) for key, scores in by_fold.items())
    return plain, balanced


def _labelled(problem: Problem) -> Ints:
    return np.flatnonzero(problem.labels != UNLABELLED)
