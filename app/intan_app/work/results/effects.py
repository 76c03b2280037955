"""A run's effects, computed when they are first asked for and then kept as an analysis."""

from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.evaluation.effects.found import Effect, Effects, Linear
from intan.i18n import MessageView, _
from intan.messages import phrase
from intan.plain import typed
from intan.results.exports import NOTHING_TO_EXPORT
from intan.results.papers import PaperFormat, write_grid
from intan.results.runs.effects import KIND, Part, coefficient_grid, importance_grid
from intan.results.snapshot import NothingToShow, Status
from intan.tables.options import DecimalMark
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.errors import Conflict
from intan_app.core.store.connection import store
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.downloads import sends
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.analyses import service
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments.api import ViewableRun
from intan_app.work.experiments.models import Run

router = APIRouter(tags=["Runs"])

USUAL_WAIT = 600

NOT_READY = phrase("effects_not_ready", "The effects have not been computed yet. Ask again later.")


class EffectsView(BaseModel):
    status: Status
    error: MessageView | None
    items: list[Effect] = []
    outputs: list[str] = []  # The classes whose probability `direction` and `dependence` follow.
    linear: Linear | None = None


def _latest(db: Session, run_id: int) -> Analysis | None:
    """A finished one, else the newest that was not cancelled."""
    asked = db.scalars(select(Analysis).filter_by(run_id=run_id, kind=KIND.key).order_by(Analysis.id.desc()))
    kept = [each for each in asked if each.status != "cancelled"]
    return min(kept, key=lambda each: each.status != "done", default=None)


@router.get("/runs/{id}/effects", response_model=EffectsView, **sends("json", "xlsx", "csv", "tex"))
def get_effects(
    run: ViewableRun,
    user: CurrentUser,
    db: Db,
    wait: Wait = USUAL_WAIT,
    format: PaperFormat | Literal["json"] = "json",
    part: Part = "importance",
    decimal: DecimalMark = ".",
) -> EffectsView | Response:
    """Each column's importance, direction and partial dependence; as a file, one `part` of them."""
    if (analysis := _latest(db, run.id)) is None:
        with store().writing() as writer:
            own = writer.get_one(Run, run.id)
            context = service.context_of(writer, own.experiment, own.comparison.dataset_id)
            id = (_latest(writer, run.id) or service.start(writer, context, run.id, KIND.key, {}, user.id)).id
        db.commit()  # Or this reader would not see the new row.
        analysis = db.get_one(Analysis, id)
    wait_until_ended(db, analysis, wait)
    view = EffectsView(status=analysis.status, error=MessageView.maybe(analysis.error))
    if analysis.status == "done":
        found = typed(Effects, analysis.parts[0].result)
        view.items, view.outputs, view.linear = found.items, found.outputs, found.linear
    if format == "json":
        return view
    if analysis.status != "done":
        raise Conflict(analysis.error or NOT_READY())
    name = f"{run.experiment.name} {_('Effects')}"
    return BuiltFile(run.experiment, name, f".{format}", write_effects, analysis.id, part, format, decimal)


def write_effects(db: Session, path: Path, id: int, part: Part, *form: Any) -> None:
    analysis = db.get_one(Analysis, id)
    context = service.context_of(db, analysis.comparison.experiment, analysis.comparison.dataset_id)
    found = typed(Effects, analysis.parts[0].result)
    if part == "importance":
        write_grid(path, importance_grid(context, found), *form)
    elif found.linear:
        write_grid(path, coefficient_grid(context, found, found.linear), *form)
    else:
        raise NothingToShow(NOTHING_TO_EXPORT())
