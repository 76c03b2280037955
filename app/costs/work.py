from algorithms.budget.answer import BudgetAnswer
from algorithms.budget.sweep import sweep
from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.plan import Candidate, Step
from app.analyses.kind import Material
from app.blobs import cache
from app.costs.models import CostList
from app.costs.reading import read_costs
from app.jobs.assignment import Assignment
from app.settings import settings
from app.store.base import plain
from app.store.connection import store


def read(job: Assignment) -> None:
    with store().reading() as db:
        cost_list = CostList.of_job(db, job.job_id)
        source = cache.path(db, cost_list.source)
    costs = read_costs(source, cost_list.name, settings().limits)
    with job.finishing() as db:
        CostList.of_job(db, job.job_id).costs = plain(costs)


def sweep_budgets(material: Material) -> BudgetAnswer:
    params = dict(material.params)
    algorithm, steps, up_to = (params.pop(name) for name in ("algorithm", "steps", "up_to"))
    design = Design.of(material.problem, material.plan, material.splits)
    return sweep(
        design, Candidate(algorithm, selector=Step("budget", params)), steps, up_to, material.progress
    )
