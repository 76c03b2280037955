"""Tables written at random in people's layouts and cell styles read back, and no real row is lost."""

import csv
import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from intan.tables.held_out import joined
from intan.tables.new_rows import new_rows
from intan.tables.table import Table
from tests.support.tables import cells, csv_of, features, notices, read, refusal, roles

WORDS = {
    "en": {
        "names": ["Sample", "class"],
        "classes": ["ill", "well"],
        "periods": ["Before", "After"],
        "measures": ["Hb", "WBC", "CRP"],
        "units": ["g/l", "cells", "mg/l"],
        "statistics": [
            ["Mean", "SD", "Min", "Max", "Total"],
            ["average", "St. dev.", "minimum", "MAX", "Sum"],
        ],
        "notes": [["Notes:"], ["", "urea was", "measured twice"], ["* weighed in", "2019"]],
        "lookalikes": ["SD", "Max", "Total", "Mean", "Total protein", "N"],
        "unmeasured": "not measured",
        "unit": ["kg", " mg/dl", "°C", " cm"],
        "tick": ["x", "yes", "✓", "+"],
        "below": ["<{}", "< {}", "≤{}", "less than {}"],
    },
    "ru": {
        "names": ["Шифр", "Диагноз"],
        "classes": ["болен", "здоров"],
        "periods": ["До", "После"],
        "measures": ["Гемоглобин", "Лейкоциты", "СРБ"],
        "units": ["г/л", "кл", "мг/л"],
        "statistics": [
            ["Среднее", "СКО", "Мин", "Макс", "Итого"],
            ["ср. знач.", "Ст. откл.", "минимум", "Максимум", "Всего"],
        ],
        "notes": [["Примечание."], ["", "мочевину", "мерили дважды"], ["* взвешено в", "2019"]],
        "lookalikes": ["Макс", "Мин", "Средний", "Сумма"],
        "unmeasured": "не изм.",
        "unit": ["кг", " ммоль/л", " мм", "мл"],
        "tick": ["х", "да", "есть", "+"],
        "below": ["<{}", "менее {}", "<={}"],
    },
}
STATISTICS = [np.mean, lambda x: np.std(x, ddof=1), np.min, np.max, np.sum]
seeds, languages = st.integers(0, 10**6), st.sampled_from(list(WORDS))


def saved(rows, kind):
    if kind == "xlsx":
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        return file.getvalue()
    mark, text = "," if kind == ";" else ".", io.StringIO()
    spelled = ([str(x).replace(".", mark) if isinstance(x, float) else x for x in row] for row in rows)
    csv.writer(text, delimiter=kind).writerows(spelled)
    return text.getvalue()


