"""A further user's demo takes its results from an earlier one, instead of computing them again."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.evaluation.sweeps import canonical
from intan_app.team.projects.models import Project
from intan_app.work.datasets.service import table_hash
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment


def reuse_runs(db: Session, experiment: Experiment) -> None:
    """Only the demo's own runs, on the same cells and plan, by the same revision of the method."""
    [comparison] = experiment.comparisons
    earlier = select(Experiment).join(Project).where(Project.is_demo, Experiment.author_id.is_(None))
    for other in db.scalars(earlier.where(Experiment.status == "done").order_by(Experiment.id.desc())).all():
        [source] = other.comparisons
        if other.plan != experiment.plan or table_hash(source.dataset) != table_hash(comparison.dataset):
            continue
        comparison.splits_id, comparison.notices = source.splits_id, source.notices
        done = {
            canonical(run.candidate): run for run in source.runs if run.provenance and not run.job.user_id
        }
        for run in comparison.runs:
            given = done.get(canonical(run.candidate))
            if given and (given.provenance or {}).get("revision") == run.candidate.entry.revision:
                run.take_outcome(given)
        experiments.advance(db, experiment, None)
        return
