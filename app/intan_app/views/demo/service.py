"""Each user gets a demo project of their own, to try things in and to delete."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from intan import i18n
from intan.messages import ENGLISH, N_
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.core.store.base import added
from intan_app.team.accounts.models import User
from intan_app.team.projects.models import Membership, Project
from intan_app.work.experiments.models import Experiment

FILL = jobs.JobKind("demo.fill", "intan_app.views.demo.jobs:fill")
NAME = N_("Demo")


def create_on_start(db: Session) -> None:
    """The first is made before there is any user, so that it is ready when one comes."""
    if not settings().demo:
        return
    if not _has_demos(db):
        _create(db)
    for user in db.scalars(select(User).where(~User.had_demo, ~User.disabled).order_by(User.id)).all():
        hand_over(db, user)


def hand_over(db: Session, user: User) -> None:
    """Named in the user's language. Whether a server has demos at all is settled when it starts."""
    if settings().demo and _has_demos(db):
        demo = _unowned(db) or _create(db)
        db.add(Membership(user=user, project=demo, role="owner"))
        demo.name, user.had_demo = i18n._(demo.name), True
        name_experiments(db, demo)


def name_experiments(db: Session, demo: Project) -> None:
    """In the language of the demo's own name, since it may be filled before or after it is handed over."""
    languages = map(i18n.language, i18n.LANGUAGES)
    language = next((each for each in languages if each.translations.gettext(NAME) == demo.name), ENGLISH)
    for experiment in db.scalars(select(Experiment).filter_by(project_id=demo.id, author_id=None)).all():
        experiment.name = language.translations.gettext(experiment.name)


def _has_demos(db: Session) -> bool:
    return db.scalar(select(Project.id).where(Project.is_demo).limit(1)) is not None


def _create(db: Session) -> Project:
    demo = added(db, Project(name=NAME, is_demo=True))
    jobs.enqueue(db, FILL, demo.id, user_id=None)
    return demo


def _unowned(db: Session) -> Project | None:
    """One that has been deleted has no members either, but nor has it any job."""
    unowned = select(Project).where(
        Project.is_demo,
        ~exists().where(Membership.project_id == Project.id),
        exists().where(Job.project_id == Project.id, Job.kind == FILL.name),
    )
    if demo := db.scalar(unowned):
        jobs.lock_project(db, demo.id)
    return demo and db.scalar(unowned.where(Project.id == demo.id))  # Another may have had the lock first.