@pytest.mark.slow
@settings(max_examples=150)
@given(seeds, languages, st.sampled_from([",", ";", "\t", "xlsx"]))
def test_a_random_layout_reads_back_with_every_real_row(seed, language, kind):
    random, words = np.random.default_rng(seed), WORDS[language]
    size = int(random.integers(6, 15))
    X = random.normal(50, 9, size=(2 * size, 6)).round(2)
    ids = [f"S{at:02}" for at in range(2 * size)]
    if random.random() < 0.5:
        ids[random.choice([0, size - 1, size, -1])] = str(random.choice(words["lookalikes"]))
    body = [[name, words["classes"][at // size], *X[at].tolist()] for at, name in enumerate(ids)]
    if random.random() < 0.3:
        X[0], body[0][2:] = np.nan, [words["unmeasured"]] * 6

    names = [f"{period} {measure}" for period in words["periods"] for measure in words["measures"]]
    upper = [
        [text for period in words["periods"] for text in (period, *[period * fill] * 2)] for fill in (0, 1)
    ]
    headers = [
        [words["names"] + names],
        [words["names"] + upper[0], ["", "", *words["measures"] * 2]],
        [["", "", *upper[0]], words["names"] + words["measures"] * 2],
        [words["names"] + upper[1], ["", "", *words["measures"] * 2]],
    ]
    rows = [["Trial 7"], []] * random.integers(2) + headers[random.integers(4)]
    rows += [["", "", *words["units"] * 2]] * random.integers(2)
    labels, chosen = words["statistics"][random.integers(2)], np.flatnonzero(random.random(5) < 0.5)

    def summaries(part, name):
        return [
            [labels[at], name, *(round(float(STATISTICS[at](x[~np.isnan(x)])), 2) for x in X[part].T)]
            for at in chosen
        ]

    by_class = random.random() < 0.5
    for at, name in enumerate(words["classes"]):
        part = slice(at * size, (at + 1) * size)
        rows += body[part] + summaries(part, name * random.integers(2)) * by_class
    rows += summaries(slice(None), "") * (not by_class) + words["notes"][: random.integers(4)]

    table = read(saved([row + [""] * (8 - len(row)) for row in rows], kind))

    assert table.row_ids() == ids
    assert table.data().feature_names == names
    assert_array_equal(table.data().X, X)
    assert table.profile.classes == dict.fromkeys(words["classes"], size)


@settings(max_examples=80)
@given(seeds, languages, st.sampled_from([",", ";", "\t", "xlsx"]))
def test_random_cell_styles_read_back_and_new_rows_read_alike(seed, language, kind):
    random, words, rows = np.random.default_rng(seed), WORDS[language], 24
    unit, tick, below = (str(random.choice(words[key])) for key in ("unit", "tick", "below"))
    level, mass = random.uniform(0.6, 9, rows).round(2), random.integers(40, 99, rows)
    seconds, share = random.integers(600, 9000, rows), random.integers(2, 90, rows)
    low, ticked, bare = (random.permutation(rows) < count for count in random.integers(2, 16, 3))
    limit = "0,5" if kind == ";" else "0.5"
    columns = {
        "level": [below.format(limit) if under else x for x, under in zip(level.tolist(), low, strict=True)],
        "mass": [f"{x}{unit}" for x in mass],
        "time": [f"{x // 3600}:{x // 60 % 60:02}:{x % 60:02}" for x in seconds],
        "share": [x / 100 if plain else f"{x}%" for x, plain in zip(share.tolist(), bare, strict=True)],
        "fever": np.where(ticked, tick, "").tolist(),
        "rash": np.where(ticked[::-1], tick, "-").tolist(),
        words["names"][1]: [words["classes"][at % 2] + "." * (at % 5 == 0) for at in range(rows)],
    }

    table = read(saved([list(columns), *zip(*columns.values(), strict=True)], kind))

    read_back = cells(table)
    assert_allclose(table.values[:, :4], np.c_[np.where(low, 0.25, level), mass, seconds, share])
    assert [text == tick for text in read_back["fever"]] == ticked.tolist()
    assert read_back["rash"] == columns["rash"]
    assert not np.isnan(table.values).any()
    assert table.profile.classes == dict.fromkeys(words["classes"], 12)
    for row in random.choice(rows, 3):
        assert_allclose(new_rows(pd.DataFrame(columns).iloc[[row]], table).X[0], table.data().X[row])


X = np.random.default_rng(0).normal(size=12).round(3)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["5", "7.5", ">100", "<0"], ["5", "7.5", "101", "-1"]),
        (["4", "8.5", "<LOD", "не обнаружено"], ["4", "8.5", "2", "2"]),
        (["0.3 mg", "<0.2 mg", ">0.9 mg", "0.5mg"], ["0.3", "0.1", "1", "0.5"]),
        (["2kg", "3 kg", "800g", "1.5 кг"], ["2", "3", "0.8", "1.5"]),
        (["120 мм рт. ст.", "90 мм рт.ст.", "80", "70"], ["120", "90", "80", "70"]),
        (["6%", "7", "8%", "9"], ["6", "7", "8", "9"]),
        (["47:22", "59:01.5", "3:00", "0:05"], ["2842", "3541.5", "180", "5"]),
        (["1h 20min", "45 min", "2 ч 5 мин", "1:00:00"], ["4800", "2700", "7500", "3600"]),
        (["1", "", "", "1"], ["1", "0", "0", "1"]),
        (["x", "X", "", "х"], ["x", "x", "no", "x"]),
        (["yes", "no", "-", ""], ["yes", "no", "", ""]),
        (["ｈｉｇｈ", "high", "low", "low."], ["high", "high", "low", "low"]),
        (["1:10", "1:20", "1:40", "1:10"], None),
        (["<18", "18-30", "31-60", ">60"], None),
        (["3G", "4G", "5G", "4G"], None),
        (["1a", "2a", "2b", "3a"], None),
    ],
)
def test_cells_mean_what_people_meant(written, meant):
    assert cells(read(csv_of(v=written * 3, x=X, label="ab" * 6)))["v"] == (meant or written) * 3


def test_classes_that_look_like_amounts_stay_as_written():
    for classes in (["10mg", "20mg"], ["<=50K", ">50K"], ["0", ">2"]):
        assert set(read(csv_of(x=X, label=classes * 6)).profile.classes) == set(classes)


def test_recent_dates_may_run_into_the_future_but_births_may_not():
    year = date.today().year
    days = [f"01.03.{(year + step) % 100:02}" for step in (-2, -1, 2)]

    table = read(csv_of(visit=days, born=days, x=X[:3]))

    assert (cells(table)["visit"][2], cells(table)["born"][2]) == (f"{year + 2}-03-01", f"{year - 98}-03-01")


