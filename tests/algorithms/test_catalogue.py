import subprocess
import sys

import pytest
from sklearn.utils.estimator_checks import check_estimator

import intan
from intan import catalogue
from intan.messages import Refusal

OURS = [entry for entry in catalogue.entries() if entry.estimator.startswith("intan.")]
ONE_OF_EACH_CLASS = {entry.estimator: entry for entry in OURS if "sequences" not in entry.capabilities}


def by_key(entry):
    return f"{entry.task}-{entry.key}"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::intan.notices.Notice")
@pytest.mark.parametrize("entry", ONE_OF_EACH_CLASS.values(), ids=by_key)
def test_our_estimators_keep_the_scikit_learn_contract(entry):
    checks = check_estimator(entry.create(), on_skip=None, on_fail=None)

    assert {each["check_name"]: each["exception"] for each in checks if each["status"] == "failed"} == {}
    assert sum(each["status"] == "passed" for each in checks) > 30


@pytest.mark.parametrize("entry", catalogue.entries(), ids=by_key)
def test_defaults_and_search_spaces_lie_within_the_declared_bounds(entry):
    assert entry.checked(entry.defaults).keys() == entry.defaults.keys()
    for name, values in entry.search_space.items():
        assert [entry.parameter(name).checked(value) for value in values] == list(values)


@pytest.mark.parametrize("entry", OURS, ids=by_key)
def test_an_estimator_imports_by_its_class_name(entry):
    estimator = catalogue.create(entry.key, entry.task)

    assert isinstance(estimator, getattr(intan, type(estimator).__name__))


@pytest.mark.parametrize("entry", OURS, ids=by_key)
def test_our_estimators_are_seeded_by_default(entry):
    assert entry.create().get_params().get("random_state", 0) == 0


def test_reading_the_catalogue_loads_no_heavy_library():
    script = (
        "import sys; from intan import catalogue; catalogue.entries();"
        "print({'sklearn', 'numba', 'scipy', 'pandas'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_misspelt_key_is_refused_with_the_right_spelling():
    with pytest.raises(Refusal, match=r"no algorithm “fris_stolb”.*“fris_stolp”"):
        catalogue.get("fris_stolb")


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"n_neighbors": 0}, "between 1 and 1,000, not 0"),
        ({"n_neighbors": 2.5}, "whole number"),
        ({"n_neighbors": True}, "must be a number"),
        ({"n_neighbors": None}, "whole number"),
        ({"k": 3}, "no parameter “k”"),
    ],
)
def test_a_wrong_parameter_is_refused_with_the_cause(params, cause):
    with pytest.raises(Refusal, match=cause):
        catalogue.get("knn").checked(params)
