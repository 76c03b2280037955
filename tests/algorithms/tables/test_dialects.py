"""One table saved in many ways reads back the same."""

import csv
import gzip
import io
from datetime import date, timedelta
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intan.messages import Refusal
from intan.tables import filling
from intan.tables.new_rows import new_rows
from tests.support.tables import cells, notices, read, refusal, roles

WORDS = {
    "en": (
        ["id", "taken", "colour", "class"],
        "mass, g",
        ["light red", 'the "blue"', "a;b, c"],
        ["ill", "well"],
    ),
    "ru": (
        ["Шифр", "Дата осмотра", "Окраска", "Диагноз"],
        "Масса тела, г",
        ["светло-красный", "тёмный, пятнистый", "серый"],
        ["болен", "здоров"],
    ),
}


def random_table(seed, language):
    random = np.random.default_rng(seed)
    (code, taken, colour, target), measure, colours, classes = WORDS[language]
    rows = int(random.integers(8, 30))
    table = {code: [f"P-{number:03}" for number in range(rows)]}
    for index in range(random.integers(1, 5)):
        numbers = (random.normal(size=rows) * 10.0 ** random.integers(0, 6)).round(2)
        numbers = (numbers + 0.0).tolist()  # No negative zero.
        table[f"{measure} {index}"] = [
            None if at > 3 and random.random() < 0.1 else x for at, x in enumerate(numbers)
        ]
    table[taken] = [date(2024, 1, 13) + timedelta(days=9 * at) for at in range(rows)]
    table[colour] = [colours[at % 3] for at in range(rows)]
    table[target] = [classes[at % 2] for at in range(rows)]
    return table


def spelled(value, style):
    if isinstance(value, float):
        return f"{value:,.2f}".translate(str.maketrans({",": style["thousands"], ".": style["decimal"]}))
    return value.strftime(style["date"]) if isinstance(value, date) else value or style["gap"]


def written(table, style):
    rows = [
        list(table),
        *([spelled(value, style) for value in row] for row in zip(*table.values(), strict=True)),
    ]
    rows = [[style["padding"] + cell + style["padding"] for cell in row] + style["trailing"] for row in rows]
    width = len(rows[0])
    for at, line in ((len(rows), style["footnote"]), (4, style["blank"]), (0, style["title"])):
        if line is not None:
            rows[at:at] = [[line] + [""] * (width - 1) * style["padded_notes"]]
    text = io.StringIO()
    csv.writer(
        text, delimiter=style["separator"], lineterminator=style["line_end"], quoting=style["quoting"]
    ).writerows(rows)
    return text.getvalue()


def one_of(*choices):
    return st.sampled_from(choices)


STYLES = st.builds(
    lambda marks, **style: style | dict(zip(("decimal", "thousands"), marks, strict=True)),
    marks=one_of((".", ""), (",", ""), (".", ","), (",", " "), (",", "\u00a0"), (",", "."), (".", "'")),
    separator=one_of(",", ";", "\t", "|"),
    line_end=one_of("\n", "\r\n", "\r"),
    quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    gap=one_of("", "NA", "n/a", "?", "-", "NaN", "NULL", "#N/A"),
    date=one_of(
        "%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d", "%d-%b-%y"
    ),
    padding=one_of("", " "),
    trailing=one_of([], [""]),
    title=one_of(None, "Results", "Trial 7, second visit; draft", "# exported 2024-03-01"),
    footnote=one_of(None, "Note: the scales were checked before the series."),
    blank=one_of(None, ""),
    padded_notes=st.booleans(),
)


def expected_cells(table):
    return {
        name: ["" if x is None else str(x).removesuffix(".0") for x in values]
        for name, values in table.items()
    }


@settings(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    style=STYLES,
    saved=one_of(("en", "utf-8"), ("ru", "utf-8"), ("ru", "utf-8-sig"), ("ru", "utf-16"), ("ru", "cp1251")),
    packed=st.booleans(),
)
def test_a_table_in_a_random_dialect_reads_back(seed, style, saved, packed):
    language, encoding = saved
    original = random_table(seed, language)
    content = written(original, style).encode(encoding)

    table = read(gzip.compress(content) if packed else content)

    code, taken, _, target = WORDS[language][0]
    assert cells(table) == expected_cells(original)
    assert roles(table) == {code: "id", taken: "ignored", target: "target"}


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "parquet"])
def test_other_formats_give_the_same_table(suffix, tmp_path):
    original, path = random_table(1, "ru"), tmp_path / f"table.{suffix}"
    frame = pd.DataFrame(original)
    frame.to_parquet(path) if suffix == "parquet" else frame.to_excel(
        path, index=False, startrow=2, startcol=1, engine="odf" if suffix == "ods" else "openpyxl"
    )

    table = read(path.read_bytes(), "no suffix")

    assert cells(table) == expected_cells(original)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=20), one_of(".", ","))
