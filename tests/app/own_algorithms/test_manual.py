"""The examples of docs/own-algorithms.md and its guide, run as they are printed."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.support import needs, samples
from tests.support.own_algorithms import EXAMPLES, allow_code, class_scores
from tests.support.site import environment, run_intan

PAGES = ("guides/new-algorithm.md", "own-algorithms.md")
MANUAL = "".join((EXAMPLES.parent / "docs" / page).read_text() for page in PAGES)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "patients.csv").write_text(samples.patients())
    (tmp_path / "centroid.py").write_text(blocks("python")[0])
    return tmp_path


def test_it_prints_the_examples_that_are_shipped():
    manifest, entry_point = blocks("toml")

    assert blocks("python")[0] == (EXAMPLES / "centroid.py").read_text()
    assert manifest == (EXAMPLES / "centroid-perl" / "intan.toml").read_text()
    assert entry_point in (EXAMPLES / "plugin" / "pyproject.toml").read_text()


@pytest.mark.slow
def test_its_script_reaches_a_verdict_and_adds_external_results(site, api, folder):
    env = environment(folder) | {"INTAN_URL": site.url, "INTAN_TOKEN": allow_code(site, api).token}
    script = "\n".join(blocks("python")[1:])

    ran = subprocess.run([sys.executable, "-c", script], cwd=folder, env=env, capture_output=True, text=True)

    assert ran.returncode == 0, ran.stderr
    verdict, labels = ran.stdout.splitlines()
    assert "centroid v1" in verdict
    assert "rule of thumb v1 (external)" in labels


@pytest.mark.slow
def test_its_command_gives_the_servers_scores(api, folder):
    needs.sandbox()
    [command] = blocks("sh")

    printed = run_intan(*shlex.split(command)[1:], "--json", cwd=folder, env=environment(folder / "home"))

    assert printed.returncode == 0, printed.stderr
    own = json.loads(printed.stdout)["results"][0]
    served = api.compare(api.upload(samples.patients()), "nearest_centroid", folds=3, repeats=1)["results"][0]
    assert (own["label"], class_scores(own)) == ("centroid v1", class_scores(served))


@pytest.mark.slow
def test_its_package_adds_a_method_once_installed(folder):
    uv = needs.uv()
    install = [
        uv,
        "pip",
        "install",
        "--python",
        os.path.realpath(sys.executable),
        "--target",
        folder / "site",
    ]
    subprocess.run([*install, EXAMPLES / "plugin"], check=True)
    env = environment(folder / "home") | {"PYTHONPATH": str(folder / "site")}
    options = ("--algorithms", "ridge_plugin", "--param", "alpha=3", "--repeats", 1, "--json")

    printed = run_intan("compare", "patients.csv", *options, cwd=folder, env=env)

    assert printed.returncode == 0, printed.stderr
    ridge = json.loads(printed.stdout)["results"][0]
    assert ridge["label"].startswith("Ridge classifier (Penalty")
    assert ridge["scores"]["accuracy"]["mean"] > 0.8
