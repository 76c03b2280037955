from sqlalchemy.orm import Session

from intan.evaluation.plan import Candidate
from intan.messages import Refusal, phrase
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.experiments import external
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms.models import OwnAlgorithm

EXPERIMENT_GONE = phrase("results_experiment_gone", "The experiment has been deleted.")


def take_results(job: Assignment) -> None:
    """Only a file that fits becomes a candidate, so a slip leaves no failed run in the experiment."""
    with store().reading() as db:
        algorithm = OwnAlgorithm.of_job(db, job.job_id)
        experiment = _experiment_of(db, algorithm)
        description = external.checked(db, algorithm, experiment)
    with job.finishing() as db:
        algorithm = OwnAlgorithm.of_job(db, job.job_id)
        experiment = _experiment_of(db, algorithm)
        algorithm.description = description
        experiments.add_candidate(db, experiment, Candidate(algorithm.key), algorithm.author_id)


def _experiment_of(db: Session, algorithm: OwnAlgorithm) -> Experiment:
    experiment = db.get(Experiment, algorithm.experiment_id or 0)
    if experiment is None or experiment.trashed_at:
        raise Refusal(EXPERIMENT_GONE())
    return experiment
