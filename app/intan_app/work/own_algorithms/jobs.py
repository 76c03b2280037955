from intan.evaluation.plan import Candidate
from intan.messages import Refusal, phrase
from intan.own_algorithms.description import Description
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms import results
from intan_app.work.own_algorithms.models import Upload

EXPERIMENT_GONE = phrase("results_experiment_gone", "The experiment has been deleted.")


def take_results(job: Assignment) -> None:
    """Only a file that fits becomes a candidate, so a slip leaves no failed run in the experiment."""
    with store().reading() as db:
        upload = Upload.of_job(db, job.job_id)
        experiment = _experiment_of(upload)
        columns = results.read_columns(db, upload, experiment)
        for comparison in experiment.comparisons:
            try:
                results.answers_in(db, columns, comparison)
            except Refusal as refusal:
                raise experiments.about(comparison.dataset, refusal, len(experiment.comparisons)) from None
    with job.finishing() as db:
        upload = Upload.of_job(db, job.job_id)
        experiment = _experiment_of(upload)
        clustering = experiment.task == "clustering"
        upload.description = Description(
            **upload.identity, task="clustering" if clustering else "classification"
        )
        experiments.add_candidate(db, experiment, Candidate(upload.key), upload.author_id)


def _experiment_of(upload: Upload) -> Experiment:
    if upload.experiment is None or upload.experiment.trashed_at:
        raise Refusal(EXPERIMENT_GONE())
    return upload.experiment
