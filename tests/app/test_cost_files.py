import pandas as pd
import pytest

from intan.messages import Refusal
from intan.tables.limits import Limits
from intan.tasks.classification.cost_files import read_costs

CLEAN = [
    {"feature": "age", "cost": 1},
    {"feature": "Na", "cost": 7.27, "group": "blood", "group_cost": 2.1},
    {"feature": "глюкоза", "cost": 17.61, "group": "blood", "group_cost": 2.1},
]
WITHOUT_FEES = [{"feature": item["feature"], "cost": item["cost"]} for item in CLEAN]


def read(folder, text, encoding="utf-8"):
    (folder / "costs.csv").write_text(text, encoding=encoding)
    return read_costs(folder / "costs.csv", "costs.csv", Limits())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("feature,cost,group,group_cost\nage,1,,\nNa,7.27,blood,2.1\nглюкоза,17.61,blood,2.1\n", CLEAN),
        ("Признак;Цена, руб.;Группа;Общая плата\nage;1;;\nNa;7,27;blood;2,1\nглюкоза;17,61;Blood;\n", CLEAN),
        ("Group,Fee,Test,Price\n-,-,age,1\nblood,2.1,Na,7.27\nblood,2.1,глюкоза,17.61\n", CLEAN),
        ("what,how much,panel,setup\nage,1,,\nNa,7.27,blood,2.1\nглюкоза,17.61,blood,2.1\n", CLEAN),
        ("age,1\nNa,7.27\nглюкоза,17.61\n", WITHOUT_FEES),
        ("feature,cost\nage,$1.00\nNa,$7.27\nглюкоза,$17.61\n", WITHOUT_FEES),
        ("feature\tnote\tcost\nage\task\t1\n\nNa\t\t7.27\nглюкоза\tfasting\t17.61\n", WITHOUT_FEES),
    ],
)
def test_costs_as_people_save_them_read_as_the_clean_ones(tmp_path, text, expected):
    assert read(tmp_path, text) == expected


def test_a_workbook_of_costs_is_read(tmp_path):
    pd.DataFrame(CLEAN).to_excel(tmp_path / "costs.xlsx", index=False)

    assert read_costs(tmp_path / "costs.xlsx", "costs.xlsx", Limits()) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("feature,cost\nage,1\nsex,\nbmi,2\n", "cost of “sex”"),
        ("feature,cost\nage,1\nsex,dear\nbmi,2\n", "cost of “sex”"),
        ("feature,cost\nage,1\nage,2\n", "“age” has two costs"),
        ("feature,cost,setup\nage,1,0\nsex,2,1\n", "needs the columns"),
        ("feature,cost,note,year\nage,1,ask,0\nsex,2,ask,1\n", "needs the columns"),
        ("a,b,c\n1,2,3\n4,5,6\n", "needs the columns"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, text)
