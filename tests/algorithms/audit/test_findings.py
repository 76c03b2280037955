import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_selection import f_classif
from sklearn.metrics import pair_confusion_matrix
from sklearn.preprocessing import TargetEncoder

from benchmarks.flawed_tables import FLAWED, SOUND, Maker
from intan import read_table
from intan.audit.giveaways import cut_sign
from intan.audit.neighbours import nearest
from intan.tables.table import Table
from tests.support.tables import roles

HARMLESS = {"id", "order", "copies"}  # These change the splits or drop a counter, and ask nothing.


def found(frame, **options):
    return {each.code for each in read_table(frame, target="class", **options).profile.findings}


@pytest.mark.parametrize("kind", FLAWED)
def test_each_flaw_is_found_under_meaningless_names(kind):
    make, reasons = FLAWED[kind]

    assert found(make(Maker(100, rows=240, width=12, effect=0))) & reasons


@pytest.mark.parametrize("kind", SOUND)
def test_sound_tables_that_resemble_them_raise_no_doubt(kind):
    assert found(SOUND[kind](Maker(100, rows=240, width=12, effect=1.2))) <= HARMLESS


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize(
    "kind", ["unmarked_repeats", "smote", "series_in_file_order", "class_cut_from_a_column"]
)
def test_units_change_no_finding(kind, unit):
    frame = FLAWED[kind][0](Maker(100, rows=240, width=6, effect=0))

    assert found(frame.assign(**frame.drop(columns="class") * unit)) == found(frame)


@pytest.mark.parametrize("unit_size", [1, 7])
def test_neighbours_in_a_long_table_are_those_of_a_full_search(unit_size):
    X, rows = np.random.default_rng(0).normal(size=(61_000, 3)).round(1), np.arange(0, 60_000, 1_500)
    units = np.arange(len(X)) // unit_size

    others, squared = nearest(X, rows, 20, units)

    distances = np.where(units[rows, None] == units, np.inf, cdist(X[rows], X, "sqeuclidean"))
    assert squared == pytest.approx(np.sort(distances)[:, :20])
    assert squared == pytest.approx(np.take_along_axis(distances, others, axis=1))
    assert (np.diff(np.sort(others)) > 0).all()


def test_second_visits_at_the_end_of_a_large_table_are_paired_with_the_first():
    table = read_table(FLAWED["second_visits_appended"][0](Maker(0, 8_000, 8, 0)), target="class")

    sets = table.audit().repeats
    assert (sets[:2_000] == sets[6_000:]).mean() > 0.98
    assert len(set(sets)) > 5_700


@pytest.mark.parametrize(("rows", "size", "scatter"), [(600, 15, 0.3), (3_000, 15, 0.3), (7_000, 2, 0.4)])
@pytest.mark.slow
def test_overlapping_objects_are_kept_whole_or_doubted_in_tables_of_any_length(rows, size, scatter):
    make = Maker(1, rows, 10, 0)
    X, y, who = make.objects(size, scatter)
    shuffled = make.random.permutation(len(y))

    audit = read_table(make.table(X[shuffled], y[shuffled]), target="class").audit()

    (_, _), (parted, together) = pair_confusion_matrix(who[shuffled], audit.repeats)
    assert audit.found("local") or together > 10 * parted


