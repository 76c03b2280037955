import time

import pytest
from sqlalchemy import select, update

from intan import i18n
from intan.evaluation.plan import Plan
from intan_app.core.jobs.models import Job
from intan_app.team.accounts import service as accounts
from intan_app.team.projects import service as projects
from intan_app.team.projects.models import Membership, Project
from intan_app.team.projects.service import role_of
from intan_app.views.demo import service as demo
from intan_app.work.experiments.models import Experiment
from tests.support.services import eventually
from tests.support.site import Site, ok


@pytest.mark.parametrize("filled_first", [True, False])
def test_the_demo_goes_to_the_first_administrator_in_their_language(own_store, filled_first):
    with own_store.writing() as db:
        demo.create_on_start(db)
        project, job = db.scalar(select(Project)), db.scalar(select(Job))
        name, plan = "Which method tells three wines apart?", Plan("classification")
        experiment = Experiment(project=project, job=job, name=name, task=plan.task, plan=plan)

        def fill():
            db.add(experiment)
            demo.name_experiments(db, project)

        if filled_first:
            fill()
        reset = i18n.reader.set(i18n.language("ru"))
        admin = accounts.add_user(db, "first", is_admin=True)
        i18n.reader.reset(reset)
        if not filled_first:
            fill()

        assert (project.name, experiment.name) == ("Примеры", "Какой метод различает три вина?")
        assert role_of(db, admin, project.id) == "owner"
        db.rollback()  # The experiment has no table.


def test_every_user_gets_one_demo_of_their_own_once(own_store):
    def demos():
        return db.scalars(
            select(Membership.user_id).join(Project).where(Project.is_demo).order_by(Project.id)
        ).all()

    with own_store.writing() as db:
        before = accounts.add_user(db, "from before the upgrade")
        demo.create_on_start(db)
        later = accounts.add_user(db, "later")
        assert demos() == [before.id, later.id]
        assert len({job.project_id for job in db.scalars(select(Job))}) == 2

        db.execute(update(Job).values(status="done"))
        projects.remove(db, db.scalar(select(Project).where(Project.is_demo).order_by(Project.id)))
        demo.create_on_start(db)
        last = accounts.add_user(db, "last")

        assert demos() == [later.id, last.id]


@pytest.mark.slow
def test_a_colleagues_demo_is_finished_without_fitting_again(tmp_path):
    def finished(api):
        listed = ok(api.get("/experiments?sort=name"))["items"]
        return listed if listed and all(each["status"] == "done" for each in listed) else None

    def times(api):
        listed = eventually(lambda: time.sleep(1) or finished(api), seconds=800)
        return [
            [run["fit_seconds"] for run in ok(api.get(f"/experiments/{each['id']}"))["results"]]
            for each in listed
        ]

    with Site(tmp_path, demo=True) as site:
        first = times(site.serve().new_user(admin=True))

        assert times(site.new_user()) == first
