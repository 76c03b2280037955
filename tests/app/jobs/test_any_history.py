"""Whatever people and machines do, in any order, no finished run is lost and a true verdict is in reach."""

import random

import pytest
from sqlalchemy import select

from intan_app.work.experiments.models import Run, RunPart
from tests.support import samples
from tests.support.site import ok

METHODS = ("nearest_centroid", "knn", "logistic")
UNFINISHED = ("queued", "running")


class History:
    def __init__(self, site, seed):
        self.site, self.chance = site, random.Random(seed)
        self.tables = [site.upload(samples.patients(24, seed)) for seed in (1, 2)]
        self.experiments, self.deleted, self.claims, self.finished = [], [], [], {}
        self.start()

    def post(self, path, *allowed, **options):
        reply = self.site.post(f"{path}?wait=0", **options)
        assert reply.is_success or reply.json()["code"] in ("not_found", *allowed), reply.text
        return reply.json() if reply.is_success and reply.content else None

    def start(self):
        tables = self.chance.sample(self.tables, self.chance.choice([1, 1, 2]))
        if all(self.site.get(f"/datasets/{id}").json()["status"] == "done" for id in tables):
            self.experiments.append(self.site.start(tables, *self.chance.sample(METHODS, 2), folds=2))

    def add(self):
        method = {"algorithm": self.chance.choice(METHODS)}
        self.post(f"{self.chance.choice(self.experiments)}/candidates", "already_compared", json=method)

    def cancel(self):
        self.post(f"{self.chance.choice(self.experiments)}/cancel")

    def retry(self):
        self.post(f"{self.chance.choice(self.experiments)}/retry")

    def delete(self):
        path = self.chance.choice([*self.experiments, f"/datasets/{self.chance.choice(self.tables)}"])
        if self.site.delete(path).is_success:
            self.deleted.append(path)

    def restore(self):
        if self.deleted:
            self.post(f"{self.deleted.pop(self.chance.randrange(len(self.deleted)))}/restore")

    def reversion(self):
        change = {"columns": [{"names": ["weight"], "role": self.chance.choice(["ignored", "feature"])}]}
        path = f"/datasets/{self.chance.choice(self.tables)}"
        if self.site.get(path).json()["status"] == "done" and (
            made := self.post(f"{path}/versions", json=change)
        ):
            self.tables = list(dict.fromkeys([*self.tables, made["id"]]))

    def work(self):
        """Jobs end in any order, and some long after they were cancelled or given to another worker."""
        for _ in range(3):
            self.claims += filter(None, [self.site.claim()])
            if self.claims and self.chance.random() < 0.85:
                self.site.perform(self.claims.pop(self.chance.randrange(len(self.claims))))

    def kill(self):
        if claim := self.site.claim():
            self.site.crash(claim)

    def freeze(self):
        if claim := self.site.claim():
            self.site.lose(claim)
            self.claims.append(claim)

    def check(self):
        with self.site.store.reading() as db:
            now = {
                run.id: (run.summary, run.arrays_id)
                for run in db.scalars(select(Run))
                if run.status == "done"
            }
        assert {id: now.get(id) for id in self.finished} == self.finished
        self.finished = now
        for reply in map(self.site.get, self.experiments):
            if reply.status_code != 404:
                check_verdict(ok(reply))

    def settle(self):
        while self.claims:
            self.site.perform(self.claims.pop())
        self.site.turn()
        self.check()
        seen = [reply.json() for reply in map(self.site.get, self.experiments) if reply.is_success]
        assert not [each for each in seen if each["status"] in UNFINISHED]
        assert self.site.rows(RunPart) == []


def check_verdict(experiment):
    runs = experiment["results"]
    assert (experiment["status"] == "done") == (experiment["verdict"] is not None)
    if experiment["status"] not in UNFINISHED:
        assert not [run for run in runs if run["status"] in UNFINISHED]
    if experiment["status"] == "cancelled":
        assert {run["algorithm"] for run in runs if run["status"] == "done"} <= {"majority"}
    for table in experiment["tables"] if experiment["verdict"] else ():
        missing = [
            run for run in runs if run["dataset_id"] == table["dataset_id"] and run["status"] != "done"
        ]
        assert ("did not finish" in table["verdict"]["text"]) == bool(missing)
        assert all(run["label"] in table["verdict"]["text"] for run in missing)


def results(experiment):
    return {(run["dataset_id"], run["algorithm"]): run["scores"] for run in experiment["results"]}


@pytest.mark.slow
@pytest.mark.usefixtures("every_fold_is_slow")
@pytest.mark.parametrize("seed", range(4))
def test_no_history_loses_a_run_or_strands_an_experiment(cranked, seed):
    cranked.slots, history = 8, History(cranked, seed)
    often = [history.work] * 10 + [
        history.add,
        history.cancel,
        history.retry,
        history.kill,
        history.restore,
    ] * 2
    steps = [*often, history.start, history.freeze, history.delete, history.reversion, history.settle] * 2
    history.chance.shuffle(steps)

    for step in steps:
        step()
        history.check()
    history.settle()

    for path in history.experiments:
        history.post(f"{path}/restore")
        ok(cranked.post(f"{path}/retry"))
    history.settle()
    cranked.slots = 1
    for path in history.experiments:
        found = cranked.read(path)
        methods = dict.fromkeys(
            run["algorithm"] for run in found["results"] if run["algorithm"] != "majority"
        )
        fresh = cranked.start([table["dataset_id"] for table in found["tables"]], *methods, folds=2)
        cranked.turn()
        assert results(found) == results(cranked.read(fresh))
        assert found["verdict"]["text"] == cranked.read(fresh)["verdict"]["text"]
