import pytest
from sqlalchemy import select

from intan import i18n
from intan.evaluation.plan import Plan
from intan_app.core.jobs.models import Job
from intan_app.team.accounts import service as accounts
from intan_app.team.projects.models import Project
from intan_app.team.projects.service import role_of
from intan_app.views.demo import service as demo
from intan_app.work.experiments.models import Experiment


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
