"""IntAn installed as users install it, in a new environment outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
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
    run(environment / "bin" / "pip", "install", "--quiet", "--no-deps", f"git+{ROOT.as_uri()}")
    # The wheel's test installs the dependencies. Here they are borrowed, without the checkout's own paths.
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))


def as_the_dockerfile_does(environment, folder):
    """Its build stage, on the files that Docker would be given."""
    ignored = [line.removeprefix("**/") for line in (ROOT / ".dockerignore").read_text().split()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(*ignored))
    [options] = re.findall(r"^RUN uv (sync .*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    command = [needs.uv(), *options.replace("--no-cache", "--quiet").split(), "--python", sys.executable]
    subprocess.run(command, cwd=folder, env=os.environ | {"UV_PROJECT_ENVIRONMENT": environment}, check=True)
    shutil.rmtree(folder)


@pytest.mark.parametrize("install", [from_a_wheel, from_git, as_the_dockerfile_does])
def test_an_installed_copy_serves_its_pages_and_compares(install, tmp_path):
    install(tmp_path / "environment", tmp_path / "dist")
    (tmp_path / "table.csv").write_text(samples.patients())

    with Site(tmp_path, program=str(tmp_path / "environment" / "bin" / "intan")) as site:
        page = httpx2.get(site.serve().sign_in_link).text
        files = {
            path: httpx2.get(site.url + path).status_code for path in re.findall(r'"(/static/[^"]+)"', page)
        }
        russian = httpx2.get(site.sign_in_link, headers={"Accept-Language": "ru"}).text
        example = site.new_user().get("/examples/centroid.py").text
        options = ("--algorithms", "fris_stolp,logistic", "--report", "report.html", "--json")
        printed = site.run("compare", "table.csv", *options)
    [packages] = tmp_path.glob("environment/lib/*/site-packages")
    [record] = packages.glob("intan-*.dist-info/RECORD")
    installed = {line.partition("/")[0] for line in record.read_text().splitlines()}

    assert "Welcome to IntAn" in page
    assert {Path(path).suffix for path in files} == {".css", ".js", ".svg"}
    assert set(files.values()) == {200}
    assert "Добро пожаловать" in russian
    assert example == (ROOT / "examples" / "centroid.py").read_text()
    assert installed - {"..", record.parent.name} == {"intan", "intan_app", "intan_worker"}
    assert "FRiS-Stolp" in (tmp_path / "report.html").read_text()
    assert json.loads(printed.stdout)["verdict"]["kind"] == "tie"
    shutil.rmtree(tmp_path / "environment")


def test_the_lock_file_names_only_public_pypi():
    hosts = set(re.findall(r"\w+://([^/\"]*)", (ROOT / "uv.lock").read_text()))

    assert hosts == {"pypi.org", "files.pythonhosted.org"}
