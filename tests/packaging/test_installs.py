"""IntAn installed as users install it, in a new environment outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.support import needs, samples
from tests.support.site import Site

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

ROOT = Path(__file__).parents[2]


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


def from_a_wheel(environment, folder):
    uv = needs.uv()
    run(uv, "build", "--quiet", "--out-dir", folder, ROOT)
    run(uv, "venv", "--quiet", "--python", sys.executable, environment)
    run(uv, "pip", "install", "--quiet", "--python", environment, *folder.glob("*.whl"))


def from_git(environment, _folder):
    needs.program("git")
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin" / "pip", "install", "--quiet", "--no-compile", f"git+{ROOT.as_uri()}")


@pytest.mark.parametrize("install", [from_a_wheel, from_git])
def test_an_installed_copy_serves_its_pages_and_compares(install, tmp_path):
    install(tmp_path / "environment", tmp_path / "dist")
    (tmp_path / "table.csv").write_text(samples.patients())

    with Site(tmp_path, program=str(tmp_path / "environment" / "bin" / "intan")) as site:
        page = httpx2.get(site.serve().sign_in_link).text
        files = {
            path: httpx2.get(site.url + path).status_code for path in re.findall(r'"(/static/[^"]+)"', page)
        }
        printed = site.run("compare", "table.csv", "--algorithms", "fris_stolp,logistic", "--json")

    assert "Welcome to IntAn" in page
    assert {Path(path).suffix for path in files} == {".css", ".js", ".svg"}
    assert set(files.values()) == {200}
    assert json.loads(printed.stdout)["verdict"]["kind"] == "tie"
    shutil.rmtree(tmp_path / "environment")


def test_the_lock_file_names_only_public_pypi():
    hosts = set(re.findall(r"\w+://([^/\"]*)", (ROOT / "uv.lock").read_text()))

    assert hosts == {"pypi.org", "files.pythonhosted.org"}
