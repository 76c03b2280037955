from intan.evaluation.plan import Candidate, Step
from intan.methods.budget.answer import BudgetAnswer
from intan.plain import plain
from intan.tasks.classification.budgets import sweep
from intan.tasks.classification.cost_files import read_costs
from intan.tasks.classification.task import CLASSIFICATION
from intan_app.core.blobs import cache
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.work.analyses.kind import Material
from intan_app.work.costs.models import CostList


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
    resampling = CLASSIFICATION.resampling(material.data, material.plan, material.splits)
    return sweep(
        resampling, Candidate(algorithm, selector=Step("budget", params)), steps, up_to, material.progress
    )
