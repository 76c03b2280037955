from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from intan import i18n
from intan.messages import ENGLISH, N_
from intan_app.core.jobs import service as jobs
from intan_app.core.settings import settings
from intan_app.team.accounts.models import User
from intan_app.team.projects.models import Membership, Project
from intan_app.work.experiments.models import Experiment

FILL = jobs.JobKind("demo.fill", "intan_app.views.demo.jobs:fill")
NAME = N_("Demo")


def create_on_first_start(db: Session) -> None:
    if not settings().demo or db.scalar(select(Project.id).where(Project.is_demo).limit(1)):
        return
    demo = Project(name=NAME, is_demo=True)
    db.add(demo)
    db.flush()
    jobs.enqueue(db, FILL, demo.id, user_id=None)
    if admin := db.scalar(select(User).where(User.is_admin).order_by(User.id).limit(1)):
        hand_over(db, admin)


def hand_over(db: Session, user: User) -> None:
    """A demo that has no owner goes to this user, if an administrator, named in their language."""
    if not user.is_admin:
        return
    unowned = select(Project).where(Project.is_demo, ~exists().where(Membership.project_id == Project.id))
    for demo in db.scalars(unowned).all():
        jobs.lock_project(db, demo.id)
        db.add(Membership(user=user, project=demo, role="owner"))
        demo.name = i18n._(demo.name)
        name_experiments(db, demo)


def name_experiments(db: Session, demo: Project) -> None:
    """In the language of the demo's own name, since it may be filled before or after it is handed over."""
    languages = map(i18n.language, i18n.LANGUAGES)
    language = next((each for each in languages if each.translations.gettext(NAME) == demo.name), ENGLISH)
    for experiment in db.scalars(select(Experiment).filter_by(project_id=demo.id, author_id=None)).all():
        experiment.name = language.translations.gettext(experiment.name)
