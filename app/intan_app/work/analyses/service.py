from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job
from intan_app.core.validation import FIELD_UNKNOWN
from intan_app.work.analyses.kind import AnalysisKind, kinds
from intan_app.work.analyses.models import Analysis, Part
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Comparison, Experiment, Run

MOST_LISTED = 20

UNKNOWN_ANALYSIS = phrase("unknown_analysis", "There is no analysis {kind:q} for this. Choose {kinds:orq}.")
NO_ANALYSES = phrase("no_analyses", "There is nothing further to compute for this yet.")


def is_ready(context: Context, run: Run | None) -> bool:
    """A comparison is not while a method that was added to it is under way."""
    return run.status == "done" if run else bool(context.comparison.conclusion and context.finished)


def on_offer(context: Context, run: Run | None) -> dict[str, AnalysisKind]:
    ready = is_ready(context, run)
    return {key: kind for key, kind in kinds().items() if ready and kind.applies(context, run)}


def offered(context: Context, run: Run | None, key: str) -> AnalysisKind:
    offers = on_offer(context, run)
    if key not in offers:
        refusal = UNKNOWN_ANALYSIS(kind=key, kinds=list(offers)) if offers else NO_ANALYSES()
        raise Refusal(refusal, "kind")
    return offers[key]


def start(
    context: Context, run: Run | None, key: str, params: Mapping[str, Any], user_id: int | None
) -> Analysis:
    kind = offered(context, run, key)
    checked = _checked(kind, context, params)
    done = [run] if run else context.finished
    analysis = Analysis(
        comparison=context.comparison, run=run, kind=key, params=checked, run_ids=[each.id for each in done]
    )
    context.db.add(analysis)
    for position in range(kind.parts(context, checked)):
        job = jobs.enqueue(context.db, PART, context.experiment.project_id, user_id)
        analysis.parts.append(Part(position=position, job=job))
    context.db.flush()
    return analysis


def asked_for(
    context: Context, key: str, run: Run | None = None, most: int = MOST_LISTED
) -> Sequence[Analysis]:
    """Newest first."""
    same = select(Analysis).filter_by(comparison_id=context.comparison.id, kind=key, run_id=run and run.id)
    return context.db.scalars(same.order_by(Analysis.id.desc()).limit(most)).all()


def latest(context: Context, key: str, run: Run | None = None) -> Analysis | None:
    return next(iter(asked_for(context, key, run, most=1)), None)


def last_params(context: Context, key: str) -> Mapping[str, Any]:
    """Those last given for this table in any experiment, so that costs, say, are typed only once."""
    on_table = (
        select(Analysis.params).filter_by(kind=key).join(Analysis.comparison).join(Comparison.experiment)
    )
    kept = on_table.where(
        Comparison.dataset_id == context.comparison.dataset_id, Experiment.trashed_at.is_(None)
    )
    return context.db.scalar(kept.order_by(Analysis.id.desc()).limit(1)) or {}


def cancel(db: Session, analysis: Analysis) -> None:
    jobs.cancel(db, [part.job for part in analysis.parts])


def _checked(kind: AnalysisKind, context: Context, params: Mapping[str, Any]) -> dict[str, Any]:
    declared = {parameter.name: parameter for parameter in kind.parameters(context)}
    try:
        for name in params.keys() - declared.keys():
            raise Refusal(FIELD_UNKNOWN(field=name), name)
        return {name: each.checked(params.get(name, each.default)) for name, each in declared.items()}
    except Refusal as refusal:
        raise Refusal(refusal.message, f"params.{refusal.field}") from None


def _part_ended(db: Session, job: Job) -> None:
    if job.error:
        cancel(db, Part.of_job(db, job.id).analysis)


PART = jobs.JobKind("analysis.part", "intan_app.work.analyses.jobs:compute", ended=_part_ended)