@pytest.mark.parametrize(
    ("kind", "rows", "width", "size"),
    [("visits_that_share_traits", 2_400, 6, 4), ("repeats_in_some_columns", 150, 5, 3)],
)
def test_visits_that_are_alike_in_only_some_columns_stay_together(kind, rows, width, size):
    make = Maker(2, rows, width, 0)
    make.table = lambda *parts, shuffled: Maker.table(
        make, *parts
    )  # Unshuffled, to know whose rows they are.
    table = FLAWED[kind][0](make)
    shuffled = make.random.permutation(rows)

    audit = read_table(table.iloc[shuffled].reset_index(drop=True), target="class").audit()

    (_, _), (parted, together) = pair_confusion_matrix(shuffled // size, audit.repeats)
    assert together > 10 * parted


def test_a_few_objects_of_many_rows_are_doubted_although_neighbouring_ones_share_a_class():
    make, who = Maker(3, 1_800, 8, 0), np.arange(1_800) // 100
    centres = make.noise(18)
    second = (centres[:, 0] + centres[:, 1] > 0) + 0

    assert "local" in found(make.table(centres[who] + 0.1 * make.noise(), second[who], shuffled=True))


@pytest.mark.parametrize("pattern", ["spirals", "chequerboard", "parity", "ball", "wave"])
def test_a_fine_pattern_in_a_few_columns_is_not_taken_for_repeats(pattern):
    random = np.random.default_rng(5)
    X, turn, arm = random.normal(size=(500, 4)), random.uniform(0.5, 10, 500), np.arange(500) % 2
    if pattern == "spirals":
        X[:, :2] = 0.3 * X[:, :2] + (turn * [np.cos(turn + np.pi * arm), np.sin(turn + np.pi * arm)]).T
    target = {
        "spirals": arm,
        "chequerboard": np.digitize(X[:, :2], [-0.67, 0, 0.67]).sum(axis=1) % 2,
        "parity": (X[:, :3] > 0).sum(axis=1) % 2,
        "ball": ((X[:, :3] ** 2).sum(axis=1) > 2.4) + 0,
        "wave": np.sin(4 * X[:, 0]) + 0.2 * random.normal(size=500),
    }[pattern]

    assert not found(pd.DataFrame(X).add_prefix("v").assign(**{"class": target}))


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("smooth", [0.0, 10.0, "auto"])
def test_scikit_learns_target_encoding_is_doubted_unless_other_rows_made_it(smooth, numeric):
    random = np.random.default_rng(0)
    town, y = random.integers(80, size=(2, 400, 1)), random.normal(size=(2, 400))
    y = y if numeric else (y > 0.5) + 0
    frame = pd.DataFrame(random.normal(size=(400, 3))).add_prefix("v").assign(**{"class": y[0]})

    own, others = (TargetEncoder(smooth=smooth).fit(town[at], y[at]).transform(town[0]) for at in (0, 1))

    assert found(frame.assign(w=own)) == {"encoded"}
    assert not found(frame.assign(w=others))


def test_columns_picked_on_all_rows_are_told_from_those_picked_on_other_rows():
    random, y = np.random.default_rng(0), np.arange(80) % 2
    noise, real, earlier = random.normal(size=(3, 80, 2_000)) + np.multiply.outer([0, 0.6, 0.6], y)[..., None]

    def best_of(X, judged):
        return pd.DataFrame(X[:, np.argsort(-f_classif(judged, y)[0])[:30]]).assign(**{"class": y})

    assert found(best_of(noise, noise)) == {"preselected"}
    assert not found(best_of(real, earlier))


def test_a_strong_marker_in_a_small_table_is_seldom_taken_for_a_cut():
    random, y = np.random.default_rng(0), np.arange(50) % 2

    signs = [cut_sign(random.normal(apart * y), y, surprise=9) for apart in (3, 4) * 100]

    assert signs.count("cut") < 20


@pytest.mark.parametrize("name", ["patient", "v"])
def test_codes_of_which_only_some_have_a_letter_stay_whole(name):
    make = Maker(0, 160, 5, 0)
    X, y, who = make.objects(8, 0.7)
    frame = make.table(X, y).assign(**{name: [f"{1001 + each}{'' if each % 3 else 'A'}" for each in who]})

    assert read_table(frame, target="class").profile.shape.groups == 20


def test_a_forecast_of_a_random_walk_is_doubted_however_many_its_spells():
    assert "sequence" in found(FLAWED["forecast_of_a_random_walk"][0](Maker(0, 1_000, 4, 0)))


def test_a_class_that_is_scarce_at_the_start_of_a_drift_is_doubted():
    make, time = Maker(4, 300, 10, 0), np.linspace(0, 1, 300)
    frame = make.table(make.noise() + 4 * np.outer(time, make.noise(1)), (make.random.random(300) < time) + 0)

    assert "sequence" in found(frame)


@pytest.mark.parametrize("seed", range(3))
def test_a_clock_or_a_dose_counts_wherever_it_stands_in_a_wide_table(seed):
    assert "order" in found(FLAWED["series_shuffled_with_a_clock"][0](Maker(seed, 80, 900, 0)))
    assert not found(SOUND["designed"](Maker(seed, 80, 900, 1.5)))


def test_a_number_that_may_be_an_id_is_asked_about_if_a_class_lies_in_a_band_of_it():
    make = Maker(0, 300, 5, 0)
    income = make.random.choice(10**6, 300, replace=False)
    middle = (np.abs(income - 500_000) < 250_000) ^ (make.random.random(300) < 0.1)

    assert found(make.table(make.noise(), middle + 0, income)) == {"numbering"}


def test_the_made_up_rows_are_told_from_the_real_ones():
    made_up = read_table(FLAWED["smote"][0](Maker(0, 400, 8, 0)), target="class").audit().made_up

    assert made_up[:240].mean() < 0.02
    assert made_up[240:].mean() > 0.99


def test_what_is_constant_for_a_patient_is_no_copy_of_the_class():
    make = Maker(0, 120, 5, 0)
    X, y, who = make.objects(4, 1.0)
    frame = make.table(X, y, make.random.normal(70, 9, 30).round(2)[who]).assign(patient=who)

    assert found(frame) == {"group"}


def test_an_id_and_a_group_are_settled_by_their_values_and_stored(tmp_path):
    make = Maker(0, 120, 5, 0)
    X, y, who = make.objects(4, 0.7)
    dates = pd.date_range("2020-01-01", periods=120)[::-1]
    frame = make.table(X, y).assign(p=make.random.permutation(200)[:120], q=500 + 3 * who, r=dates)

    read_table(frame, target="class").save(tmp_path)
    table = Table.load({path.name: path for path in tmp_path.iterdir()})

    assert roles(table) == {"class": "target", "p": "id", "q": "group", "r": "ignored"}
    assert table.profile.shape.groups == 30
    assert table.audit().order.tolist() == list(range(120))[::-1]