def test_numbers_keep_every_digit(numbers, mark):
    text = "a;b\n" + "".join(f"{number!r};0.5\n" for number in numbers).replace(".", mark)

    assert read(text, types={"a": "numeric"}).values[:, 0].tolist() == numbers


A, B, CLASS = ["1.5", "2.25", "-3", "4"], ["10", "20", "35", "41"], ["yes", "no", "yes", "no"]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\na;b;class\n1,5;10;yes\n2,25;20;no\n-3;35;yes\n4;41;no",
        "a     b  class\n1.5  10  yes\n2.25 20  no\n -3  35  yes\n  4  41  no\n",
        "a, b, class\n1.5, 10, yes\n2.25, 20, no\n−3, 35, Yes\n4, 41, no\n\x1a",
        "Name:,trial\nDate:,2024-01-01\n\na,b,class\n1.5,10,yes\n2.25,20,no\n(3),35,yes\n4,41,no\n",
        "# made by hand, in 2024\na,b,class\n1.5,10,yes\n# day two\n2.25,20,no\n-3,35,yes\n4,41,no\n",
        "a,b,class\nkg,cm,\n1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\n",
        "a,b,class\n---,---,---\n1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\n",
        "sizes,,\na,b,class\n1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\nTotal,106,\n",
        "a,b,class\n1.5,10,yes\n2.25,20,no\na,b,class\n-3,35,yes\n4,41,no\n",
        "a,b,class\n$1.50,10%,yes\n$2.25,20%,no\n-$3.00,35%,yes\n$4.00,41%,no\n",
        "a,b,class\n1.5 kg,1E1,yes\n2.25 kg,+20,no\n-3 kg,35.0,yes\n4 kg,41.,no\n",
        "a;b;class\n1,5;10;yes\n2.25;20;no\n-3;35;yes\n4,0;41;no\n",
        ",a,b,class,\n,1.5,10,yes,\n,2.25,20,no,\n,,,,\n,-3,35,yes,\n,4,41,no,\n",
        "a,b,class,\n1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\n",
        "a,b,class\n1.5,10,yes,\n2.25,20,no,\n-3,35,yes,\n4,41,no,\n",
        "C#a,C#b,cD#class\n1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\n",
        "a,b,class\n1.5,10,'yes'\n2.25,20,'no'\n-3,35,'yes'\n4,41,'no'\n",
        "| a | b | class |\n|---|---|---|\n|1.5|10|yes|\n|2.25|20|no|\n|-3|35|yes|\n|4|41|no|\n",
        "@relation r\n@attribute\ta integer\n@attribute b real\n@attribute class {yes,no}\n@data\n"
        "1.5,10,yes\n2.25,20,no\n-3,35,yes\n4,41,no\n",
    ],
)
def test_a_table_typed_by_hand_is_the_clean_table(text):
    table = read(text)

    assert cells(table) == {"a": A, "b": B, "class": CLASS}
    assert table.profile.classes == {"yes": 2, "no": 2}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,other\n6,3,other\n", ["x1", "x2", "x3"], 4),
        ("s1,?,3.5,2\ns2,4.9,3,7\ns3,7,3.2,1\n", ["x1", "x2", "x3", "x4"], 3),
        ("y,n,a\nn,y,b\ny,y,a\nn,n,b\n", ["x1", "x2", "x3"], 4),
        ("colour,shape\nred,round\nblue,flat\nred,flat\n", ["colour", "shape"], 3),
        ("400,402,404,class\n0.1,0.7,0.2,a\n0.5,0.2,0.3,b\n", ["400", "402", "404", "class"], 2),
        ("country,2019,2020,2021\nPeru,5,9,3\nChad,4,2,8\n", ["country", "2019", "2020", "2021"], 2),
        ('"a" "b"\n"r1" 1.5 2\n"r2" 3 4.5\n', ["column 1", "a", "b"], 2),
        (",0,1\n0,0.5,1.5\n1,2.5,0.25\n2,4.5,3\n", ["column 1", "0", "1"], 3),
        ("height\n1,5\n2,25\n3\n", ["height"], 3),
        ("1.5\n2.5\n3\n", ["x1"], 3),
        ("full name\nAnn Lee\nBo Chan\n", ["full name"], 2),
        ("Рост, см;Вес, кг\n1,5;2,5\n3,5;4,5\n", ["Рост, см", "Вес, кг"], 2),
        ("#,a,b\n1,2.5,3\n2,4.5,1\n", ["#", "a", "b"], 2),
        ("# a b\n1.5 2.5\n4.5 1\n3 7\n", ["a", "b"], 3),
        ("a,b,c,d,e\n1,,,,\n2,3,4,5,6\n7,8,9,1,2\n", ["a", "b", "c", "d", "e"], 3),
        ("a,b,c\n1,,\n2,,\n3,,4\n5,,\n", ["a", "b", "c"], 4),
        ("a,b\n1,2\n", ["a", "b"], 1),
        ("Exported,2024-01-01\nRows,3\na,kind\n1.5,x\n3,y\n5,x\n", ["a", "kind"], 3),
        ("A title, too\n\nhue,shape,kind\nred,round,x\nred,flat,y\n", ["hue", "shape", "kind"], 2),
        ("name,a,b,class\nAnn,1,2,x\nBob,3,4,y\n\nCy,,,x\n", ["name", "a", "b", "class"], 3),
    ],
)
def test_the_header_is_told_from_the_data(text, names, rows):
    table = read(text)

    assert (list(cells(table)), table.profile.rows) == (names, rows)


