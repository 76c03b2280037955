import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from intan.tables.new_rows import new_rows
from tests.support.tables import cells, csv_of, features, notices, read, refusal, roles

ROWS = 40
RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, ROWS)).round(3)
CLASS = ["a", "b"] * (ROWS // 2)
RATINGS = np.arange(ROWS) % 5 + 1


def test_a_stray_word_becomes_a_gap_and_is_named_with_its_line():
    table = read(csv_of(x=[*X[:5], "lost", *X[6:-1], "ошибка"], y=Y))

    assert (table.columns[0].type, table.columns[0].missing) == ("numeric", 2)
    assert "“lost” in “x” on line 7" in notices(table)["stray_words"]
    assert "“ошибка” in “x” on line 41" in notices(table)["stray_words"]
    assert table.profile.warnings[0].code == "table_stray_words"


def test_a_word_far_down_a_long_column_is_found_too():
    table = read("x,y\n" + "1.5,2\n2.5,3\n" * 30_000 + "oops,4\n")

    assert "on line 60002" in notices(table)["stray_words"]


def test_grades_with_a_word_among_them_stay_categories_and_say_so():
    table = read(csv_of(doors=["2", "3", "4", "5more"] * 10, x=X))

    assert table.columns[0].levels == ["2", "3", "4", "5more"]
    assert "“5more”" in notices(table)["mixed_columns"]


@pytest.mark.parametrize(
    "values",
    [
        ["007", "010", "100"],
        ["1_1", "1_2", "11_0"],
        ["12345678901234567890", "12345678901234567891", "1"],
        ["+", "-", "++"],
        ["AA", "Aa", "aa"],
        ["None", "Mild", "unknown"],
        ["1 stage", "2 stage", "no stage"],
    ],
)
def test_values_that_only_look_like_numbers_gaps_or_twins_are_kept(values):
    assert cells(read(csv_of(v=values * 4, x=X[:12])))["v"] == values * 4


def test_classes_with_one_word_after_a_number_keep_that_word():
    assert list(read(csv_of(x=X, label=["1 стадия", "2 стадия"] * 20)).profile.classes) == [
        "1 стадия",
        "2 стадия",
    ]


def test_letter_case_is_merged_unless_the_user_keeps_it():
    text = csv_of(x=X[:5], label=["Ill", "Ill", "ILL", "well", "well"])

    assert read(text).profile.classes == {"Ill": 3, "well": 2}
    assert read(text, keep_case=True).profile.classes == {"Ill": 2, "ILL": 1, "well": 2}


def test_the_users_gap_words_replace_the_usual_ones():
    text = csv_of(x=[1.5, -999, 2.5, 3, -999], region=["NA", "EU", "NA", "EU", "none"])

    table = read(text, gap_words=["-999", "none"])

    assert "-999" in notices(read(text))["gap_code"]
    assert cells(table) == {"x": ["1.5", "", "2.5", "3", ""], "region": ["NA", "EU", "NA", "EU", ""]}


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"Class": [1, 2] * 20, "x": X}, "Class"),
        ({"x": X, "Группа": [1, 2] * 20, "z": Y}, "Группа"),
        ({"x": X, "grown": CLASS}, "grown"),
        ({"grown": CLASS, "x": X}, "grown"),
        ({"x": X, "died": [0, 1] * 20}, "died"),
        ({"x": X, "y": Y}, None),
        ({"x1": X, "y": Y}, "y"),
        ({"x": X, "SalePrice": Y}, "SalePrice"),
        ({"town": CLASS, "x": X, "Цена (руб.)": Y}, "Цена (руб.)"),
        ({"price": Y, "x": X}, None),
        ({"x": X, "died": [0, 1] * 20, "price": Y}, "died"),
        ({"Na concentration": X, "K concentration": Y}, None),
        ({"x": RANDOM.integers(0, 5, ROWS), "y": RANDOM.integers(0, 5, ROWS)}, None),
        ({"x": X, "sex": ["m", "f"] * 20}, None),
        ({"x": X, "age": RANDOM.integers(20, 80, ROWS)}, None),
    ],
)
def test_the_target_is_guessed_only_where_there_is_one(columns, target):
    assert read(csv_of(**columns)).profile.target == target


def test_a_number_that_may_be_the_target_is_named_whether_or_not_it_is_taken():
    assert "“yield”" in notices(read(csv_of(x=X, **{"yield": Y})))["target_guessed"]
    assert "“price”" in notices(read(csv_of(price=Y, x=X)))["target_possible"]
    assert "“price”" in notices(read(csv_of(price=Y, x=X, grown=CLASS)))["target_rivals"]


