"""An analysis inside a tab: the offer to compute it, then its progress, then its result."""

from app.analyses import service
from app.analyses.kind import kinds
from app.analyses.models import Analysis
from app.experiments.context import Context
from app.experiments.models import Run
from app.i18n import _, say
from app.jobs.models import UNFINISHED
from app.methods.schemas import field_of
from app.web.panels import Note, Offer, Panel, Pending
from app.web.problems import API_PREFIX


def analysis_panels(context: Context, key: str, run: Run | None = None) -> list[Panel]:
    kind = service.on_offer(context, run).get(key)
    if kind is None:
        return []
    analysis = service.latest(context, key, run)
    if analysis and analysis.status in UNFINISHED:
        return outcome_panels(context, analysis)
    fields = [field_of(parameter) for parameter in kind.parameters(context)]
    for field in fields:
        field.default = (analysis.params if analysis else {}).get(field.name, field.default)
    offer = Offer(
        title=_(kind.title),
        caption=_(kind.description),
        button=_(kind.button),
        path=f"{API_PREFIX}/experiments/{context.experiment.id}/analyses",
        body={"kind": key, "dataset_id": context.comparison.dataset_id, "run_id": run and run.id},
        fields=fields,
        shown=kind.shown,
    )
    return [*(outcome_panels(context, analysis) if analysis else ()), offer]


def outcome_panels(context: Context, analysis: Analysis) -> list[Panel]:
    kind = kinds()[analysis.kind]
    if analysis.status in UNFINISHED:
        share = sum(part.job.share_done for part in analysis.parts) / len(analysis.parts)
        cancel_path = f"{API_PREFIX}/analyses/{analysis.id}/cancel"
        return [Pending(title=_(kind.title), share_done=share, cancel_path=cancel_path)]
    if analysis.error:
        return [Note(text=say(analysis.error), tone="error")]
    showable = analysis.status == "done" and service.is_ready(context, analysis.run)
    return list(kind.show(context, analysis)) if showable else []
