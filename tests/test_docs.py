"""The examples of the manual and the docstrings run, and the manual's links lead somewhere."""

import doctest
import io
import json
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.datasets import make_blobs

from tests.support import arabic, samples
from tests.support.examples import blocks, run_doctest, run_example, run_page
from tests.support.media import clip, clips, drawings, zipped
from tests.support.needs import program
from tests.support.site import INTAN, Site, ok

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
DOCS = ROOT / "docs"
RUN_ELSEWHERE = {
    "CHANGELOG.md",  # Shows old spellings too.
    "own-algorithms.md",  # By test_manual.py.
    "new-algorithm.md",  # Likewise.
    "rest.md",  # Below, with a look at what it makes.
}
WITH_PYTHON = [
    pytest.param(page, marks=[pytest.mark.slow] if page.parent.name == "guides" else [])
    for page in PAGES
    if "```py" in page.read_text() and page.name not in RUN_ELSEWHERE
]
SCORE = r"0\.\d{3}"
# What each page's shell examples must print, one after another.
PRINTED = {
    "arabic.md": "شبكة قديمة",
    "clustering.md": "3 groups.*FRiS-Tax",
    "first-comparison.md": f"Auto.*{SCORE}.*FRiS-Auto.*{SCORE}.*in_the_running",
    "gaps.md": f"FRiS-ZET.*{SCORE}",
    "importing.md": 'marker.*"target":"class".*"status":"done"',
    "methods/budget.md": f"marker.*{SCORE}",
    "pictures.md": SCORE,
    "speech.md": f'{SCORE}.*"class":"ia"',
    "streams.md": r"\[1,2,1]|\[2,1,2]",
    "teamwork.md": '"status":"done"',
}
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT / root).with_suffix("").parts).removesuffix(".__init__")
    for root in ("algorithms", "app", "worker")
    for path in (ROOT / root).rglob("*.py")
    if ">>> " in path.read_text()
)


