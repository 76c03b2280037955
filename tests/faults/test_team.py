"""PostgreSQL, Redis and Celery workers, with everything going wrong that can."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from sqlalchemy import func, select, text

from intan_app.core.jobs import wakeup
from intan_app.core.jobs.models import Job
from tests.faults import listener
from tests.support import samples
from tests.support.services import Postgres, Redis, eventually
from tests.support.site import Site, ok

pytestmark = pytest.mark.slow

SWEEP = {"algorithm": "knn", "sweep": {"n_neighbors": list(range(1, 20))}}  # With the baseline, 20 runs.
COUNT_ENDINGS = """
CREATE TABLE endings (source text, id integer);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO endings VALUES (TG_TABLE_NAME, NEW.id); RETURN NEW; END';
CREATE TRIGGER result AFTER UPDATE OF summary, arrays_id ON runs FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER state AFTER UPDATE OF status ON jobs FOR EACH ROW
    WHEN (NEW.kind = 'experiment.run' AND NEW.status NOT IN ('queued', 'running')) EXECUTE FUNCTION note();
"""


@pytest.fixture
def team(tmp_path):
    postgres, broker = Postgres(), Redis()
    settings = {"database_url": postgres.new_database(), "broker_url": broker.url}
    try:
        with Site(tmp_path, lease_seconds=4, job_attempts=50, **settings) as site:
            site.postgres, site.broker = postgres, broker
            yield site.serve()
    finally:
        broker.stop()
        postgres.close()


def ask(site, query):
    with site.store.reading() as db:
        return db.scalar(query)


def running_on(site, worker, kind="experiment.run"):
    held = select(Job).filter_by(status="running", kind=kind)
    return ask(site, held.where(Job.worker.endswith(f":{worker.pid}")))


def signal_family(worker, number):
    parent = psutil.Process(worker.pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def frozen_in_a_run(site, worker):
    def catch():
        if running_on(site, worker):
            signal_family(worker, signal.SIGSTOP)
            if job := running_on(site, worker):
                return job
            signal_family(worker, signal.SIGCONT)
        return None

    job = eventually(catch, 300)
    try:
        yield job
    finally:
        signal_family(worker, signal.SIGCONT)


def scores(api, experiments):
    ended = [ok(api.get(f"/experiments/{each['id']}?wait=550")) for each in experiments]
    assert {each["status"] for each in ended} == {"done"}
    return [(run["status"], run["scores"]) for each in ended for run in each["results"]]


@pytest.mark.timeout(3000)
def test_two_hundred_runs_each_end_once_whatever_happens(team):
    workers, api = [team.add_worker(), team.add_worker()], team.new_user()
    table = api.upload(samples.patients())

    def start(seed):
        return api.compare(table, SWEEP, seed=seed, repeats=2, wait=0)

    def is_lost(job):
        """Not if its commit was already on the way."""
        same = select(Job).filter_by(id=job.id).where((Job.losses > job.losses) | (Job.status == "done"))
        return eventually(lambda: ask(team, same), 300).losses > job.losses

    def kill():
        with frozen_in_a_run(team, victim := workers.pop(0)) as job:
            signal_family(victim, signal.SIGKILL)
        workers.append(team.add_worker())
        if not is_lost(job):
            kill()

    def freeze():
        with frozen_in_a_run(team, workers[0]) as job:
            lost = is_lost(job)
        if not lost:
            freeze()

    def wipe_redis():
        team.broker.stop()
        team.broker.start()

    def restart_postgres():
        eventually(lambda: running_on(team, workers[0]), 300)
        team.postgres.stop()
        team.postgres.start()

    def double_messages():
        with wakeup.celery_app(team.broker.url) as celery:
            for _ in range(50):
                wakeup.broadcast(celery)

    undisturbed = scores(api, [start(seed) for seed in range(10)])
    with team.store.writing() as db:
        db.connection().exec_driver_sql(COUNT_ENDINGS)

    disturbed = []
    for seed, fault in enumerate([freeze, wipe_redis, restart_postgres, double_messages, kill] * 2):
        # One more experiment for each fault, and the runs of the last few still going.
        unfinished = select(func.count()).where(Job.status.in_(("queued", "running")))
        eventually(lambda query=unfinished: ask(team, query) < 10, 600)
        disturbed.append(start(seed))
        fault()

    assert len(undisturbed) == 200
    assert scores(api, disturbed) == undisturbed
    with team.store.reading() as db:
        endings = db.execute(
            text("SELECT source, count(*), count(DISTINCT id) FROM endings GROUP BY 1 ORDER BY 1")
        )
        assert endings.all() == [("jobs", 200, 200), ("runs", 200, 200)]
        assert db.scalar(select(func.sum(Job.losses)).filter_by(kind="experiment.run")) >= 4


def test_folds_spread_over_two_workers_outlive_one_and_a_killed_summary(team):
    first, api = team.add_worker(), team.new_user()
    table = api.upload(samples.patients())
    forest = {"algorithm": "random_forest", "params": {"n_estimators": 500}}
    alone = api.compare(table, forest, folds=5, repeats=2)
    second = team.add_worker()
    eventually(lambda: team.log.read_text().count("is ready") == 2, 300)

    shared = api.compare(table, forest, folds=5, repeats=2, wait=0)
    eventually(lambda: all(running_on(team, each, "experiment.folds") for each in (first, second)), 300)
    with team.store.reader.connect() as blocker:  # The summary cannot be stored until it has been killed.
        blocker.exec_driver_sql("BEGIN; LOCK comparisons IN SHARE MODE")
        signal_family(second, signal.SIGKILL)
        summary = eventually(lambda: running_on(team, first, "experiment.sum_up"), 300)
        blocked = text("SELECT count(*) FROM pg_locks WHERE NOT granted")
        eventually(lambda: ask(team, blocked))
        for fork_server in psutil.Process(first.pid).children():
            for child in fork_server.children():
                child.kill()
        blocker.exec_driver_sql("ROLLBACK")

    assert scores(api, [shared]) == scores(api, [alone])
    assert ask(team, select(Job.losses).filter_by(id=summary.id)) == 1


def test_a_stopped_worker_hands_its_job_back_and_the_experiment_says_why_it_waits(team):
    worker, api, admin = team.add_worker(), team.new_user(), team.new_user(admin=True)
    endless = {"algorithm": "random_forest", "params": {"n_estimators": 5000}}
    experiment = api.compare(api.upload(samples.patients()), endless, repeats=100, wait=0)
    eventually(
        lambda: ok(api.get(f"/experiments/{experiment['id']}"))["results"][0]["status"] == "running", 300
    )
    job = running_on(team, worker)

    def page():
        return api.get(f"{team.url}/experiments/{experiment['id']}").text

    assert (
        api.upload(samples.blobs())["status"] == "done"
    )  # The quick lane is open while the one slot is busy.
    assert "No worker is alive" not in page()
    assert [each["running"] for each in ok(admin.get("/status"))["workers"]] == [1]
    signal_family(worker, signal.SIGTERM)
    worker.wait(60)

    handed_back = ask(team, select(Job).filter_by(id=job.id))
    assert (handed_back.status, handed_back.losses) == ("queued", 0)
    assert "No worker is alive" in page()
    assert ok(api.get("/workers")) == {"any_alive": False}


def test_a_new_job_wakes_every_worker_even_after_redis_is_wiped(team):
    api, bells = team.new_user(), [team.folder / "first", team.folder / "second"]
    for bell in bells:
        command = [sys.executable, listener.__file__, team.broker.url, bell]
        team.processes.append(subprocess.Popen(command, env=team.env))

    def wake_both():
        for bell in bells:
            bell.unlink(missing_ok=True)
        ok(api.post(f"/projects/{api.project_id}/datasets", files={"file": ("a.csv", "a,b\n1,2\n")}))
        time.sleep(0.5)
        return all(bell.exists() for bell in bells)

    assert eventually(wake_both, 30)
    team.broker.stop()
    team.broker.start()
    assert eventually(wake_both, 30)


def test_readiness_follows_the_database(team):
    api = team.new_user()

    def statuses():
        return [api.get(team.url + path).status_code for path in ("/healthz", "/readyz", "/api/v1/me")]

    team.postgres.stop()
    away = statuses()
    team.postgres.start()

    assert (away, statuses()) == ([200, 503, 503], [200, 200, 200])


def test_five_hundred_queued_runs_delay_another_users_first_result_by_one(team):
    team.add_worker()
    ann, bob = team.new_user(), team.new_user()
    table = bob.upload(samples.patients())
    many = {"algorithm": "logistic", "sweep": {"C": {"low": 0.1, "high": 10, "steps": 49}}}
    hers = ann.upload(samples.patients())
    assert sum(len(ann.compare(hers, many, seed=seed, wait=0)["results"]) for seed in range(10)) == 500

    bob.compare(table, "knn")

    his = select(Job).filter_by(user_id=bob.user_id)
    ready = ask(team, his.filter_by(kind="experiment.split")).ended
    first = ask(team, his.filter_by(kind="experiment.run").order_by(Job.started)).started
    meanwhile = (Job.user_id == ann.user_id, ~Job.quick, Job.ended > ready, Job.started < first)
    assert ask(team, select(func.count()).where(*meanwhile)) <= 1
    assert ask(team, select(func.count()).where(Job.user_id == ann.user_id, Job.status == "queued")) > 100
