"""The main job at both ends of the versions that pyproject.toml allows, with warnings as errors."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs, samples
from tests.support.site import Site, ok

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

ROOT = Path(__file__).parents[2]
STRICT = {"PYTHONWARNINGS": "error"}


def newest_python():
    asked = [needs.uv(), "python", "find", "--no-project", "--system", ">=3.14"]
    found = shutil.which("python", path=ROOT / ".tools/newest-python/bin")
    return (
        found
        or subprocess.run(asked, capture_output=True, text=True).stdout.strip()
        or needs.missing("Python 3.14 or later", "uv python install")
    )


@pytest.fixture(params=["lowest", "newest"])
def programs(request, tmp_path):
    """The folder of programs of a new environment."""
    lowest, uv, environment = request.param == "lowest", needs.uv(), tmp_path / "environment"
    python, resolution = (sys.executable, "lowest-direct") if lowest else (newest_python(), "highest")
    subprocess.run([uv, "venv", "--quiet", "--python", python, environment], check=True)
    install = [uv, "pip", "install", "--quiet", "--no-compile", "--python", environment]
    # Only as a file of requirements are our dependencies direct ones.
    wanted = ["--resolution", resolution, "-r", ROOT / "pyproject.toml", "--all-extras", "-e", ROOT]
    subprocess.run([*install, *wanted], check=True)
    yield environment / "bin"
    shutil.rmtree(environment)


def test_every_method_and_a_server_work_without_a_warning(programs, tmp_path):
    script = [programs / "python", "-P", Path(__file__).with_name("every_method.py")]
    methods = subprocess.run(script, cwd=tmp_path, env=os.environ | STRICT, capture_output=True, text=True)
    assert (methods.returncode, methods.stderr) == (0, ""), methods.stderr

    with Site(tmp_path, program=str(programs / "intan"), metrics_token="secret") as site:
        site.env |= STRICT
        api = site.serve().new_user()
        table = api.upload(samples.patients())
        experiment = api.compare(table, "fris_stolp", "logistic", repeats=1)
        path, run = f"/experiments/{experiment['id']}", experiment["results"][1]["run_id"]
        model = ok(api.post(f"/runs/{run}/model?wait=300"))
        rows = [{"marker": 3, "weight": 70, "ward": "north"}]
        prediction = ok(api.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))
        pages = ["/", "/history", f"/datasets/{table['id']}", path, f"/runs/{run}"]
        files = [
            f"{path}/report",
            f"{path}/exports/predictions",
            f"{path}/bundle",
            f"/models/{model['id']}/file",
        ]
        replies = [api.get(each) for each in (*(site.url + page for page in pages), *files)]
        replies.append(api.get(f"{site.url}/metrics", headers={"Authorization": "Bearer secret"}))
    log = site.log.read_text()

    assert "Warning" not in log, log
    assert [result["error"] for result in experiment["results"]] == [None] * 3
    assert prediction["rows"][0]["class"] == "ill"
    assert [reply.url.path for reply in replies if not reply.is_success] == []
