from intan.plain import plain
from intan.tasks.classification.cost_files import read_costs
from intan_app.core.blobs import cache
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.work.costs.service import CostList


def read(job: Assignment) -> None:
    with store().reading() as db:
        cost_list = CostList.of_job(db, job.job_id)
        source = cache.path(db, cost_list.source)
    costs = read_costs(source, cost_list.name, settings().limits)
    with job.finishing() as db:
        CostList.of_job(db, job.job_id).costs = plain(costs)
