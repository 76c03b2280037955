"""The examples of the manual and the docstrings run, and the manual's links lead somewhere."""

import doctest
import io
import re
import subprocess
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
import skops.io
from sklearn.datasets import make_blobs

from tests.support import samples
from tests.support.examples import blocks, run_doctest, run_example, run_page
from tests.support.media import clip, clips, zipped
from tests.support.needs import program
from tests.support.site import INTAN, ok

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
DOCS = ROOT / "docs"
RUN_ELSEWHERE = {
    "CHANGELOG.md",  # Shows old spellings too.
    "own-algorithms.md",  # By test_manual.py.
    "rest.md",  # Below, with a look at what it makes.
}
WITH_PYTHON = [page for page in PAGES if "```py" in page.read_text() and page.name not in RUN_ELSEWHERE]
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT / root).with_suffix("").parts).removesuffix(".__init__")
    for root in ("algorithms", "app", "worker")
    for path in (ROOT / root).rglob("*.py")
    if ">>> " in path.read_text()
)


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

    printed = run("bash", "-eo", "pipefail", "-c", *blocks(DOCS / "rest.md", "sh"))

    assert printed.strip() == ok(api.get("/experiments"))["items"][0]["verdict"]["text"]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_docstrings_examples_print_what_they_show(module):
    found = [test for test in doctest.DocTestFinder().find(import_module(module)) if test.examples]

    for test in found:
        run_doctest(test)
    assert found


@pytest.fixture
def reader(request, tmp_path, monkeypatch):
    """Runs a page in a folder with the files, and with the names, that the manual takes for granted."""
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(io.StringIO(samples.patients(rows=30)))
    for name in ("table.csv", "patients.csv"):
        frame.to_csv(name, index=False)
    frame.to_excel("patients.xlsx", index=False)
    Path("new.wav").write_bytes(clip("ia"))
    X, y = make_blobs(30, n_features=4, random_state=0)
    names = {"X": X, "y": y, "new_rows": X[:3], "frame": frame, "new_frame": frame.drop(columns="class")}

    def follow(page):
        if any(re.search(r"INTAN_URL|connect\(\)", block) for block in blocks(page, "python")):
            api = request.getfixturevalue("api")
            monkeypatch.setenv("INTAN_URL", api.site_url)
            monkeypatch.setenv("INTAN_TOKEN", api.token)
        if page.name == "speech.md":
            names["model"] = downloaded_speech_model(request.getfixturevalue("api"))
        run_page(page, names)

    return follow


def downloaded_speech_model(api):
    experiment = api.compare(api.upload(zipped(clips()), "words.zip"), "dtw", folds=3, repeats=1)
    model = ok(api.post(f"/runs/{experiment['results'][0]['run_id']}/model?wait=300"))
    file = api.get(f"/models/{model['id']}/file").content
    return skops.io.loads(file, trusted=skops.io.get_untrusted_types(data=file))


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_manuals_examples_run_and_give_the_figures_that_they_state(page, reader):
    reader(page)


def test_the_rest_example_predicts_and_saves_a_chart(reader, capsys):
    reader(DOCS / "rest.md")

    assert "'class': 'healthy'" in capsys.readouterr().out
    assert '"error_x":{"array":[' in Path("chart.html").read_text()


@pytest.mark.parametrize(
    "example",
    ["2 / 3  # 0.66", "0.204  # 0.200", "print([1, 2])  # [1]: words", "x = 1  # 1", "1  # 1 and words"],
)
def test_a_wrong_or_unchecked_figure_fails(example):
    run_example("2 / 3  # 0.67\nprint('a', [-1.04])  # ('a', [-1.0]): words", {})
    with pytest.raises(AssertionError):
        run_example(example, {})


@pytest.mark.slow
@pytest.mark.parametrize("command", blocks(DOCS / "first-comparison.md", "sh")[0].splitlines())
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
