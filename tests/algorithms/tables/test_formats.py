"""Each format agrees with its own specification."""

import io
import struct
import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
from odf.opendocument import load
from odf.table import TableRow

from intan.messages import Refusal
from intan.tables.export import write_rows
from intan.tables.limits import Limits
from tests.support.tables import INPUTS, cells, notices, read, refusal, roles

FRAME = pd.DataFrame({"level": [1.5, 99, 2.25, 4] * 2, "pain": [1, 4, 7, 2] * 2, "arm": [1, 2, 2, 1] * 2})
LABELS = {"arm": {1: "drug", 2: "none"}, "pain": {1: "least", 7: "worst"}}


def test_spss_gives_value_labels_and_declared_missing_values(tmp_path):
    pyreadstat.write_sav(FRAME, tmp_path / "t", variable_value_labels=LABELS, missing_ranges={"level": [99]})

    table = read(tmp_path / "t")

    assert cells(table)["level"][:3] == ["1.5", "", "2.25"]
    assert table.profile.classes == {"drug": 4, "none": 4}
    assert cells(table)["pain"][:2] == ["1", "4"]
    assert "“pain”" in notices(table)["partly_labelled"]
    assert "more rows than the limit" in refusal(tmp_path / "t", limits=Limits(max_rows=5))


@pytest.mark.parametrize("version", [114, 118])
def test_stata_gives_value_labels_and_missing_values(version, tmp_path):
    frame = FRAME.replace(99, np.nan)
    frame.to_stata(tmp_path / "t", version=version, write_index=False, value_labels=LABELS)

    table = read(tmp_path / "t")

    assert (table.columns[0].missing, table.profile.classes) == (2, {"drug": 4, "none": 4})


def test_a_sas_transport_file_is_read(tmp_path):
    pyreadstat.write_xport(FRAME.replace(99, np.nan), tmp_path / "t")

    assert cells(read(tmp_path / "t"))["level"][:3] == ["1.5", "", "2.25"]


@pytest.mark.parametrize("packing", ["gzip", "bzip2", "xz", None])
def test_an_r_data_frame_keeps_its_factors_and_row_names(packing, tmp_path):
    frame = pd.DataFrame({"x": [1.5, np.nan, 3, 4], "class": pd.Categorical(["Aaa", "aaa", "Aaa", "NA"])})
    rdata.write_rds(tmp_path / "t", frame.set_axis(pd.Index(list("pqrs"), dtype=object)), compression=packing)

    table = read(tmp_path / "t")

    assert cells(table) == {
        "id": list("pqrs"),
        "x": ["1.5", "", "3", "4"],
        "class": ["Aaa", "aaa", "Aaa", "NA"],
    }


def test_a_tibble_keeps_its_dates(tmp_path):
    def vector(value, **attributes):
        made = rdata.conversion.ConverterFromPythonToR().convert_to_r_object(value)
        made.attributes = rdata.conversion.ConverterFromPythonToR().convert_to_r_attributes(attributes)
        made.info.object = made.info.attributes = True
        return made

    day, names = vector(np.array([19_737.0, np.nan]), **{"class": "Date"}), np.array(["day", "x"])
    kinds = {"class": np.array(["tbl_df", "tbl", "data.frame"]), "row.names": np.array([1, 2], "int32")}
    document = rdata.conversion.convert_python_to_r_data(0)
    document.object = vector([0, np.array([1.5, 2])], names=names, **kinds)
    document.object.value[0] = day
    rdata.unparser.unparse_file(tmp_path / "t", document)

    assert cells(read(tmp_path / "t")) == {"day": ["2024-01-15", ""], "x": ["1.5", "2"]}


def test_an_r_file_without_a_table_says_so(tmp_path):
    rdata.write_rds(tmp_path / "t", [1, 2])

    assert "no data frame" in refusal(tmp_path / "t")


@pytest.mark.parametrize("name", ["stats_package.sav", "expression.gct", "zipped_table.zip"])
def test_a_file_cut_short_is_refused(name):
    assert "cut short" in refusal((INPUTS / name).read_bytes()[:-150], name)


def test_gct_1_3_describes_its_samples_and_a_cls_must_fit():
    text = "#1.3\n2\t4\t1\t1\nid\tsymbol\ta\tb\tc\td\ntissue\tna\tx\tx\ty\ty\n"
    text += "g1\tA\t1\t2\t3\t4.5\ng2\tB\t7\t5\t\t8\n"

    assert roles(read(text)) == {"id": "id", "tissue": "target"}
    assert cells(read(text, labels="4 2 1\n# ill well\nwell ill ill well\n"))["class"][:2] == ["well", "ill"]
    assert "cls_order" in notices(read(text, labels="4 2 1\n# ill well\n1 0 0 1\n"))
    assert "number of labels (3)" in refusal(text, labels="3 2 1\n# ill well\n0 1 1\n")


