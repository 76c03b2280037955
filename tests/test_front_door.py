"""A notebook, the command and the server are faces of one library."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from intan.tasks import TASKS
from tests.support import samples
from tests.support.site import environment, run_intan, worded

ROOT = Path(__file__).parents[1]
TASKS_FOLDER = "algorithms/intan/tasks"
# An own algorithm's manifest calls its role a task. These are the two ends of that protocol.
FILE_PROTOCOL = (
    "algorithms/intan/own_algorithms/description.py",
    "worker/intan_worker/sandbox/inside/harness.py",
)

NOTEBOOK = """
import json, sys
import algorithms, app, worker
import intan

result = intan.compare("table.csv", methods=["knn", "fris_stolp"], folds=3, repeats=2, seed=7)
print(json.dumps({
    "verdict": {"kind": result.verdict.kind, "text": result.verdict.text},
    "scores": {row["algorithm"]: row for row in result.scores.astype(object).to_dict("records")},
    "own": [algorithms.MINE, app.MINE, worker.MINE],
    "imported": sorted({name.partition(".")[0] for name in sys.modules}),
}, default=str))
"""


def test_the_library_the_command_and_the_server_agree_beside_a_users_own_modules(api, tmp_path):
    for name in ("algorithms", "app", "worker"):
        (tmp_path / f"{name}.py").write_text(f"MINE = {name!r}\n")
    (tmp_path / "table.csv").write_text(samples.patients())
    (tmp_path / "notebook.py").write_text(NOTEBOOK)
    here = {"cwd": tmp_path, "env": environment(tmp_path / "home")}
    options = ("--algorithms", "knn,fris_stolp", "--folds", 3, "--repeats", 2, "--seed", 7, "--json")

    served = api.compare(api.upload(samples.patients()), "knn", "fris_stolp", folds=3, repeats=2, seed=7)
    library = json.loads(subprocess.check_output([sys.executable, "notebook.py"], **here))
    command = json.loads(run_intan("compare", "table.csv", *options, check=True, **here).stdout)

    assert worded(command["verdict"]) == worded(served["verdict"])
    assert library["verdict"] == {part: served["verdict"][part] for part in ("kind", "text")}
    assert [each["scores"] for each in command["results"]] == [each["scores"] for each in served["results"]]
    assert library["scores"].keys() == {"knn", "fris_stolp", "majority"}
    for result in served["results"]:
        means = {name: score["mean"] for name, score in result["scores"].items() if score["mean"] is not None}
        assert {name: library["scores"][result["algorithm"]][name] for name in means} == means
    assert library["own"] == ["algorithms", "app", "worker"]
    assert {"fastapi", "sqlalchemy", "celery", "intan_app", "intan_worker"}.isdisjoint(library["imported"])


def lines_that_test_a_tasks_name(source):
    tests = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Compare | ast.MatchValue))
    return [
        test.lineno
        for test in tests
        if any(isinstance(node, ast.Constant) and node.value in TASKS for node in ast.walk(test))
    ]


@pytest.mark.parametrize(
    "branch",
    ["task == 'clustering'", "task in ('imputation', 'x')", "match task:\n case 'classification': pass"],
)
def test_a_branch_on_a_tasks_name_is_recognised(branch):
    assert len(lines_that_test_a_tasks_name(branch)) == 1


@pytest.mark.slow
def test_only_the_tasks_know_their_names():
    in_template = re.compile(rf"""(==|!=|\bin) *[(\[]?["']({"|".join(TASKS)})["']""")

    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for root in ("algorithms", "app", "worker")
        for path in (ROOT / root).rglob("*.py")
        if not any(path.is_relative_to(ROOT / place) for place in (TASKS_FOLDER, *FILE_PROTOCOL))
        for line in lines_that_test_a_tasks_name(path.read_text())
    ]
    found += [str(path) for path in ROOT.glob("templates/**/*.html") if in_template.search(path.read_text())]

    assert found == []
