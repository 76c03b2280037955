import pytest
from sqlalchemy import select

from algorithms.evaluation.plan import Plan
from app import i18n
from app.accounts import service as accounts
from app.demo import service as demo
from app.experiments.models import Experiment
from app.jobs.models import Job
from app.projects.models import Project
from app.projects.service import role_of


@pytest.mark.parametrize("filled_first", [True, False])
def test_the_demo_goes_to_the_first_administrator_in_their_language(own_store, filled_first):
    with own_store.writing() as db:
        demo.create_on_first_start(db)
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