def test_a_zip_may_hold_a_readme_but_not_two_tables():
    def zipped(*names):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in names:
                archive.writestr(name, "a,b\n1,2\n3,5\n")
        return file.getvalue()

    assert read(zipped("study/t.csv", "study/README.txt", "__MACOSX/._t.csv")).profile.rows == 2
    assert "“a.csv” and “b.csv”" in refusal(zipped("a.csv", "b.csv"))


@pytest.mark.parametrize(
    "data",
    [
        "1.5,24-01-02,x\n2,24-11-30,'y %'\n",
        "1.5\t24-01-02\tx\n2 24-11-30  'y %'\n",
        "1.5, 24-01-02, x % the first\n2,24-11-30,'y %'% and the last\n",
        "1.5,24-01-02,x,{3}\n{0 2, 1 24-11-30, 2 'y %'}, {0.5}\n",
    ],
)
def test_arff_is_read_as_weka_reads_it(data):
    header = "@relation 'r 1' % made up\n@attribute a real % cm\n@attribute day date \"yy-MM-dd\"\n"

    table = read(header + "@attribute class{x, 'y %'}\n@data % now\n" + data)

    assert cells(table) == {"a": ["1.5", "2"], "day": ["2024-01-02", "2024-11-30"], "class": ["x", "y %"]}
    assert ("weights" in notices(table)) == ("{3}" in data)


def test_visual_foxpro_nulls_are_missing():
    fields = [(b"A", b"I", 4, 2), (b"B", b"N", 3, 0), (b"C", b"N", 3, 2), (b"_NullFlags", b"0", 1, 5)]
    content = struct.pack("<4BIHH17xB2x", 0x30, 24, 1, 1, 3, 32 * 5 + 1 + 263, 12, 3)
    content += b"".join(struct.pack("<11sc4xBxB13x", *field) for field in fields) + b"\r" + bytes(263)
    for a, c, flags in ((0, 5, 0b01), (0, 0, 0b10), (7, 0, 0)):
        content += struct.pack("<ci3s3sB", b" ", a, b"2.5", b"%3d" % c, flags)

    assert cells(read(content)) == {"A": ["", "0", "7"], "B": ["2.5"] * 3, "C": ["5", "", "0"]}


def test_orange_marks_and_prefixes():
    table = read("a, D#ward, c#out\n1.5,1,x\n2.5,2,~\n~,1,y\n")

    assert [(c.name, c.type, c.missing) for c in table.columns] == [
        ("a", "numeric", 1),
        ("ward", "categorical", 0),
        ("out", "categorical", 1),
    ]
    assert table.profile.target == "out"


def test_typed_durations_are_seconds_and_bytes_are_text(tmp_path):
    took = [timedelta(minutes=47, seconds=22), timedelta(hours=26, seconds=0.5)]
    pd.DataFrame({"took": took, "class": [b"ill", b"well"]}).to_parquet(tmp_path / "t.parquet")
    book = openpyxl.Workbook()
    for row in (["took", "class"], [took[0], "ill"], [took[1], "well"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")

    for path in tmp_path.iterdir():
        assert cells(read(path)) == {"took": ["2842", "93600.5"], "class": ["ill", "well"]}


def test_hidden_rows_of_an_open_document_are_found(tmp_path):
    FRAME.to_excel(tmp_path / "t.ods", index=False, engine="odf")
    document = load(tmp_path / "t.ods")
    document.getElementsByType(TableRow)[2].setAttribute("visibility", "filter")
    document.save(tmp_path / "t.ods")

    assert "line 3" in notices(read(tmp_path / "t.ods"))["hidden_used"]
    assert cells(read(tmp_path / "t.ods", skip_hidden_rows=True))["level"][:2] == ["1.5", "2.25"]


def test_a_workbook_keeps_old_dates_and_never_cuts_a_text():
    file, days = io.BytesIO(), [[datetime(1850, 3, 1)], [datetime(1900, 1, 1)], [datetime(1999, 1, 2)]]
    write_rows(file, ["day"], days, 3, "xlsx", ".")

    assert cells(read(file.getvalue()))["day"] == ["1850-03-01", "1900-01-01", "1999-01-02"]
    with pytest.raises(Refusal, match=r"row 1 of “note”.*as CSV"):
        write_rows(io.BytesIO(), ["note"], [["x" * 32_768]], 1, "xlsx", ".")
