from algorithms.evaluation.plan import Candidate
from algorithms.messages import Refusal
from algorithms.uploaded.description import Description
from app.experiments import service as experiments
from app.experiments.models import Experiment
from app.jobs.assignment import Assignment
from app.store.connection import store
from app.uploads import phrases, results
from app.uploads.models import Upload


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
        raise Refusal(phrases.EXPERIMENT_GONE())
    return upload.experiment
