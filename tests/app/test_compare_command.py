import json

import pytest

from intan_app.views.compare.assignments import decision_of
from tests.support import samples
from tests.support.site import environment, run_intan, worded

TEMPORARY = "a temporary folder whose path is too long for a socket to be put in it"


@pytest.fixture
def compare(tmp_path):
    (tmp_path / TEMPORARY).mkdir()

    def compare(table, *options):
        (tmp_path / "table.csv").write_text(table)
        env = environment(tmp_path / "home") | {"TMPDIR": str(tmp_path / TEMPORARY)}
        return run_intan("compare", tmp_path / "table.csv", *options, env=env)

    return compare


@pytest.mark.slow
def test_it_gives_the_servers_scores_and_stores_nothing(compare, api, tmp_path):
    options = ("--algorithms", "knn,fris_stolp", "--folds", 3, "--repeats", 2, "--seed", 7, "--json")

    printed = compare(samples.patients(), *options)

    served = api.compare(api.upload(samples.patients()), "knn", "fris_stolp", folds=3, repeats=2, seed=7)
    answer = json.loads(printed.stdout)
    assert (printed.returncode, printed.stderr) == (0, "")
    assert worded(answer["verdict"]) == worded(served["verdict"])
    assert [each["scores"] for each in answer["results"]] == [each["scores"] for each in served["results"]]
    assert not (tmp_path / "home").exists()
    assert list((tmp_path / TEMPORARY).iterdir()) == []


@pytest.mark.slow
def test_it_prints_a_table_with_a_row_for_each_swept_value(compare):
    printed = compare(
        samples.blobs(), "--task", "clustering", "--algorithms", "kmeans", "--param", "n_clusters=[2,3]"
    )

    best, worst = [
        line for line in printed.stdout.splitlines() if line.strip().lower().startswith("k-means (")
    ][-2:]
    assert "3" in best.split(")")[0]
    assert "1.000" in best
    assert "1.000" not in worst


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("", (), "is empty"),
        (samples.patients(), ("--algorithms", "magic"), "no algorithm “magic”"),
        (samples.patients(), ("--algorithms", "knn", "--param", "C=1"), "has the parameter “C”"),
    ],
    ids=["empty file", "unknown algorithm", "stray parameter"],
)
def test_a_refusal_is_one_message_and_status_two(compare, table, options, cause):
    printed = compare(table, *options, "--json")

    assert (printed.returncode, printed.stdout) == (2, "")
    assert cause in printed.stderr
    assert len(printed.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "decision"),
    [
        (None, None),
        ("own", "own"),
        ("sensitivity=0.9", {"sensitivity": 0.9}),
        ("costs=5", {"costs": {"false_negative": 5}}),
        ('{"costs": {"ill": 3}}', {"costs": {"ill": 3}}),
    ],
)
def test_a_decision_is_read_as_typed(text, decision):
    assert decision_of(text) == decision
