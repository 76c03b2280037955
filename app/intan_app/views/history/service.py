"""What members add to an experiment: tags, stars, shared links, and tests against other experiments."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan_app.core.errors import Forbidden
from intan_app.core.jobs import service as jobs
from intan_app.core.store.base import added
from intan_app.team.accounts.models import User
from intan_app.team.accounts.service import Ending, hashed, new_token
from intan_app.team.projects.models import Membership
from intan_app.team.projects.service import project_ids, role_of
from intan_app.views.history import cards
from intan_app.views.history.models import Card, Contrast, Share, Star, Tag, folded
from intan_app.views.history.schemas import MOST_TAGS
from intan_app.work.experiments.models import Experiment, Run

CONTRAST = jobs.JobKind("history.contrast", "intan_app.views.history.jobs:contrast", quick=True)

TOO_MANY_TAGS = phrase("too_many_tags", "With those added meanwhile, the tags would be more than {limit}.")
SHARE_GONE = phrase("share_gone", "This link has been revoked, or its experiment has been deleted.")


def set_tags(
    db: Session, experiment: Experiment, names: Iterable[str], was: Iterable[str] | None = None
) -> None:
    """Given the tags that the sender saw, keep what colleagues have added or removed since."""
    wanted = {folded(name): name for name in names if name}
    present = db.scalars(select(Tag).filter_by(experiment_id=experiment.id)).all()
    if was is not None:
        seen = {folded(name): name for name in was}
        kept = {tag.key: tag.name for tag in present if tag.key in wanted or tag.key not in seen}
        wanted = kept | {key: name for key, name in wanted.items() if seen.get(key) != name}
    if len(wanted) > MOST_TAGS:
        raise Refusal(TOO_MANY_TAGS(limit=MOST_TAGS), "tags")
    for tag in present:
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
    return added(db, made), f"/shared/{token}"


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


def drop_shares(db: Session, user: User, ending: Ending) -> None:
    shares = delete(Share).filter_by(author_id=user.id)
    if ending == "role":
        editable = project_ids(user).where(Membership.role != "viewer")
        db.execute(shares.where(Share.experiment.has(Experiment.project_id.not_in(editable))))
    elif ending != "administration":
        db.execute(shares)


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
    """Write any card that is missing, or of an earlier layout."""
    current = exists().where(Card.experiment_id == Experiment.id, Card.layout == cards.LAYOUT)
    missing = select(Experiment.id).where(~current)
    for id in db.scalars(missing).all():
        if experiment := db.get(Experiment, id):
            jobs.lock_project(db, experiment.project_id)
            db.refresh(experiment)
            cards.write(db, experiment)
        db.commit()
