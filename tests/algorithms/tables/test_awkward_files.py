"""Each made-up file in ``inputs`` against the result that it was made to have."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from intan.tables.limits import Limits
from intan.tables.new_rows import read_new_rows
from tests.support.tables import INPUTS, cells, features, notices, read, refusal, roles

# File: rows, numeric features, categorical features, gaps, id, target, classes.
EXPECTED = {
    "excel_ru_cp1251.csv": (30, 4, ["Пол"], 3, "№", "Диагноз", {"здоров": 18, "болен": 12}),
    "excel_unicode_text.txt": (24, 4, [], 0, "Образец", "Порода", {"гранит": 8, "базальт": 8, "сланец": 8}),
    "lab_workbook.xlsx": (20, 4, [], 1, "Код", "Класс", {"годен": 12, "брак": 8}),
    "legacy_codes.xls": (24, 3, [], 0, "Шифр", "Класс", {"1": 9, "2": 8, "3": 7}),
    "dos_cp866.dbf": (20, 3, [], 2, "СКВАЖИНА", "КЛАСС", {"нефть": 11, "вода": 9}),
    "quoted_and_sparse.arff": (
        16,
        3,
        ["soil"],
        2,
        None,
        "class",
        {"None": 6, "leaf spot": 5, "rust, severe": 5},
    ),
    "three_row_header.tab": (18, 2, ["field no"], 1, "sample", "ripening", {"early": 10, "late": 8}),
    "genes_in_rows.tsv": (12, 60, [], 2, "id", "class", {"tumour": 7, "normal": 5}),
    "id_and_repeats.csv": (90, 40, [], 0, "id", "diagnosis", {"control": 45, "case": 45}),
    "pure_noise_wide.csv": (40, 500, [], 0, None, "class", {"a": 20, "b": 20}),
    "rare_classes.csv": (40, 3, [], 0, None, "class", {"None": 20, "Mild": 14, "Severe": 3, "Critical": 1}),
    "dead_columns.csv": (30, 5, [], 2, None, "class", {"yes": 15, "no": 15}),
    "no_header.txt": (60, 2, [], 0, None, None, {}),
    "cluster_labels.csv": (24, 1, [], 0, None, "class", {"A": 10, "B": 8, "C": 6}),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_is_read_right_with_no_options(name):
    table = read(INPUTS / name)

    profile, ids = table.profile, [column for column, role in roles(table).items() if role == "id"]
    assert (
        profile.rows,
        len(features(table, "numeric")),
        features(table, "categorical"),
        profile.shape.gaps,
        ids[0] if ids else None,
        profile.target,
        profile.classes,
    ) == EXPECTED[name]
    assert table.data().meta == profile.shape


@pytest.mark.parametrize("name", EXPECTED)
def test_the_guesses_given_back_as_options_read_the_same_table(name):
    guessed = read(INPUTS / name)

    told = read(INPUTS / name, **guessed.profile.options.model_dump())

    assert (cells(told), roles(told)) == (cells(guessed), roles(guessed))


def test_russian_excel_keeps_its_numbers_and_names_its_guesses():
    table = read(INPUTS / "excel_ru_cp1251.csv")

    options = table.profile.options
    assert cells(table)["Лейкоциты, кл/мкл"][0] == "9534.6"
    assert (options.encoding, options.separator, options.decimal) == ("cp1251", ";", ",")
    assert set(options.gap_words) == {"н/д", "-"}
    assert "cp1251" in notices(table)["legacy_encoding"]


def test_new_rows_are_matched_by_name_and_predicted_as_expected():
    training, path = read(INPUTS / "excel_ru_cp1251.csv"), INPUTS / "excel_ru_new_rows.csv"
    data = training.data()
    whole = ~np.isnan(data.X).any(axis=1)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(data.X[whole, :4], data.y[whole])

    new = read_new_rows(path, path.name, training, Limits())

    predicted = [data.classes[code] for code in model.predict(new.X[:, :4])]
    assert predicted == ["здоров", "болен", "болен", "здоров", "болен", "здоров"]
    assert new.ids == ["101", "102", "103", "104", "105", "106"]
    assert "Примечание" in notices(new.table)["columns_unused"]
    assert "не указан" in notices(new.table)["values_unseen"]
    assert np.isnan(new.X[4, 4])


def test_unicode_text_keeps_odd_names():
    names = features(read(INPUTS / "excel_unicode_text.txt"), "numeric")

    assert names == ["Пик #1", "Пик #2", "δ13C, ‰", 'Слой "A", µm']


def test_a_workbooks_table_is_found_between_its_title_and_footnote():
    table = read(INPUTS / "lab_workbook.xlsx")

    assert (table.profile.options.sheet, table.profile.options.header_row) == ("Данные", 3)
    assert cells(table)["Твёрдость"][table.row_ids().index("Д-03")] == "182.4"
    assert cells(table)["Плотность"][table.row_ids().index("Д-07")] == ""
    assert {"lines_above", "lines_below"} <= set(notices(table))


def test_codes_keep_their_zeros_and_dates_are_not_features():
    table = read(INPUTS / "legacy_codes.xls")

    assert (table.row_ids()[0], cells(table)["Дата"][0]) == ("0007", "2009-07-05")
    assert (table.columns[2].type, table.columns[2].role) == ("date", "ignored")


def test_a_sparse_row_is_filled_with_zeros_and_first_levels():
    table = read(INPUTS / "quoted_and_sparse.arff")

    assert [column[14] for column in cells(table).values()] == ["19.1", "0", "0.55", "peat", "None"]


def test_genes_in_rows_are_turned_and_spoiled_names_are_pointed_out():
    table = read(INPUTS / "genes_in_rows.tsv")

    assert table.row_ids() == [f"S{number:02}" for number in range(1, 13)]
    assert len(cells(table)) == 62
    assert "GENE011" in notices(table)["repeated_names"]
    assert "“1-Mar” and “2-Sep”" in notices(table)["date_names"]
    assert read(INPUTS / "genes_in_rows.tsv", transposed=False).profile.rows == 60


def test_patients_become_the_group_and_splitting_by_row_is_warned_of():
    grouped, by_row = read(INPUTS / "id_and_repeats.csv"), read(INPUTS / "id_and_repeats.csv", group="")

    assert (grouped.profile.group, grouped.profile.shape.groups) == ("patient", 30)
    assert "near_duplicates" not in notices(grouped)
    assert by_row.data().groups is None
    assert {"table_group_unused", "table_near_duplicates"} <= {note.code for note in by_row.profile.warnings}


def test_rare_classes_are_named_and_can_be_dropped():
    table = read(INPUTS / "rare_classes.csv")
    dropped = read(INPUTS / "rare_classes.csv", drop_classes=["Critical"])

    assert table.profile.shape.unlabelled == 2
    assert "“Critical” (1 row) and “Severe” (3 rows)" in notices(table)["rare_classes"]
    assert (dropped.profile.rows, dropped.profile.classes) == (39, {"None": 20, "Mild": 14, "Severe": 3})


def test_dead_columns_are_left_out_by_name():
    table = read(INPUTS / "dead_columns.csv")

    said = notices(table)
    assert features(table, "numeric") == ["x", "x (2)", "x_1", "one_off", "ratio"]
    assert "“constant”" in said["constant"]
    assert "“empty”" in said["empty_columns"]
    assert "2 infinite values in “ratio”" in said["infinities"]
    assert "“outcome_code”" in said["target_copy"]


def test_ragged_lines_are_refused_by_number_unless_the_user_skips_them():
    message = refusal(INPUTS / "ragged_rows.csv")
    table = read(INPUTS / "ragged_rows.csv", skip_bad_rows=True)

    assert "should have 4 fields, but line 6 has 5 fields and line 10 has 2 fields" in message
    assert (table.profile.rows, table.profile.shape.features, table.profile.classes) == (
        10,
        3,
        {"p": 4, "q": 6},
    )
    assert "6 and 10" in notices(table)["bad_lines"]


@pytest.mark.slow
def test_public_tables_raise_no_false_alarm(public_data):
    paths = [path for path in public_data.glob("*/*.csv*") if ".costs" not in path.name]
    paths = [path for path in paths if path.parent.name in ("uci", "clustering", "microarray")]

    for path in paths:
        table = read(path)
        assert roles(table) == {"class": "target"}, path.name
        # Some of the shapes were drawn point by point, so their order is real.
        real = {"near_duplicates"} if path.name == "house-votes.csv" else set()  # Many vote exactly alike.
        assert set(notices(table)) <= {"rare_classes", "unlabelled", "in_order", *real}, path.name
    assert len(paths) > 20


def test_bare_numbers_and_cluster_codes_give_their_known_indices():
    points, codes = read(INPUTS / "no_header.txt").data().X, read(INPUTS / "cluster_labels.csv").data()

    clusters = KMeans(3, n_init=5, random_state=0).fit_predict(points)

    assert silhouette_score(points, clusters) == pytest.approx(0.878, abs=5e-4)
    assert adjusted_rand_score(codes.y, codes.X[:, 0].astype(int)) == pytest.approx(0.7466, abs=5e-5)