@pytest.mark.parametrize(
    ("values", "missing"),
    [
        ([*X[2:] + 50, 999, 999], 2),
        ([*np.abs(X[1:]) * 100, -99], 1),
        ([*X[2:], -9999, 9999], 2),
        ([*np.abs(X[1:]) * 300, 999], 0),
        ([*range(10), *[999] * 30], 0),
        ([*RATINGS[1:], 99], 1),
        ([*RATINGS[3:], 88, 99, 99], 3),
        ([*RATINGS[3:], 9, 9, 9], 3),
        ([*RATINGS[2:], -1, -1], 2),
        ([*RATINGS[2:] - 1, -9, -9], 2),
        ([*range(18, 55), 99, 99, 99], 3),
        ([*range(18, 56), -1, -1], 2),
        ([*range(34), *[-1] * 6], 6),
        ([*np.abs(X[2:]), -1, -1], 2),
        ([*range(61, 98), 99, 99, 99], 0),
        ([*range(18, 57), 99], 0),
        ([*range(37), -1, -1, -1], 0),
        ([-1, 0, 1, 0] * 10, 0),
        ([-1, 0.2, 0.6, 1] * 10, 0),
        (RATINGS - 2, 0),
        ([4, 6, 8, 4] * 10, 0),
        ([1, 3, 9, 3] * 10, 0),
        ([11, 22, 44, 88] * 10, 0),
        ([90, 95, 99, 95] * 10, 0),
        ([77, 293, 294, 295] * 10, 0),
        ([*[0] * 36, 1, 1, 1, 9], 0),
    ],
)
def test_a_far_code_is_a_gap_unless_the_user_keeps_it(values, missing):
    text = csv_of(x=Y, dose=values, label=CLASS)

    table = read(text, roles={"dose": "feature"})

    assert table.columns[1].missing == np.isnan(table.data().X).sum() == missing
    assert ("code_read_as_gap" in notices(table)) == bool(missing)
    assert np.isnan(new_rows(pd.DataFrame({"dose": values}), table).X[:, 1]).sum() == missing
    assert read(text, column_gap_words={"dose": []}).columns[1].missing == 0


def test_a_code_that_is_sure_in_one_column_is_believed_in_others():
    scale, ages = [*np.arange(ROWS - 1) % 7 + 1, 9], [*range(2, ROWS + 1), 9]

    alone, together = (read(csv_of(q1=q1, q2=scale, age=ages)) for q1 in (RATINGS, [9, 9, 9, *RATINGS[3:]]))

    assert [column.missing for column in alone.columns] == [0, 0, 0]
    assert [column.missing for column in together.columns] == [3, 1, 0]


def test_years_of_two_digits_are_no_codes():
    assert read(csv_of(year=[98, 99, *range(8)] * 4, x=X)).columns[0].missing == 0


def test_known_classes_are_not_a_feature_when_the_user_wants_no_target():
    assert roles(read(csv_of(x=X, label=CLASS), target="")) == {"label": "ignored"}


