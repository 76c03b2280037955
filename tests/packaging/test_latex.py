import re
import subprocess
import unicodedata

import pytest

from tests.support import samples
from tests.support.needs import program

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("language", "name", "label", "encoding"),
    [
        ("ru", unicodedata.normalize("NFD", "Новый «опыт» №1.csv"), "[λ ≥ 0,5] & 50%_~", "T2A"),
        ("en", "table.csv", "Метод", "T2A"),
        ("en", "«Größe».csv", "Δ − σ²", "T1"),
    ],
)
def test_the_table_compiles_with_the_packages_that_it_names(api, tmp_path, language, name, label, encoding):
    pdflatex = program("pdflatex")
    candidate = {"algorithm": "logistic", "label": label}
    experiment = api.compare(api.upload(samples.patients(), name), candidate, repeats=1)

    table = api.get(f"/experiments/{experiment['id']}/latex", headers={"Accept-Language": language}).text
    preamble = "".join(re.findall(r"^% (\\.*)", table, re.MULTILINE))
    document = rf"\documentclass{{article}}{preamble}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    command = [pdflatex, "-interaction=nonstopmode", "paper"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")

    assert f"[{encoding}]{{fontenc}}" in preamble
    assert printed.returncode == 0, printed.stdout
    assert "Missing character" not in (tmp_path / "paper.log").read_text(errors="replace")