@pytest.fixture
def folder(tmp_path):
    """Holds the files that the manual takes for granted."""
    random, ids = np.random.default_rng(0), [f"S{number}" for number in range(24)]
    genes = pd.DataFrame(random.lognormal(3, 0.5, (60, 24)), [f"G{number}" for number in range(60)], ids)
    genes.iloc[:6, 1::2] *= 2
    texts = {
        "table.csv": samples.patients(rows=30),
        "patients.csv": samples.patients(rows=30),
        "customers.csv": samples.blobs(labelled=False),
        "costs.csv": "feature,cost\nmarker,60\nweight,30\nward,50\n",
        "genes.tsv": genes.round(2).to_csv(sep="\t", index_label="gene"),
        "samples.csv": pd.DataFrame({"sample": ids, "class": ["healthy", "ill"] * 12}).to_csv(index=False),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    pd.read_csv(tmp_path / "patients.csv").to_excel(tmp_path / "patients.xlsx", index=False)
    (tmp_path / "new.wav").write_bytes(clip("ia"))
    return tmp_path


def shell(folder, env, *scripts):
    env = env | {"PATH": f"{Path(INTAN).parent}:{env['PATH']}", "HOME": str(folder)}
    command = ["bash", "-eo", "pipefail", "-c", "\n".join(scripts)]
    ran = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def signed_in(site, api):
    program("curl"), program("jq")
    return site.env | {"INTAN_URL": site.url, "INTAN_TOKEN": api.token}


@pytest.mark.slow
def test_the_curl_example_prints_a_verdict(folder, signed_in, api):
    printed = shell(folder, signed_in, *blocks(DOCS / "rest.md", "sh"))

    assert printed.strip() == ok(api.get("/experiments"))["items"][0]["verdict"]["text"]


@pytest.mark.slow
@pytest.mark.parametrize("name", PRINTED)
def test_the_shell_examples_print_their_answers(name, folder, signed_in, api):
    scripts = blocks(DOCS / name, "sh")
    if name == "arabic.md":
        (folder / "page.png").write_bytes(arabic.picture())
        (folder / "page.txt").write_text(arabic.TEXT)
    if name == "pictures.md":
        (folder / "letters.zip").write_bytes(zipped(drawings()))
    if name == "speech.md":
        (folder / "words.zip").write_bytes(zipped(clips()))
        signed_in["model"] = str(speech_model(api))
    if "rest.md#with-curl" in (DOCS / name).read_text():
        scripts = [f"{{ {blocks(DOCS / 'rest.md', 'sh')[0]} }} > /dev/null", *scripts]

    printed = shell(folder, signed_in, *scripts)

    assert re.search(PRINTED[name], printed, re.DOTALL), printed


# With no Docker engine, a service's commands run here, and `run` meets a new store as on a new machine.
COMPOSE = """docker() {
    case "$2" in
        exec) "${@:4}" ;;
        cp) cp "${3#web:}" "$4" ;;
        run) INTAN_HOME=$PWD/restored "${@:6}" ;;
        up | stop | logs) ;;
        *) return 1 ;;
    esac
}"""


@pytest.mark.slow
def test_the_operators_commands_back_a_store_up_and_restore_it(tmp_path):
    program("openssl")
    *before, restore = (
        re.sub("/var/lib/intan|/tmp(?=/b)", ".", script) for script in blocks(DOCS / "operating.md", "sh")
    )
    scripts = ("intan user add Ada", *before, "mv intan-*.zip intan.zip", restore)

    printed = shell(tmp_path, Site(tmp_path).env, COMPOSE, *scripts, "INTAN_HOME=restored intan token Ada")

    assert printed.split()[-1].startswith("intan_")
    assert re.fullmatch(r"POSTGRES_PASSWORD=\w{48}\n", (tmp_path / ".env").read_text())


@pytest.mark.slow
def test_the_contributors_commands_write_a_migration(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "migrations", tmp_path / "migrations")
    (tmp_path / ".venv").symlink_to(sys.prefix)

    shell(tmp_path, Site(tmp_path).env | {"TMPDIR": str(tmp_path)}, *blocks(DOCS / "contributing.md", "sh"))

    assert len(list(tmp_path.glob("migrations/versions/*say_what_changes.py"))) == 1


def test_no_page_has_shell_examples_that_no_test_runs():
    with_shell = {str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md") if blocks(page, "sh")}
    others = {"rest.md", "operating.md", "contributing.md", "guides/new-algorithm.md"}

    assert with_shell - {"benchmarks.md", "first-comparison.ru.md"} == PRINTED.keys() | others
    assert blocks(DOCS / "first-comparison.ru.md", "sh") == blocks(DOCS / "first-comparison.md", "sh")


def test_the_server_takes_the_candidates_that_the_manual_shows(api):
    [several], [one] = (blocks(DOCS / name, "json") for name in ("verdicts.md", "methods/budget.md"))
    plan = {"dataset_ids": [api.upload(samples.patients())["id"]], "task": "classification"}

    estimate = ok(api.post("/estimates", json=plan | {"candidates": [*json.loads(several), json.loads(one)]}))

    assert estimate["seconds"] > 0


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_docstrings_examples_print_what_they_show(module):
    found = [test for test in doctest.DocTestFinder().find(import_module(module)) if test.examples]

    for test in found:
        run_doctest(test)
    assert found


@pytest.fixture
def reader(request, folder, monkeypatch):
    """Runs a page's Python, with the names that the manual takes for granted."""
    monkeypatch.chdir(folder)
    frame = pd.read_csv(io.StringIO(samples.patients(rows=30)))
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


def speech_model(api):
    experiment = api.compare(api.upload(zipped(clips()), "words.zip"), "dtw", folds=3, repeats=1)
    return ok(api.post(f"/runs/{experiment['results'][0]['run_id']}/model?wait=300"))["id"]


def downloaded_speech_model(api):
    file = api.get(f"/models/{speech_model(api)}/file").content
    return skops.io.loads(file, trusted=skops.io.get_untrusted_types(data=file))


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_manuals_examples_run_and_give_the_figures_that_they_state(page, reader):
    reader(page)


@pytest.mark.slow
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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings_that_exist(page):
    def exists(file, heading):
        target = page.parent / file if file else page
        return target.exists() and (not heading or heading in anchors(target))

    links = re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())

    assert [link for link in links if not exists(*link)] == []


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
        for method, path in named
        if not any(method == known and re.fullmatch(pattern, f"/api/v1{path}") for known, pattern in routes)
    ]
    assert len(named) > 20
    assert unknown == []