def test_a_continuous_target_has_no_classes_and_is_predicted_as_a_number():
    table = read(csv_of(x=X, price=Y), target="price")

    assert (table.profile.classes, table.data().y, table.profile.shape.features) == ({}, None, 1)
    assert "as a number" in notices(table)["continuous_target"]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("k", range(1, 41), "id"),
        ("PatientID", RANDOM.permutation(900)[:ROWS], "id"),
        ("who", [f"Ann {at}a" for at in range(ROWS)], "id"),
        ("salary", RANDOM.permutation(90_000)[:ROWS], None),
        ("subject_id", np.arange(ROWS) // 4, "group"),
        ("Номер пациента", np.arange(ROWS) // 4, "group"),
        ("leaf", [f"L{at % 10}" for at in range(ROWS)], "group"),
        ("city", [f"C{at // 4}" for at in range(ROWS)], None),
        ("patient age", np.arange(ROWS) // 4, None),
    ],
)
def test_ids_and_groups_are_told_from_features(name, values, role):
    assert roles(read(csv_of(**{name: values}, x=X, label=CLASS))).get(name) == role


def test_a_counter_is_an_id_wherever_it_stands():
    assert roles(read(csv_of(x=X, k=range(100, 140), label=CLASS)))["k"] == "id"


def test_the_user_may_overrule_any_role_and_is_warned():
    text = csv_of(id=range(ROWS), x=X, y=Y, label=CLASS)

    table = read(text, roles={"id": "feature", "y": "ignored"})

    assert features(table, "numeric") == ["id", "x"]
    assert "“id”" in notices(table)["id_as_feature"]
    assert "Only one column" in refusal(text, roles={"x": "id", "y": "id"})


def test_a_column_that_implies_the_class_is_flagged_but_a_good_feature_is_not():
    ward = ["w1", "w2", "w3", "w4"] * 10

    table = read(csv_of(x=X + np.array([0, 50] * 20), ward=ward, label=CLASS))

    assert "“ward”" in notices(table)["gives_target_away"]
    assert "“x”" not in notices(table)["gives_target_away"]


@pytest.mark.parametrize("width", [3, 10, 200])
def test_repeated_measurements_are_found_and_independent_rows_are_not(width):
    random = np.random.default_rng(width)
    independent = random.normal(size=(60, width))
    repeated = np.repeat(independent[:20], 3, axis=0) + random.normal(size=(60, width)) * width / 2000

    def said(rows):
        return notices(read(csv_of(**{f"f{at}": column.round(4) for at, column in enumerate(rows.T)})))

    assert "near_duplicates" in said(repeated)
    assert "near_duplicates" not in said(independent)
    assert "near_duplicates" not in said(np.exp(4 * independent))
    assert "near_duplicates" not in said(independent[:, :1] + independent / 100)


def test_classes_are_merged_renamed_and_dropped_by_their_names_in_the_file():
    text = csv_of(x=X, label=["a", "b", "c", "d"] * 10)

    table = read(text, rename_classes={"a": "b", "c": "a"}, drop_classes=["d"])

    assert cells(table)["label"] == ["b", "b", "a"] * 10
    assert table.profile.file_classes == dict.fromkeys("abcd", 10)
    assert "no class “e”" in refusal(text, drop_classes=["e"])


def test_filters_keep_rows_whole_and_forget_unused_levels():
    text = csv_of(id=range(6), site=list("nnssww"), dose=[1, 2, 1, "", 1, 2], label=list("abacab"))
    filters = [{"column": "site", "values": ["n", "s"]}, {"column": "dose", "values": [""], "action": "drop"}]

    table = read(text, filters=filters)

    assert (table.row_ids(), table.profile.classes) == (["0", "1", "2"], {"a": 2, "b": 1})
    assert table.columns[1].levels == ["n", "s"]
    assert "no value “e”" in refusal(text, filters=[{"column": "site", "values": ["e"]}])


GENES = "\tS1\tS2\tS3\tS4\nTP53\t1.5\t2.5\t3.5\t4.5\nMYC\t7\t5\t6\t9\n"


@pytest.mark.parametrize("header", ["sample,tissue\n", ""])
def test_labels_are_joined_by_id_and_show_that_the_table_is_on_its_side(header):
    table = read(GENES, labels=header + "s3,tumour\nS1,normal\nS9,normal\nS2,tumour\n")

    assert table.row_ids() == ["S1", "S2", "S3", "S4"]
    assert cells(table)[table.profile.target] == ["normal", "tumour", "tumour", ""]
    assert "“S4”" in notices(table)["labels_missing"]
    assert "“S9”" in notices(table)["labels_unused"]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("id,class\nA,x\nB,y\n", "No column of the labels file"),
        ("id,class\nS1,x\nS2,y\nS3,y\nS1,y\n", "different rows for “S1”"),
        ("class\nx\ny\nx\ny\n", "column of ids"),
    ],
)
def test_labels_that_cannot_be_joined_are_refused(labels, cause):
    assert cause in refusal(GENES, labels=labels)


def test_a_class_merged_down_a_sheets_rows_belongs_to_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["class", "x"])
        sheet.write_column("C3", X[:5])
        sheet.merge_range("B3:B5", "ill")
        sheet.merge_range("B6:B7", "well")

    table = read(tmp_path / "merged.xlsx")

    assert cells(table)["class"] == ["ill"] * 3 + ["well"] * 2
    assert table.profile.options.header_row == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"id": [f"sample_{row}" for row in range(40)]},
        {
            "id": [f"{'abcdefgh'[row // 5]}x_{row % 5}" for row in range(40)],
            "class": np.repeat([*"abcdefgh"], 5),
        },
        {"id": [f"P{row // 4}-{row % 4}" for row in range(40)], "family": np.arange(40) // 8},
        {"day": [f"{1 + row % 20:02}.03.{2020 + row // 20}" for row in range(40)]},
    ],
    ids=["one stem", "the stems are the classes", "there is a group", "dates"],
)
def test_no_group_is_made_of_ids_that_only_look_like_repeats(columns):
    assert "group id" not in cells(read(csv_of(**columns, x=X)))
