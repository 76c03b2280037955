import csv
import io
import json

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from intan.messages import Refusal
from intan.tables.export import table_rows, write_rows
from intan.tables.limits import Limits
from intan.tables.new_rows import new_rows_from_records
from intan.tables.table import Table
from tests.support.tables import INPUTS, cells, csv_of, notices, read

FORMULAS = [
    "=1+1",
    "+SUM(A1)",
    "-2+3",
    "@cmd",
    '=HYPERLINK("http://example.invalid")',
    "{=A1}",
    "<r></r><f>1</f><r></r>",
]


def stored(table, folder):
    table.save(folder)
    return Table.load({path.name: path for path in folder.iterdir()})


@pytest.mark.parametrize("name", ["excel_ru_cp1251.csv", "legacy_codes.xls", "id_and_repeats.csv"])
def test_a_stored_table_opens_the_same(name, tmp_path):
    table = read(INPUTS / name)

    opened = stored(table, tmp_path)

    assert (opened.profile, cells(opened), opened.row_ids()) == (table.profile, cells(table), table.row_ids())
    assert_array_equal(opened.data().X, table.data().X)
    assert_array_equal(opened.data().groups, table.data().groups)


def test_each_rows_attachment_is_stored_with_it(tmp_path):
    plain, clips = read("x\n1\n2\n3\n"), [b"one", b"", b"three"]

    opened = stored(Table(plain.profile, plain.columns, plain.values, {}, {"clip": clips}), tmp_path)

    assert [opened.attachment("clip", row) for row in range(3)] == clips


def test_a_table_from_a_newer_version_is_refused(tmp_path):
    (tmp_path / "table.json").write_text(json.dumps({"version": 99}))

    with pytest.raises(Refusal, match="newer IntAn"):
        Table.load({"table.json": tmp_path / "table.json"})


def test_histograms_agree_with_numpy():
    x = np.random.default_rng(0).normal(size=500)

    column = read(csv_of(x=[*x, ""], y=range(501))).columns[0]

    assert (column.low, column.high, column.missing) == (x.min(), x.max(), 1)
    assert column.histogram == np.histogram(x, bins=12)[0].tolist()


def export_rows(header, rows, kind, decimal="."):
    file, rows = io.BytesIO(), list(rows)
    write_rows(file, header, rows, len(rows), kind, decimal)
    return file.getvalue()


@pytest.mark.parametrize(("kind", "decimal"), [("xlsx", "."), ("csv", "."), ("csv", ",")])
@pytest.mark.parametrize("name", ["excel_ru_cp1251.csv", "legacy_codes.xls", "excel_unicode_text.txt"])
def test_an_exported_table_reads_back(name, kind, decimal):
    table = read(INPUTS / name)

    again = read(
        export_rows(*table_rows(table, {"cluster": np.arange(table.profile.rows) / 4}), kind, decimal)
    )

    assert cells(again).pop("cluster")[:3] == ["0", "0.25", "0.5"]
    assert cells(table).items() <= cells(again).items()


def test_formulas_stay_text_in_a_workbook():
    content = export_rows(["=A2"], [[text] for text in FORMULAS], "xlsx")

    column = openpyxl.load_workbook(io.BytesIO(content)).active["A"]

    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in ["=A2", *FORMULAS]]


def test_formulas_stay_text_in_csv_and_negative_numbers_stay_numbers():
    content = export_rows(["=A2", "x"], [[text, -1.5] for text in FORMULAS[:5]], "csv")

    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))

    assert content.startswith(b"\xef\xbb\xbf")
    assert rows == [["'=A2", "x"], *(["'" + text, "-1.5"] for text in FORMULAS[:5])]


@pytest.mark.parametrize(
    ("rows", "columns", "limit"), [(1, 20_000, "16,384"), (2**20, 1, "1,048,576"), (10**6, 6, "5,000,000")]
)
def test_too_large_a_workbook_is_refused_with_its_limit_and_the_remedy(rows, columns, limit):
    with pytest.raises(Refusal, match=f"{limit}.*as CSV"):
        write_rows(io.BytesIO(), ["x"] * columns, [], rows, "xlsx", ".")


def test_posted_rows_are_coded_as_the_training_table():
    text = csv_of(dose=[1.5, 2, 3, 4], field=[1, 2, 3, 2], soil=["peat", "clay"] * 2, label=list("abba"))
    training = read(text, types={"field": "categorical"})
    records = [{"Soil": "PEAT", "field": 3.0, "dose": "2,5"}, {"Soil": "sand", "field": "1", "dose": None}]

    new = new_rows_from_records(records, training, Limits())

    assert_array_equal(new.X, [[2.5, 2, 1], [np.nan, 0, np.nan]])
    assert "“sand”" in notices(new.table)["values_unseen"]
    assert (
        "“dose” and “soil”"
        in notices(new_rows_from_records([{"field": 1}], training, Limits()).table)["columns_missing"]
    )
    with pytest.raises(Refusal, match="none of the model's columns"):
        new_rows_from_records([{"other": 1}], training, Limits())
