from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.jobs import service as jobs
from app.projects import service as projects
from app.projects.models import Project
from app.settings import settings

FILL = jobs.JobKind("demo.fill", "app.demo.work:fill")


def create_on_first_start(db: Session) -> None:
    if not settings().demo or db.scalar(select(Project.id).where(Project.is_demo).limit(1)):
        return
    demo = Project(name="Demo", is_demo=True)
    db.add(demo)
    db.flush()
    jobs.enqueue(db, FILL, demo.id, user_id=None)
    if admin := db.scalar(select(User).where(User.is_admin).order_by(User.id).limit(1)):
        projects.adopt_demo(db, admin)