def test_a_category_or_a_feature_named_like_a_statistic_is_no_summary():
    assert read(csv_of(quality=["low", "average", "max"] * 4, n=[1, 2, 3] * 4, x=X)).profile.rows == 12
    texture = ",s1,s2,s3,s4\nclass,a,a,b,b\nArea,1.5,2.5,3,4\nSkew,7,5.5,6,9\nMean,8,1.5,2,3\nSD,1,2,2.5,4\n"
    assert features(read(texture), "numeric") == ["Area", "Skew", "Mean", "SD"]


def test_a_last_row_of_values_beyond_limits_is_no_footnote():
    assert read(csv_of(a=[*X, "<5"], b=[*X, "<5"])).profile.rows == 13


def test_what_was_written_is_stored_with_the_rows_that_are_kept(tmp_path):
    text = csv_of(v=[1.5, ">100", "2.5kg", "lost", 3.5], site="abaaa")
    read(text, filters=[{"column": "v", "values": ["1.5"], "action": "drop"}]).save(tmp_path)

    stored = Table.load({path.name: path for path in tmp_path.iterdir()})

    assert stored.written == {"v": {0: ">100", 2: "lost"}}
    assert stored.columns[0].notation == {"unit": "kg"}


def test_a_test_table_follows_the_training_tables_notation():
    text = csv_of(mass=["2kg", "3kg"] * 6, fever=["x", "", ""] * 4, dose=X, label="ab" * 6)
    training = read(text, column_gap_words={"dose": ["0"]})

    data, _ = joined(training, read(csv_of(mass=["500g", "900g"], fever=["", ""], dose=[0, 1.5], label="ab")))

    no = training.columns[1].levels.index("no")
    assert_allclose(data.X[-2:], [[0.5, no, np.nan], [0.9, no, 1.5]])


def test_a_filter_takes_a_rounded_number_and_a_renamed_class():
    text = csv_of(x=np.arange(12) / 7, label="ab" * 6)

    def kept(column, value):
        return read(text, rename_classes={"a": "ill"}, filters=[{"column": column, "values": [value]}])

    assert [kept(*rule).profile.rows for rule in [("x", "0.1428571"), ("x", "0,143"), ("label", "ill")]] == [
        1,
        1,
        6,
    ]
    assert "no value" in refusal(text, filters=[{"column": "x", "values": ["0.1"]}])


def test_labels_are_not_joined_on_a_row_counter_alone():
    text, labels = csv_of(id=range(1, 13), x=X), csv_of(No=range(1, 13), tube=range(50, 62), label="ab" * 6)

    assert "count the rows" in refusal(text, labels=labels)
    assert read(text, labels=labels, labels_key="No").profile.classes == {"a": 6, "b": 6}
    assert read(text, labels=csv_of(id=range(1, 13), label="ab" * 6)).profile.classes == {"a": 6, "b": 6}


def test_a_last_column_of_two_codes_is_the_target_beside_other_such_columns():
    assert roles(read(csv_of(x=X, card=[0, 0, 1] * 4, z=X**2, left=[0, 1] * 6))) == {"left": "target"}


def test_a_few_long_numbers_that_repeat_are_codes_unless_they_look_like_amounts():
    text = csv_of(
        area=[40211, 60311, 10115] * 8,
        paid=[19999, 24995, 14999, 19999] * 6,
        moment=[1_700_000_001 + at % 3 for at in range(24)],
        x=[*X, *X**2],
    )

    table = read(text)

    assert [column.type for column in table.columns] == ["categorical", "numeric", "numeric", "numeric"]
    assert cells(table)["area"][:3] == ["40211", "60311", "10115"]
    assert "“area”" in notices(table)["codes_as_categories"]
    assert "“paid” and “moment”" in notices(table)["codes_as_amounts"]
    assert read(text, types={"area": "numeric"}).columns[0].type == "numeric"


def test_an_unknown_class_is_no_missing_tick():
    labels = csv_of(id="abc", died=["yes"] * 3)

    assert read(csv_of(x=X, label=[1, ""] * 6)).profile.classes == {"1": 6}
    assert read(csv_of(id="abcd", x=X[:4]), labels=labels).profile.classes == {"yes": 3}


def test_a_summary_in_any_language_is_known_by_its_numbers():
    numbers = np.random.default_rng(1).normal(10, 2, (12, 3)).round(2)
    text = csv_of(
        id=[f"P{at}" for at in range(12)], **dict(zip("uvw", numbers.T, strict=True)), label="ab" * 6
    )
    mean, deviation = (",".join(map(str, x.round(2))) for x in (numbers.mean(0), numbers.std(0, ddof=1)))

    assert read(f"{text}Moyenne,{mean},\nÉcart-type,{deviation},\n").profile.rows == 12
    assert read(f"{text}M±m,10±1,9±2,11±1,\n").profile.rows == 12
    assert read(f"{text}Moyenne,10.5,7.25,12,\n").profile.rows == 13
