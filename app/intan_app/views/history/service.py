"""What members add to an experiment: tags, stars, shared links, and tests against other experiments."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan_app.core.errors import Forbidden
from intan_app.core.jobs import service as jobs
from intan_app.team.accounts.models import User
from intan_app.team.accounts.tokens import hashed, new_token
from intan_app.team.projects.service import role_of
from intan_app.views.history import cards
from intan_app.views.history.models import Card, Contrast, Share, Star, Tag
from intan_app.work.experiments.models import Experiment, Run

CONTRAST = jobs.JobKind("history.contrast", "intan_app.views.history.jobs:contrast", quick=True)

SHARE_GONE = phrase("share_gone", "This link has been revoked, or its experiment has been deleted.")


def set_tags(db: Session, experiment: Experiment, names: Iterable[str]) -> None:
    wanted = {cards.folded(name): name for name in names if name}
    for tag in db.scalars(select(Tag).filter_by(experiment_id=experiment.id)).all():
        if tag.key not in wanted:
            db.delete(tag)
    for key, name in wanted.items():
        db.merge(Tag(experiment_id=experiment.id, key=key, name=name))


def set_star(db: Session, experiment: Experiment, user: User, *, starred: bool) -> None:
    jobs.lock_project(db, experiment.project_id)
    db.execute(delete(Star).filter_by(user_id=user.id, experiment_id=experiment.id))
    if starred:
        db.add(Star(user_id=user.id, experiment_id=experiment.id))


def share(db: Session, experiment: Experiment, author: User) -> tuple[Share, str]:
    token = new_token()
    made = Share(experiment=experiment, author=author, token_hash=hashed(token))
    db.add(made)
    db.flush()
    return made, f"/shared/{token}"


def shared_experiment(db: Session, token: str) -> Experiment:
    """A link works only while its maker may see the experiment, so it is no way back in for them."""
    found = db.scalar(select(Share).filter_by(token_hash=hashed(token)))
    if (
        not found
        or found.trashed_at
        or found.author.disabled
        or not role_of(db, found.author, found.project_id)
    ):
        raise Forbidden(SHARE_GONE())
    return found.experiment


def contrast_of(db: Session, runs: Sequence[Run]) -> Contrast | None:
    ids = sorted(run.id for run in runs)
    made = db.scalars(select(Contrast).filter_by(first_run_id=ids[0]).order_by(Contrast.id.desc()))
    return next((contrast for contrast in made.all() if contrast.run_ids == ids), None)


def start_contrast(db: Session, runs: Sequence[Run], project_id: int, user: User) -> Contrast:
    contrast = contrast_of(db, runs)
    if contrast is None or contrast.status in ("failed", "cancelled"):
        ids = sorted(run.id for run in runs)
        contrast = Contrast(
            first_run_id=ids[0], run_ids=ids, job=jobs.enqueue(db, CONTRAST, project_id, user.id)
        )
        db.add(contrast)
    return contrast


def tidy(db: Session) -> None:
    """Write any missing card. A migration that changes what cards hold need only delete them."""
    missing = select(Experiment.id).where(~exists().where(Card.experiment_id == Experiment.id))
    for id in db.scalars(missing).all():
        if experiment := db.get(Experiment, id):
            jobs.lock_project(db, experiment.project_id)
            db.refresh(experiment)
            cards.write(db, experiment)
        db.commit()
