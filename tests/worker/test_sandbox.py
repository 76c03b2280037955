"""Both sandboxes, against files and a loopback listener that these tests set up themselves."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from sklearn.model_selection import StratifiedKFold

from intan.messages import Refusal
from intan.own_algorithms.description import Description
from intan.own_algorithms.exchange import RUNNER
from intan_app.core.settings import settings
from intan_worker.sandbox.code import Code
from intan_worker.sandbox.self_test import find_sandbox
from intan_worker.sandbox.watch import Limits
from tests.support import needs
from tests.support.own_algorithms import EXAMPLES, zipped
from tests.support.services import eventually

HERE, MB = Path(__file__).parent, 2**20
LIMITS = Limits(seconds=120, memory_bytes=300 * MB, processes=8, disk_bytes=2 * MB, output_bytes=64 * 1024)
IDENTITY = {"id": 1, "name": "mine", "version": 1, "sha256": "0" * 64, "kind": "python"}
DESCRIBED = Description(**IDENTITY, task="classification")
X, Y = np.array([[-2.0], [-1.0], [1.0], [2.0]]), np.array([0, 0, 1, 1])


@pytest.fixture(scope="module", params=["bubblewrap", "landlock"])
def kind(request):
    needs.sandbox(request.param)
    return request.param


@contextmanager
def opened(kind, source, limits=LIMITS):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Code(kind, limits, Path(folder), source, source.name, DESCRIBED.title)) as code,
    ):
        yield code


@pytest.fixture(scope="module")
def unruly(kind):
    with opened(kind, HERE / "unruly.py") as code:
        yield code


def predictions(code, train=X, classes=Y, test=X, algorithm=DESCRIBED, **params):
    RUNNER.set(code.answer)
    return algorithm.entry.create(**params).fit(train, classes).predict(test).tolist()


def refusal(code, **params):
    """What it is told, once the next fold has been seen to work."""
    with pytest.raises(Refusal) as raised:
        predictions(code, **params)
    assert predictions(code) == Y.tolist()
    return str(raised.value)


@pytest.mark.parametrize("trick", ["read", "write", "change_mode"])
def test_an_outside_file_is_out_of_reach(unruly, tmp_path, trick):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    outside.chmod(0o666)

    said = refusal(unruly, trick=trick, target=str(outside))

    assert "no files but its own" in said
    assert (outside.read_text(), outside.stat().st_mode & 0o777) == ("private", 0o666)


def test_it_cannot_connect(unruly):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as by_port,
        socket.create_server(f"{folder}/socket", family=socket.AF_UNIX) as by_path,
    ):
        assert "has no network" in refusal(unruly, trick="connect", target=by_port.getsockname()[1])
        assert "has no network" in refusal(unruly, trick="connect_by_path", target=by_path.getsockname())
        for listener in (by_port, by_path):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_it_sees_nothing_of_the_workers_environment(kind, monkeypatch):
    monkeypatch.setenv("MADE_UP_BY_THE_TEST", "1")
    with opened(kind, HERE / "unruly.py") as code:
        predictions(code, trick="show_environment")

    assert "LANG" in code.printed
    assert "MADE_UP" not in code.printed


@pytest.mark.parametrize(
    ("trick", "limit"),
    [
        ("allocate", "memory limit of 300 MB"),
        ("allocate_shared", "memory limit of 300 MB"),
        ("fork", "limit of 8 processes"),
        ("start_threads", "limit of 8 processes and threads"),
        ("write_one_file", "disk limit of 2 MB"),
        ("write_many_files", "disk limit of 2 MB"),
        ("write_unnamed_files", "disk limit of 2 MB"),
        ("chatter", "64 KB of printed output"),
    ],
)
def test_excess_is_stopped_and_the_limit_named(unruly, trick, limit):
    assert limit in refusal(unruly, trick=trick)


@pytest.mark.slow
def test_a_loop_is_stopped(kind):
    with opened(kind, HERE / "unruly.py", replace(LIMITS, seconds=3)) as code:
        assert "time limit of 3 s" in refusal(code, trick="loop")


def test_processes_that_have_ended_do_not_count(unruly):
    assert predictions(unruly, trick="fork_in_turn") == Y.tolist()


def test_no_process_outlives_its_fold(unruly):
    predictions(unruly)
    before = set(psutil.Process().children(recursive=True))

    predictions(unruly, trick="linger")

    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.slow
def test_a_fold_dies_with_its_job(kind, tmp_path):
    script = f"""
