"""The site in this process, with a worker that moves only when a test turns it."""

import tempfile
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import select, update

from intan_app.core.jobs import presence, protocol
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.site import create_site
from intan_app.team.accounts import service as accounts
from intan_worker import child
from tests.support.site import ok


class Cranked(TestClient):
    def __init__(self, store, slots=2):
        self.store, self.slots = store, slots
        _, token = self.do(lambda db: accounts.issue_credential(db, accounts.add_user(db, "Ann"), "api"))
        super().__init__(
            create_site(), "http://localhost/api/v1", headers={"Authorization": f"Bearer {token}"}
        )
        self.project_id = ok(self.post("/projects", json={"name": "Tests"}))["id"]

    def do(self, step, *arguments, **options):
        with self.store.writing() as db:
            return step(db, *arguments, **options)

    def claim(self):
        self.do(presence.report, "cranked", self.slots)
        claims = (self.do(protocol.claim, "cranked", quick=quick) for quick in (True, False))
        return next(filter(None, claims), None)

    def perform(self, claim):
        with tempfile.TemporaryDirectory(dir=settings().folder("scratch")) as folder:
            if error := child._attempt(Assignment(claim, lambda done, total: None, Path(folder))):
                self.do(protocol.fail, claim, error)

    def turn(self, count=-1):
        """Do so many jobs, by default all, and give their kinds."""
        kinds = []
        while len(kinds) != count and (claim := self.claim()):
            self.perform(claim)
            kinds.append(claim.kind)
        return kinds

    def crash(self, claim):
        self.do(protocol.crashed, claim, protocol.CRASHED(status=-9))

    def lose(self, claim):
        self.do(lambda db: db.execute(update(Job).filter_by(id=claim.job_id).values(lease_ends=0)))
        self.do(protocol.sweep)

    def rows(self, model):
        return self.do(lambda db: db.scalars(select(model)).all())

    def upload(self, content):
        dataset = ok(self.post(f"/projects/{self.project_id}/datasets", files={"file": ("t.csv", content)}))
        self.turn()
        return dataset["id"]

    def start(self, dataset_ids, *candidates, **plan):
        """The path of a new experiment, none of whose jobs has begun."""
        described = [{"algorithm": each} if isinstance(each, str) else each for each in candidates]
        body = {"dataset_ids": dataset_ids, "task": "classification", "candidates": described}
        plan = {"folds": 4, "repeats": 1} | plan
        return f"/experiments/{ok(self.post('/experiments', json=body | plan))['id']}"

    def read(self, path):
        return ok(self.get(path))
