"""Each made-up file gives its known result with no option set."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from intan.tables.reader import read_table
from tests.support.tables import INPUTS, cells, features, notices, read, roles

CASES = {"case": 20, "control": 20}
# Rows, features, missing values, the target, and a notice with something that it must say.
FILES = {
    "detection_limit.csv": (80, 4, 0, "class", "limits", "0.025 for “<0.05”"),
    "tick_or_blank.xlsx": (100, 6, 0, "diagnosis", "ticks", "“fever”, “cough”, and “rash”"),
    "yes_or_dash.csv": (30, 2, 0, "class", "dashes", "“rash”"),
    "units_attached.csv": (60, 5, 0, "class", "units", "“mass” and “dose”"),
    "durations.csv": (60, 4, 0, "class", "durations", "2,842"),
    "mixed_percent.csv": (29, 2, 0, "class", "fractions", "0.07 was read as 7%"),
    "two_digit_years.csv": (29, 1, 0, "class", "short_years", "1946-03-12"),
    "two_line_note.csv": (30, 2, 0, "class", "id_column", "“id”"),
    "other_codepage.csv": (40, 3, 0, "诊断", "legacy_encoding", "gb18030"),
    "summary_rows.csv": (40, 3, 0, "class", "summary_rows", "42, 43, 44, and 45"),
    "subtotal_rows.xlsx": (40, 3, 0, "class", "summary_rows", "22, 23, 44, and 45"),
    "footnotes.xlsx": (20, 3, 0, "class", "lines_below", "22, 23, and 24"),
    "hidden_rows.xlsx": (50, 3, 0, "class", "hidden_used", "10 rows"),
    "last_row_named_sd.csv": (13, 2, 0, "class", "id_column", "“state”"),
    "first_row_unmeasured.csv": (21, 4, 2, "Исход", "stray_words", "line 2"),
    "two_row_header.xlsx": (40, 6, 0, "Diagnosis", "stacked_header", "“Day 0 Hb”"),
    "survey_three_headers.csv": (40, 3, 0, "Q4", "lines_inside", "2 and 3"),
    "doubled_tabs.txt": (60, 3, 0, "x4", "doubled_tabs", "8, 31, and 45"),
    "id_as_feature.data": (80, 3, 0, "x5", "id_column", "“x1”"),
    "code_as_number.csv": (80, 3, 0, "class", "other_codes", "“Ticket”"),
    "codes_as_numbers.csv": (150, 4, 0, "class", "other_codes", "“zip_code”"),
    "false_group.csv": (38, 4, 0, "Label", "id_column", "“Sample”"),
    "target_last_binary.csv": (100, 4, 0, "Exited", "target_guessed", "“Exited”"),
    "target_named_class.csv": (100, 5, 0, "class", "target_rivals", "“survived”"),
    "target_first.arff": (80, 5, 0, "OVERALL_DIAGNOSIS", "target_rivals", "“F5”"),
    "case_classes.arff": (90, 3, 0, "class", "case_kept", "“bAt”"),
    "label_variants.csv": (120, 3, 0, "class", "spellings_merged", "“high.”"),
    "geo_series_matrix.txt": (16, 100, 0, "disease state", "annotations", "“age”"),
    "stats_package.sav": (40, 3, 2, "class", "value_labels", "“class”"),
    "zipped_table.zip": (40, 3, 0, "class", "from_zip", "“table.csv”"),
}
CLASSES = {
    "other_codepage.csv": {"健康": 20, "患病": 20},
    "label_variants.csv": {"high": 60, "low": 60},
    "diagnosis_codes.csv": {"250.1": 10, "250.10": 10, "401.9": 10},
    "case_classes.arff": dict.fromkeys(["bat", "bAt", "bet", "bEt", "bit", "bIt"], 15),
    "geo_series_matrix.txt": {"asthma": 8, "healthy": 8},
    "stats_package.sav": CASES,
    "subtotal_rows.xlsx": CASES,
    "sparse.libsvm": {"-1": 20, "1": 20},
}


@pytest.mark.parametrize("name", FILES)
def test_is_read_right_and_says_what_it_did(name):
    *facts, code, words = FILES[name]

    table = read(INPUTS / name)

    meta = table.data().meta
    assert [meta.rows, meta.features, int(np.isnan(table.data().X).sum()), table.profile.target] == facts
    assert words in notices(table)[code]


@pytest.mark.parametrize("name", CLASSES)
def test_has_its_classes(name):
    assert read(INPUTS / name).profile.classes == CLASSES[name]


@pytest.mark.parametrize(
    ("name", "column", "first"),
    [
        ("units_attached.csv", "mass", ["75", "69"]),
        ("durations.csv", "finish_time", ["2842", "2816"]),
        ("mixed_percent.csv", "share", list("12345678")),
        ("yes_or_dash.csv", "rash", ["да", "-"]),
        ("tick_or_blank.xlsx", "fever", ["no", "no", "x"]),
        ("two_digit_years.csv", "Дата рождения", ["1946-03-12", "1947-03-12"]),
        ("sparse.libsvm", "x6", ["0", "2.206"]),
        ("other_codepage.csv", "血糖", ["12.8"]),
    ],
)
def test_has_its_cells(name, column, first):
    assert cells(read(INPUTS / name))[column][: len(first)] == first


def test_values_under_a_limit_keep_their_signal():
    table = read(INPUTS / "detection_limit.csv")
    data, under = table.data(), list(table.written["troponin"])

    assert len(under) == 33
    assert data.X[under, 0].max() < np.delete(data.X[:, 0], under).min()
    assert cross_val_score(LogisticRegression(), data.X, data.y).mean() == pytest.approx(0.71, abs=0.07)


def test_codes_are_named_and_become_missing_in_their_own_columns_only():
    warnings = read(INPUTS / "gap_codes.csv").profile.warnings
    named = {each.params["names"][0]: [each.params["value"]] for each in warnings}

    assert named == {"children": [-9], "satisfaction": [99]}
    for options in ({}, {"column_gap_words": named}):
        table = read(INPUTS / "gap_codes.csv", **options)
        assert [column.missing for column in table.columns] == [8, 9, 0, 0, 0, 0]
    table = read(INPUTS / "zero_means_gap.csv", column_gap_words={"glucose": ["0"]})
    assert [column.missing for column in table.columns] == [0, 3, 0, 0]
    assert table.profile.options.gap_words == []


def test_options_overrule_the_rules_about_rows():
    assert read(INPUTS / "hidden_rows.xlsx", skip_hidden_rows=True).profile.rows == 40
    assert read(INPUTS / "summary_rows.csv", keep_all_rows=True).profile.rows == 44


def test_codes_and_false_groups_get_their_roles():
    assert features(read(INPUTS / "codes_as_numbers.csv"), "categorical") == ["zip_code"]
    assert features(read(INPUTS / "survey_three_headers.csv"), "numeric") == ["Q1", "Q2", "Q3"]
    assert roles(read(INPUTS / "false_group.csv")) == {"Sample": "id", "Label": "target"}


def test_labels_join_on_the_samples_names_unless_told_otherwise():
    files = {"source": INPUTS / "numbered_samples.tsv", "labels": INPUTS / "numbered_samples_labels.csv"}

    table = read_table(**files)

    classes = dict(zip(table.row_ids(), cells(table)["class"], strict=True))
    assert (classes["9"], classes["14"], table.profile.options.labels_key) == (
        "tumour",
        "normal",
        "sample_id",
    )
    assert cells(read_table(**files, labels_key="No"))["class"][:3] == ["tumour", "tumour", "normal"]


def test_a_gct_takes_its_classes_from_a_cls():
    table = read_table(INPUTS / "expression.gct", labels=INPUTS / "expression.cls")

    assert table.data().X.shape == (20, 100)
    assert cells(table)["class"] == ["tumour"] * 10 + ["normal"] * 10
