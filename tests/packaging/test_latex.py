import re
import subprocess
import unicodedata

import pytest

from tests.algorithms.test_effects import study
from tests.support import samples
from tests.support.needs import program

pytestmark = pytest.mark.slow


def compiled(tables, folder):
    """The preamble that the tables name, and pdfLaTeX's log."""
    preamble = "".join(re.findall(r"^% (\\.*)", tables, re.MULTILINE))
    document = rf"\documentclass{{article}}{preamble}\begin{{document}}{tables}\end{{document}}"
    (folder / "paper.tex").write_text(document)
    command = [program("pdflatex"), "-interaction=nonstopmode", "paper"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert printed.returncode == 0, printed.stdout
    return preamble, (folder / "paper.log").read_text(errors="replace")


@pytest.mark.parametrize(
    ("language", "name", "label", "encoding"),
    [
        ("ru", unicodedata.normalize("NFD", "Новый «опыт» №1.csv"), "[λ ≥ 0,5] & 50%_~", "T2A"),
        ("en", "table.csv", "Метод", "T2A"),
        ("en", "«Größe».csv", "Δ − σ²", "T1"),
    ],
)
def test_the_table_compiles_with_the_packages_that_it_names(api, tmp_path, language, name, label, encoding):
    candidate = {"algorithm": "logistic", "label": label}
    experiment = api.compare(api.upload(samples.patients(), name), candidate, repeats=1)

    table = api.get(f"/experiments/{experiment['id']}/latex", headers={"Accept-Language": language}).text
    preamble, log = compiled(table, tmp_path)

    assert f"[{encoding}]{{fontenc}}" in preamble
    assert "Missing character" not in log


@pytest.mark.parametrize("language", ["en", "ru"])
def test_table_one_associations_effects_and_many_tables_compile(api, tmp_path, language):
    frame = study(rows=120, noise=42).rename(columns={"x2": "[50%_] & λ"})
    frame["x3"] *= 1e-9
    tables = [api.upload(frame[start::2].to_csv(index=False), f"half_{start}.csv") for start in (0, 1)]
    many = api.compare(tables[0], "logistic", repeats=1, dataset_ids=[each["id"] for each in tables])
    run = next(each["run_id"] for each in many["results"] if each["algorithm"] == "logistic")

    for path in (
        f"/datasets/{tables[0]['id']}/table-one?format=tex",
        f"/datasets/{tables[0]['id']}/associations?format=tex",
        f"/runs/{run}/effects?format=tex",
        f"/runs/{run}/effects?format=tex&part=coefficients",
        f"/experiments/{many['id']}/latex?all_tables=true",
    ):
        table = api.get(path, headers={"Accept-Language": language}).raise_for_status().text
        assert "Missing character" not in compiled(table, tmp_path)[1], path
