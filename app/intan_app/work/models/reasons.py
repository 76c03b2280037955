"""What pushed one row of a prediction up and down, as jobs write it."""

from pathlib import Path

from pydantic_core import to_json
from sqlalchemy.orm import Session

from intan.evaluation.effects.found import Reasons
from intan.messages import Message
from intan.results.reasons import reasons_chart
from intan.tasks import TASKS
from intan_app.core.web.templating import environment
from intan_app.work.experiments.models import Run


def objection(run: Run) -> Message | None:
    return TASKS[run.experiment.task].no_reasons(run.candidate)


def _found(db: Session, id: int, row: int) -> Reasons:
    from intan_app.work.models.jobs import reasons_for  # It loads scikit-learn, which only a job may.

    return reasons_for(db, id, row)


def write_json(db: Session, path: Path, id: int, row: int) -> None:
    path.write_bytes(to_json(_found(db, id, row)))


def write_html(db: Session, path: Path, id: int, row: int) -> None:
    template = environment().from_string('{% from "macros/panels.html" import chart %}{{ chart(panel) }}')
    path.write_text(template.render(panel=reasons_chart(_found(db, id, row))), "utf-8")
