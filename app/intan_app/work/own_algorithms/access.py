"""Who may use an own algorithm, and the only way from a key such as "upload:7" to its description."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.catalogue.entry import Entry, Role
from intan.evaluation.plan import Candidate, Step
from intan.messages import Message, Refusal, phrase
from intan.own_algorithms.description import KEY_PREFIX, Description
from intan_app.core.errors import Conflict, Forbidden
from intan_app.core.jobs import presence
from intan_app.core.jobs.models import Worker
from intan_app.team.accounts.models import User
from intan_app.work.datasets.models import Dataset
from intan_app.work.own_algorithms.models import OwnAlgorithm

Part = TypeVar("Part", Candidate, Step)

NO_SANDBOX = phrase("upload_no_sandbox", "Uploaded code is off, because the worker has no sandbox. {cause}")
NOT_ALLOWED = phrase(
    "upload_not_allowed", "Only users whom an administrator has allowed may upload code or run uploaded code."
)
UNKNOWN = phrase("upload_unknown", "This project has no own algorithm {key:q}. It may have been deleted.")
NOT_CHECKED = phrase("upload_not_checked", "{method} cannot be used, because it has not passed its check.")
RESULTS_ELSEWHERE = phrase("results_elsewhere", "{method} was computed on other tables.")


def in_project(db: Session, project_id: int, id: int) -> OwnAlgorithm:
    algorithm = db.get(OwnAlgorithm, id)
    if algorithm is None or algorithm.project_id != project_id or algorithm.trashed_at:
        raise Refusal(UNKNOWN(key=f"{KEY_PREFIX}{id}"))
    return algorithm


def require_permission(db: Session, user_id: int | None) -> None:
    if user_id is None or not db.get_one(User, user_id).may_upload_code:
        raise Forbidden(NOT_ALLOWED())


def sandbox_fault(db: Session) -> Message | None:
    """Why no running worker has a sandbox. With no worker at all, jobs simply wait for one."""
    found = [each for each in db.scalars(select(Worker.sandbox).where(presence.is_alive())) if each]
    if not found or any(each.kind for each in found):
        return None
    return NO_SANDBOX(cause=found[0].fault)


def require_runnable(db: Session, user_id: int | None) -> None:
    if fault := sandbox_fault(db):
        raise Conflict(fault)
    require_permission(db, user_id)


def obstacle(db: Session, user_id: int) -> Message | None:
    """Why the user can neither upload nor run code, if so."""
    try:
        require_runnable(db, user_id)
    except Refusal as refusal:
        return refusal.message
    return None


def entries(db: Session, project_id: int, role: Role) -> list[Entry]:
    """Every version of the project's algorithms that can play the role, newest first."""
    return [each.entry for each in algorithms(db, project_id) if each.task == role]


def newest_keys(db: Session, project_id: int) -> list[str]:
    return list({each.name: each.key for each in reversed(algorithms(db, project_id))}.values())


def algorithms(db: Session, project_id: int) -> list[Description]:
    kept = select(OwnAlgorithm.description).filter_by(project_id=project_id, trashed_at=None)
    code = kept.where(OwnAlgorithm.kind != "results").order_by(OwnAlgorithm.id.desc())
    return list(filter(None, db.scalars(code)))


def described(
    db: Session, user_id: int | None, datasets: Sequence[Dataset], candidates: Sequence[Candidate]
) -> list[Candidate]:
    """The candidates with each own algorithm's stored description, in place of any that they came with."""

    def part(step: Part, field: str) -> Part:
        try:
            return _described(db, user_id, datasets, step)
        except Refusal as refusal:
            refusal.field = f"{field}.algorithm"
            raise

    found = []
    for position, given in enumerate(candidates):
        field = f"candidates.{position}"
        candidate = replace(
            part(given, field),
            imputer=given.imputer and part(given.imputer, f"{field}.imputer"),
            selector=given.selector and part(given.selector, f"{field}.selector"),
        )
        # Nothing was prepared here for external results, and no label may hide what they are.
        found.append(Candidate(given.algorithm, upload=candidate.upload) if candidate.external else candidate)
    return found


def _described(db: Session, user_id: int | None, datasets: Sequence[Dataset], step: Part) -> Part:
    if not step.algorithm.startswith(KEY_PREFIX):
        return replace(step, upload=None)
    if not re.fullmatch(r"[1-9][0-9]{0,8}", number := step.algorithm.removeprefix(KEY_PREFIX)):
        raise Refusal(UNKNOWN(key=step.algorithm[:100]))
    algorithm = in_project(db, datasets[0].project_id, int(number))
    if algorithm.description is None:
        raise Refusal(NOT_CHECKED(method=algorithm.title))
    if algorithm.kind != "results":
        require_runnable(db, user_id)
    elif algorithm.dataset_ids != [dataset.id for dataset in datasets]:
        raise Refusal(RESULTS_ELSEWHERE(method=algorithm.title))
    return replace(step, upload=algorithm.description)
