"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import samples
from tests.support.needs import program
from tests.support.site import INTAN, ok

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture
def run(site, api, tmp_path):
    (tmp_path / "table.csv").write_text(samples.patients(rows=30))
    env = site.env | {
        "INTAN_URL": site.url,
        "INTAN_TOKEN": api.token,
        "PATH": f"{Path(INTAN).parent}:{site.env['PATH']}",
    }
    return lambda *command: subprocess.check_output(command, env=env, cwd=tmp_path, text=True)


def test_the_curl_example_prints_a_verdict(run, api):
    program("curl"), program("jq")

    printed = run("bash", "-eo", "pipefail", "-c", *blocks("rest.md", "sh"))

    assert printed.strip() == ok(api.get("/experiments"))["items"][0]["verdict"]["text"]


def test_the_python_examples_predict_and_fit(run, tmp_path):
    over_http, charts, in_a_notebook = blocks("rest.md", "python")

    assert "'class': 'healthy'" in run(sys.executable, "-c", over_http + charts)
    assert '"error_x":{"array":[' in (tmp_path / "chart.html").read_text()
    assert len(re.findall(r"\d+", run(sys.executable, "-c", in_a_notebook).split("]")[1])) == 178


@pytest.mark.slow
@pytest.mark.parametrize("command", blocks("first-comparison.md", "sh")[0].splitlines())
def test_the_commands_of_the_first_comparison_give_scores(run, command):
    assert re.search(r"0\.\d{3}", run("bash", "-c", command))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text())

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_call_that_the_manual_names_exists(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    routes = [(method.upper(), re.sub(r"{\w+}", "[^/]+", path)) for path in paths for method in paths[path]]
    named = {
        call
        for page in PAGES
        for call in re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (?:/api/v1)?(/[\w/{}-]+)", page.read_text())
    }

    unknown = [
        (method, path)
        for method, path in named - {("GET", "/healthz"), ("GET", "/readyz"), ("GET", "/metrics")}
        if not any(method == known and re.fullmatch(pattern, f"/api/v1{path}") for known, pattern in routes)
    ]
    assert len(named) > 20
    assert unknown == []