def test_an_ambiguous_number_is_named_and_the_option_settles_it():
    text = "a\tb\n1,234\t5\n2,500\t6\n"

    assert "“1,234” in “a” on line 2" in notices(read(text))["ambiguous_number"]
    assert cells(read(text, decimal=","))["a"] == ["1.234", "2.5"]
    assert cells(read(text, decimal="."))["a"] == ["1234", "2500"]
    assert "ambiguous_number" not in notices(read(text, decimal="."))


@pytest.mark.parametrize("mark", ".,")
def test_three_decimals_between_semicolons_are_decimals(mark):
    assert cells(read("a;b\n1.234;5\n2.500;6\n".replace(".", mark)))["a"] == ["1.234", "2.5"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("a\tb\n1,234\t0.5\n2,500\t6\n", 1234),
        ("a\tb\n1,234\t0,5\n2,500\t6\n", 1.234),
        ("a;b\n1,234;5\n850;6\n", 1234),
        ("a;b\n1.234;5\n850;6\n2.500;7\n12.020;9\n", 1234),
        ("a\tb\n1.125\t5\n500\t6\n", 1.125),
        ("a;b\n$1,234;5\n$2,500;6\n", 1234),
        ('a,b\n"1,234",5\n"2,500",6\n', 1234),
        ("масса\tрост\n1,234\t5\n2,500\t6\n", 1.234),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguous_number(text, first):
    table = read(text)

    assert table.values[0, 0] == first
    assert "table_ambiguous_number" not in [warning.code for warning in table.profile.warnings]


def test_an_ambiguous_number_in_a_new_row_takes_the_scale_of_training():
    small, large = (read(f"a,b\n{1.5 * scale},1\n{2.5 * scale},2\n") for scale in (1, 1000))
    row = pd.DataFrame({"a": ["1,750"], "b": [1]})

    assert [new_rows(row, training).X[0, 0] for training in (small, large)] == [1.75, 1750]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("day,left\n01/02/24,02/25/24\n03/04/24,03/30/24\n", "2024-01-02"),
        ("day,left\n01/02/24,25/02/24\n03/04/24,30/04/24\n", "2024-02-01"),
        ("day\n01/02/2024\n01/09/2024\n02/03/2024\n02/11/2024\n03/01/2024\n04/07/2024\n", "2024-01-02"),
        (
            "day\n" + "".join(f"{(at + 1) % 12 + 1}/1/{2020 + (at + 1) // 12}\n" for at in range(20)),
            "2020-02-01",
        ),
        ("day;a\n01/02/2024;5\n03/04/2024;6\n", "2024-02-01"),
        ("день,вес\n01/02/2024,5\n03/04/2024,6\n", "2024-02-01"),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguous_date(text, first):
    table = read(text)

    assert table.cells(0)[0] == first
    assert "table_ambiguous_date" not in [warning.code for warning in table.profile.warnings]


def test_an_ambiguous_date_is_named_and_the_option_settles_it():
    text = "day,a\n01/02/2024,5\n03/04/2024,6\n"

    assert "“01/02/2024” in “day” on line 2" in notices(read(text))["ambiguous_date"]
    assert cells(read(text, date_order="month_first"))["day"] == ["2024-01-02", "2024-03-04"]


@pytest.mark.parametrize("day", ["45306", "20240115", "15 января 2024 г.", "2024-01-15T03:00:00+03:00"])
def test_rarer_spellings_of_a_date(day):
    assert cells(read(f"visit date,a\n{day},1\n{day},2\n"))["visit date"] == ["2024-01-15"] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n,,\n", "empty"),
        (b"a,b,c\n", "No rows of data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        (bytes(range(256)) * 9, "not a table"),
        (b'{"a": [1, 2], "b": [3, 4]}\n{"a": [5, 6], "b": [7, 8]}\n', "not a table"),
        (b"<html><body><table>\n<tr><td>1</td></tr>\n</table></body></html>\n", "not a table"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"PAR1 and no more", "damaged"),
        (b'a,b\n1,x\n2,"y\n3,x\n4,y\n', "quotation mark on line 3"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8", "line 4 has 2 fields"),
        (b"a,b,c\ns1,2,x\ns2,5,y\ns3,y\n", "line 4 has 2 fields"),
        (b"a,b,c\n1,2\n3,4,5\n6,7,8\n", "line 2 has 2 fields"),
        (b"1,2\n3,4,5\n6,7,8\n9,1,2\n", "line 1 has 2 fields"),
        (b"a,b\n1,5,x\n2,5,y\n2,75,x\n", "line 2 has 3 fields"),
        (b"@relation r\n@attribute a {x}\n@data\nx\nz\n", "Line 5"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "ascii"}, "not text in the encoding ascii"),
        ({"encoding": "zip"}, "no text encoding"),
        ({"header_row": 9}, "Line 9"),
        ({"target": "clas"}, "nearest names are “class”"),
        ({"types": {"class": "date"}}, "no dates"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(options, cause):
    assert cause in refusal("a,class\n1,да\n2,нет\n", **options)


@settings(max_examples=200)
@given(
    st.lists(
        one_of(*',,,;\t \n\n\n"#-.()%', "1", "2", "0", "a", "class", "id", "NA", "inf", "1e999", "c"),
        max_size=40,
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        table = read("".join(pieces))
    except Refusal as refused:
        message = refused.message
    else:
        assert table.data().meta == table.profile.shape
        assert len(cells(table)) == table.profile.width
        message = None
    assert message is None or str(message) != message.code


ODD_LINES = [
    *(
        "",
        ";;",
        "a;b;class",
        "# a remark",
        "1;2",
        "1;2;3;4",
        '1;"2;x"',
        '1;2;"x\ny"',
        '"1";2;"x"',
        "1;;",
        " 1; 2 ; x",
    ),
    *('1;2;x"y"', '1;2;"x""y"', '"1"5;2;x', '"";"";""', '1;2; "x"'),
    *("NA;<5;x", "TRUE;2;x", "1_0;inf;007", "1.5;2,5;x", "0.1234567890123456789;1e-300;x", f"{10**30};2;x"),
]


@pytest.mark.slow
@settings(max_examples=60)
@given(st.dictionaries(st.integers(170, 230), one_of(*ODD_LINES), max_size=4), one_of(".", ","))
def test_the_size_of_the_blocks_changes_nothing(odd, mark):
    numbers = np.random.default_rng(0).normal(size=(240, 2)).round(6)
    lines = [odd.get(at, f"{a};{b};{'xy'[at % 2]}".replace(".", mark)) for at, (a, b) in enumerate(numbers)]
    text = "a;b;class\n" + "\n".join(lines)

    whole = read(text, skip_bad_rows=True)
    with patch.object(filling, "BLOCK_CELLS", 12), patch.object(filling, "FIRST_CELLS", 12):
        in_blocks = read(text, skip_bad_rows=True)

    assert (cells(in_blocks), in_blocks.profile) == (cells(whole), whole.profile)


@pytest.mark.parametrize(
    "words",
    [
        ("âge", "température", "guéri", "décédé"),
        ("Größe", "Länge", "grün", "weiß"),
        ("año", "presión", "sí", "niño"),
        ("età", "qualità", "più", "così"),
    ],
)
def test_a_short_western_table_keeps_its_accents(words):
    text = "{};{};class\n1;2;{}\n3;5;{}\n".format(*words)

    table = read(text.encode("cp1252"))

    assert {*cells(table), *table.profile.classes} == {*words, "class"}