from tests.worker.test_sandbox import *
code = Code({kind!r}, LIMITS, Path({str(tmp_path)!r}), HERE / "unruly.py", "unruly.py", DESCRIBED.title)
predictions(code, trick="loop")
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=HERE.parents[1]) as job:

        def family():
            return psutil.Process(job.pid).children(recursive=True)

        eventually(lambda: any(each.cwd().endswith("work") for each in family()), ignoring=psutil.Error)
        started = family()
        job.kill()

    _, left = psutil.wait_procs(started, timeout=4)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


def test_remembering_classes_between_folds_scores_at_chance(kind, tmp_path):
    noise, classes = np.random.default_rng(0).normal(size=(400, 1)), np.repeat([0, 1], 200)
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(noise, classes))

    with opened(kind, HERE / "hoarder.py") as code:
        right = [predictions(code, noise[a], classes[a], noise[b]) == classes[b] for a, b in folds]
        assert predictions(code, noise, classes, noise) == classes.tolist()  # Its memory does work.

    assert 0.42 < np.mean(right) < 0.58


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"answer": [0, 1]}, "length 2. Expected 4: one class for each test row"),
        ({"answer": [0, 1, 7, 1]}, "“7” as answer 3. Expected a class of the training rows: 0 or 1"),
        ({"answer": [0, 1, "ill", 1]}, "“ill” as answer 3"),
        ({"answer": [0, float("nan"), 1, 1]}, "“nan” as answer 2. Expected a class"),
        ({"trick": "leave"}, "ended without giving an answer. Expected 4 values"),
        ({"trick": "give_up"}, "status 3, after printing “no more”. Expected an answer"),
        ({"trick": "divide"}, "ZeroDivisionError: division by zero (unruly.py, line"),
    ],
)
def test_a_bad_answer_says_what_was_expected(unruly, params, expected):
    assert expected in refusal(unruly, **params)


def test_a_program_runs_and_is_confined_too(kind, tmp_path):
    needs.program("perl")
    (outside := tmp_path / "outside.txt").write_text("0\n0\n1\n1\n")
    example = {f"folder/{path.name}": path.read_bytes() for path in (EXAMPLES / "centroid-perl").iterdir()}
    copier = {
        "intan.toml": 'task = "classification"\ncommand = ["./run"]',
        "run": f"#!/bin/sh\ncp {outside} output.csv",
    }
    for name, files in {"example.zip": example, "copier.zip": copier}.items():
        (tmp_path / name).write_bytes(zipped(files))

    with opened(kind, tmp_path / "example.zip") as code:
        assert predictions(code, algorithm=code.manifest().described(IDENTITY)) == Y.tolist()
    with opened(kind, tmp_path / "copier.zip") as code, pytest.raises(Refusal, match="no files but its own"):
        predictions(code)


@pytest.mark.slow
def test_scikit_learn_runs_with_its_threads_and_gives_its_probabilities(kind, tmp_path):
    from sklearn.ensemble import RandomForestClassifier

    (tmp_path / "forest.py").write_text(
        "from sklearn.cluster import KMeans\n"
        "from sklearn.ensemble import RandomForestClassifier\n"
        "KMeans(2).fit([[0], [1], [2]])\n"
        "ALGORITHM = RandomForestClassifier\n"
    )
    roomy, params = replace(LIMITS, memory_bytes=2000 * MB), {"n_estimators": 7, "n_jobs": 2}

    with opened(kind, tmp_path / "forest.py", roomy) as code:
        RUNNER.set(code.answer)
        ours = code.manifest().described(IDENTITY).entry.create(random_state=5, **params).fit(X, Y)
        chances = ours.predict_proba(X / 3)

    theirs = RandomForestClassifier(random_state=5, **params).fit(X, Y)
    assert chances == pytest.approx(theirs.predict_proba(X / 3))


@pytest.fixture
def self_test(monkeypatch, tmp_path):
    def self_test(**given):
        for name, value in {"INTAN_HOME": tmp_path, **given}.items():
            monkeypatch.setenv(name, str(value))
        settings.cache_clear()
        return find_sandbox()

    yield self_test
    settings.cache_clear()


def test_the_self_test_prefers_bubblewrap_and_falls_back_to_landlock(self_test, tmp_path):
    needs.sandbox("bubblewrap")
    needs.sandbox("landlock")
    assert self_test().kind == "bubblewrap"
    (tmp_path / "bwrap").symlink_to(shutil.which("false"))
    assert self_test(PATH=f"{tmp_path}:{os.environ['PATH']}").kind == "landlock"


def test_a_sandbox_that_could_read_the_store_is_not_used(self_test, tmp_path):
    needs.sandbox()
    found = self_test(INTAN_SANDBOX_PATHS=f'["{tmp_path}"]')

    assert found.kind is None
    assert "home folder can be read" in str(found.fault)
