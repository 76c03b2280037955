from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import select, update

from intan_app.core.feature import installed
from intan_app.core.jobs import presence, protocol
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.assignment import Assignment, Superseded
from intan_app.core.jobs.models import Job, Worker
from intan_app.core.jobs.protocol import LOST
from intan_app.team.accounts import service as accounts
from intan_app.team.projects.models import Project

SLOW = jobs.JobKind("test.slow", "")
QUICK = jobs.JobKind("test.quick", "", quick=True)
FAULTY = jobs.JobKind("test.faulty", "", ended=lambda db, job: 1 / 0)
ANN, BOB, PROJECT = 1, 2, 1


@pytest.fixture(autouse=True)
def faulty_kind(monkeypatch):
    monkeypatch.setitem(installed.job_kinds, FAULTY.name, FAULTY)


class Queue:
    def __init__(self, store):
        self.store = store
        for name in ("Ann", "Bob"):
            self.do(accounts.add_user, name)

    def do(self, step, *arguments, **options):
        with self.store.writing() as db:
            return step(db, *arguments, **options)

    def add(self, count=1, user=ANN, kind=SLOW, **options):
        with self.store.writing() as db:
            added = [jobs.enqueue(db, kind, PROJECT, user, **options) for _ in range(count)]
        return [job.id for job in added]

    def claim(self, quick=False):
        return self.do(protocol.claim, "worker", quick=quick)

    def job(self, id):
        return self.do(lambda db: db.get_one(Job, id))

    def lapse(self):
        self.do(lambda db: db.execute(update(Job).values(lease_ends=0)))

    def finish(self, claim, result="result"):
        with Assignment(claim, print, Path()).finishing() as db:
            db.get_one(Project, PROJECT).name = result

    @property
    def result(self):
        return self.do(lambda db: db.get_one(Project, PROJECT).name)


@pytest.fixture
def queue(own_store):
    return Queue(own_store)


def test_workers_that_race_take_each_job_once(queue):
    added = queue.add(30) + queue.add(30, BOB)

    with ThreadPoolExecutor(6) as pool:
        shares = list(pool.map(lambda _: list(iter(queue.claim, None)), range(6)))

    assert sorted(claim.job_id for share in shares for claim in share) == added


def test_five_hundred_queued_runs_delay_another_user_by_one_run(queue):
    anns = queue.add(500)
    running = queue.claim()
    bobs = queue.add(2, BOB)

    order = [running.job_id, *(queue.claim().job_id for _ in range(5))]

    assert order[:2] == [anns[0], bobs[0]]
    assert set(order) == {*anns[:4], *bobs}


def test_the_lanes_are_apart_and_held_jobs_wait(queue):
    [held], [slow], [quick] = queue.add(held=True), queue.add(), queue.add(kind=QUICK)

    assert (queue.claim(quick=True).job_id, queue.claim(quick=True)) == (quick, None)
    assert (queue.claim().job_id, queue.claim()) == (slow, None)
    queue.do(lambda db: jobs.release(db, [db.get_one(Job, held)]))
    assert queue.claim().job_id == held


def test_a_renewed_lease_survives_the_sweeper(queue):
    queue.add()
    claim = queue.claim()
    queue.lapse()

    assert queue.do(protocol.renew, claim, 2, 5)
    queue.do(protocol.sweep)

    assert (queue.job(claim.job_id).status, queue.job(claim.job_id).share_done) == ("running", 0.4)


def test_a_worker_that_lost_its_lease_can_write_nothing(queue):
    queue.add()
    stale = queue.claim()
    queue.lapse()
    queue.do(protocol.sweep)
    fresh = queue.claim()

    assert not queue.do(protocol.renew, stale)
    queue.do(protocol.fail, stale, LOST())
    queue.do(protocol.hand_back, stale)
    with pytest.raises(Superseded):
        queue.finish(stale, "stale")
    assert queue.result == "Ann"
    queue.finish(fresh, "fresh")
    with pytest.raises(Superseded):
        queue.finish(fresh, "again")
    assert (queue.result, queue.job(fresh.job_id).status) == ("fresh", "done")


def test_a_result_and_its_final_state_commit_together(queue):
    [id] = queue.add(kind=FAULTY)

    with pytest.raises(ZeroDivisionError):
        queue.finish(queue.claim())

    assert (queue.result, queue.job(id).status) == ("Ann", "running")


@pytest.mark.parametrize("kind", [SLOW, FAULTY], ids=["sound", "faulty sequel"])
def test_a_job_that_loses_three_workers_fails_but_handing_back_is_free(queue, kind):
    [id] = queue.add(kind=kind)
    for _ in range(5):
        queue.do(protocol.hand_back, queue.claim())

    statuses = []
    while queue.claim():
        queue.lapse()
        queue.do(protocol.sweep)
        statuses.append(queue.job(id).status)

    assert statuses == ["queued", "queued", "failed"]
    assert queue.job(id).error == LOST()


def test_cancelling_beats_retrying_but_not_a_finished_job(queue):
    queue.add(3)
    done, running = queue.claim(), queue.claim()
    queue.finish(done)
    queue.lapse()

    queue.do(lambda db: jobs.cancel(db, db.scalars(select(Job))))
    queue.do(protocol.sweep)
    queue.do(protocol.hand_back, running)

    assert not queue.do(protocol.renew, running)
    assert [queue.job(id).status for id in (1, 2, 3)] == ["done", "cancelled", "cancelled"]


def test_a_silent_worker_counts_as_gone(queue):
    queue.do(presence.report, "one", 2)
    assert queue.do(presence.anyone_alive)

    queue.do(lambda db: db.execute(update(Worker).values(seen=Worker.seen - 31)))
    assert not queue.do(presence.anyone_alive)

    queue.do(presence.report, "one", 2)
    assert queue.do(presence.anyone_alive)
