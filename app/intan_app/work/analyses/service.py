from collections.abc import Mapping
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.results import snapshot
from intan.results.analyses import offered
from intan.results.context import Context
from intan_app.core.errors import NotFound
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job
from intan_app.team.accounts.models import User
from intan_app.work.analyses.models import Analysis, Part
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.experiments.snapshots import snapshot_of

MOST_LISTED = 20


def context_of(db: Session, experiment: Experiment, dataset_id: int | None = None) -> Context:
    """The experiment with its analyses, and in view that table or else its first."""
    shown = snapshot_of(db, experiment)
    for stored, comparison in zip(experiment.comparisons, shown.comparisons, strict=True):
        comparison.load_analyses = partial(_asked_for, db, stored)
        comparison.load_last_params = partial(_last_params, db, stored)
    for comparison in shown.comparisons:
        if dataset_id in (None, comparison.dataset.id):
            return Context(shown, comparison)
    raise NotFound


def start(
    db: Session,
    context: Context,
    run_id: int | None,
    key: str,
    params: Mapping[str, Any],
    user_id: int | None,
) -> Analysis:
    kind = offered(context, context.run(run_id) if run_id else None, key)
    checked = kind.checked(context, params)
    run_ids = [run_id] if run_id else [run.id for run in context.finished]
    comparison = db.get_one(Run, run_ids[0]).comparison
    analysis = Analysis(comparison=comparison, run_id=run_id, kind=key, params=checked, run_ids=run_ids)
    db.add(analysis)
    for position in range(kind.parts(context, checked)):
        job = jobs.enqueue(db, PART, context.experiment.project_id, user_id)
        analysis.parts.append(Part(position=position, job=job))
    db.flush()
    return analysis


def shown(db: Session, analysis: Analysis) -> snapshot.Analysis:
    user_id = analysis.parts[0].job.user_id
    return snapshot.Analysis(
        id=analysis.id,
        kind=analysis.kind,
        params=analysis.params,
        run_id=analysis.run_id,
        run_ids=analysis.run_ids,
        status=analysis.status,
        error=analysis.error,
        share_done=sum(part.job.share_done for part in analysis.parts) / len(analysis.parts),
        author_name=db.get_one(User, user_id).name if user_id else None,
        created_at=analysis.created_at,
        load_results=lambda: [part.result for part in analysis.parts],
    )


def _asked_for(db: Session, comparison: Comparison, key: str, run_id: int | None) -> list[snapshot.Analysis]:
    same = select(Analysis).filter_by(comparison_id=comparison.id, kind=key, run_id=run_id)
    return [
        shown(db, each) for each in db.scalars(same.order_by(Analysis.id.desc()).limit(MOST_LISTED)).all()
    ]


def _last_params(db: Session, comparison: Comparison, key: str) -> Mapping[str, Any]:
    """Those last given for this table in any experiment, so that costs, say, are typed only once."""
    on_table = (
        select(Analysis.params).filter_by(kind=key).join(Analysis.comparison).join(Comparison.experiment)
    )
    kept = on_table.where(Comparison.dataset_id == comparison.dataset_id, Experiment.trashed_at.is_(None))
    return db.scalar(kept.order_by(Analysis.id.desc()).limit(1)) or {}


def cancel(db: Session, analysis: Analysis) -> None:
    jobs.cancel(db, [part.job for part in analysis.parts])


def _part_ended(db: Session, job: Job) -> None:
    if job.error:
        cancel(db, Part.of_job(db, job.id).analysis)


PART = jobs.JobKind("analysis.part", "intan_app.work.analyses.jobs:compute", ended=_part_ended)
