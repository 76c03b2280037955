"""The budget analysis: what each of a range of budgets buys, and how well that classifies."""

from dataclasses import replace

import numpy as np

from intan.evaluation.pipeline import build_pipeline, fit_preparation
from intan.evaluation.plan import OF_SELECTOR, Candidate, Step
from intan.evaluation.resampling import Resampling
from intan.messages import Refusal, phrase
from intan.methods.budget.selector import NOT_PROVEN, NOT_PROVEN_UNBOUNDED, BudgetSelector
from intan.methods.budget.solvers import Prices
from intan.notices import Progress, collected_notices, notify, unwatched
from intan.results.views import AnalysisInput
from intan.tasks.classification.comparison import cross_validated
from intan.tasks.classification.findings import BudgetAnswer, BudgetStep

BUDGETS_LEFT_OUT = phrase("budget_left_out", "Some budgets were left out: {budgets}. {cause}")


UNPROVEN = {NOT_PROVEN.code, NOT_PROVEN_UNBOUNDED.code}  # Each step says this for itself.


def sweep_budgets(given: AnalysisInput) -> BudgetAnswer:
    params = dict(given.params)
    algorithm, steps, up_to = (params.pop(name) for name in ("algorithm", "steps", "up_to"))
    candidate = Candidate(algorithm, selector=Step("budget", params))
    return sweep(given.resampling, candidate, steps, up_to, given.progress)


def sweep(
    resampling: Resampling,
    candidate: Candidate,
    count: int = 20,
    up_to: float | None = None,
    progress: Progress = unwatched,
) -> BudgetAnswer:
    """Try ``count`` even budgets on a candidate that has the budget selector, and its own budget too.

    One that cannot meet a floor or a ceiling is left out with a notice, unless it is the candidate's own.
    """
    selector = build_pipeline(candidate, resampling.data, resampling.plan.seed)["select"]
    _, _, prices, kept = selector.offer(len(selector.sources))
    budgets = sorted({*_even_budgets(prices, prices.least(kept), up_to, count), selector.budget} - {None})
    steps: list[BudgetStep] = []
    refusals: dict[float, Refusal] = {}
    with collected_notices() as notices:
        for done, budget in enumerate(budgets):
            progress(done, len(budgets) + 1)
            try:
                steps.append(_no_worse(_step(resampling, candidate, budget), steps, selector))
            except Refusal as refusal:
                if budget == selector.budget:
                    raise
                refusals[budget] = refusal
        if refusals and not steps:
            raise refusals[max(refusals)]
        if refusals:
            notify(BUDGETS_LEFT_OUT(budgets=list(refusals), cause=refusals[max(refusals)].message))
        # Through the selector all the same, so that gaps are filled just as they are at every step.
        everything = Step("budget", {"keep": list(resampling.data.feature_names)})
        scores = cross_validated(resampling, replace(candidate, selector=everything), "balanced_accuracy")
    distinct = {notice.code: notice for notice in notices if notice.code not in UNPROVEN}
    chance = 1 / len(np.unique(resampling.data.labels[resampling.tested]))
    return BudgetAnswer(steps, prices.total, scores["balanced_accuracy"], chance, list(distinct.values()))


def _even_budgets(prices: Prices, least: float, up_to: float | None, count: int) -> list[float]:
    """Both ends exactly, and round figures between them."""
    most = prices.total if up_to is None else min(up_to, prices.total)
    whole = (np.concatenate([prices.own, prices.fees]) % 1 == 0).all()
    rounded = (
        float(round(each) if whole else f"{each:.3g}") for each in np.linspace(least, most, count)[1:-1]
    )
    ends = (float(f"{each:.14g}") for each in (min(least, most), most))
    return [*ends, *(each for each in rounded if least < each < most)]


def _step(resampling: Resampling, candidate: Candidate, budget: float) -> BudgetStep:
    candidate = candidate.with_values({f"{OF_SELECTOR}budget": budget})
    fitted, _ = fit_preparation(candidate, resampling.data, resampling.final_rows, resampling.plan.seed)
    selector = dict(fitted)["select"]
    features = dict.fromkeys(selector.sources[column] for column in selector.explain()[0].features)
    return BudgetStep(
        budget,
        list(features),
        selector.cost_,
        selector.objective_,
        selector.proven_,
        **cross_validated(resampling, candidate, "accuracy", "balanced_accuracy"),
    )


def _no_worse(step: BudgetStep, earlier: list[BudgetStep], selector: BudgetSelector) -> BudgetStep:
    """More money cannot lower the optimum, so a solver that fell short yields to the last purchase."""
    if not earlier or step.proven or (selector.objective == "compactness" and selector.floor is None):
        return step  # The default floor of compactness rises with the budget.
    last, sign = earlier[-1], -1 if selector.objective == "compactness" else 1
    if sign * step.criterion >= sign * last.criterion:
        return step
    return replace(step, features=last.features, cost=last.cost, criterion=last.criterion)
