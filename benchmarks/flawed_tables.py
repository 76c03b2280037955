"""Made-up tables with one flaw each, and sound ones that resemble them. No column's name says anything."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.feature_selection import f_classif

from intan.arrays import Floats, Ints


@dataclass
class Maker:
    """``effect`` is how far the classes lie apart in three columns, in standard deviations."""

    seed: int
    rows: int
    width: int
    effect: float

    def __post_init__(self) -> None:
        self.random = np.random.default_rng([self.seed, self.rows, self.width])

    def noise(self, rows: int | None = None) -> Floats:
        return self.random.normal(size=(rows or self.rows, self.width))

    def classes(self, rows: int | None = None, count: int = 2) -> Ints:
        return self.random.permutation(rows or self.rows) % count

    def objects(self, size: int, scatter: float) -> tuple[Floats, Ints, Ints]:
        """Rows that measure each object ``size`` times, their classes, and their objects."""
        size = min(size, self.rows // 16)
        who = np.arange(self.rows // size * size) // size
        count = who[-1] + 1
        return self.noise(count)[who] + scatter * self.noise(len(who)), self.classes(count)[who], who

    def series(self, memory: float = 0.95) -> Floats:
        return lfilter([np.sqrt(1 - memory**2)], [1, -memory], self.noise(), axis=0)

    def runs(self, count: int) -> Ints:
        return np.cumsum(self.random.permutation(self.rows) < count) % 2

    def table(self, X: Floats, y: Ints, *extra: object, shuffled: bool = False) -> pd.DataFrame:
        X = X + self.effect * np.outer(y, np.arange(self.width) < 3)
        X = np.where(np.arange(self.width) % 4 == 3, np.exp(X), X)  # Some columns are skewed.
        columns = [*X.round(3).T]
        for column in extra:
            columns.insert(self.random.integers(len(columns) + 1), column)
        frame = pd.DataFrame({f"v{at}": column for at, column in enumerate(columns)})
        frame["class"] = np.array(list("abcdef"))[y]
        return frame.iloc[self.random.permutation(len(y))].reset_index(drop=True) if shuffled else frame


Kind = Callable[[Maker], pd.DataFrame]
FLAWED: dict[str, tuple[Kind, set[str]]] = {}  # With the findings that are the right reason for a doubt.
SOUND: dict[str, Kind] = {}


def flaw(*reasons: str) -> Callable[[Kind], Kind]:
    return lambda kind: FLAWED.setdefault(kind.__name__, (kind, set(reasons)))[0]


def sound(kind: Kind) -> Kind:
    return SOUND.setdefault(kind.__name__, kind)


@flaw("id")
def shuffled_id(make: Maker) -> pd.DataFrame:
    ids = np.sort(make.random.choice(2 * make.rows, make.rows, replace=False)) + 7000
    return make.table(make.noise(), np.sort(make.classes()), ids, shuffled=True)


@flaw("id", "numbering")
def rising_id(make: Maker) -> pd.DataFrame:
    return make.table(
        make.noise(), np.sort(make.classes()), np.cumsum(make.random.integers(1, 900, make.rows))
    )


@flaw("numbering", "id", "cut")
def id_ranges(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(
        make.noise(), y, 10**7 * (1 + 2 * y) + make.random.choice(10**7, make.rows, replace=False)
    )


@flaw("group")
def patient_number(make: Maker) -> pd.DataFrame:
    X, y, who = make.objects(5, 1.2)
    return make.table(X, y, make.random.permutation(9000)[who], shuffled=True)


@flaw("group")
def patient_code_with_changing_class(make: Maker) -> pd.DataFrame:
    X, y, who = make.objects(10, 1.0)
    return make.table(X, y ^ (make.random.random(len(y)) < 0.1), [f"k{each}x" for each in who], shuffled=True)


@flaw("group")
def stems_of_ids(make: Maker) -> pd.DataFrame:
    X, y, who = make.objects(20, 1.0)
    return make.table(X, y, [f"{300 + each}_{at % 20}" for at, each in enumerate(who)], shuffled=True)


@flaw("repeats", "local")
def unmarked_repeats(make: Maker) -> pd.DataFrame:
    return make.table(*make.objects(4, 0.1)[:2], shuffled=True)


@flaw("repeats", "local", "order")
def many_loose_repeats(make: Maker) -> pd.DataFrame:
    return make.table(*make.objects(15, 0.3)[:2], shuffled=make.width >= 10)


@flaw("repeats", "local")
def second_visits_appended(make: Maker) -> pd.DataFrame:
    first, again = make.rows * 3 // 4, make.rows // 4
    X, y = make.noise(first), make.classes(first)
    return make.table(np.r_[X, X[:again] + 0.03 * make.noise(again)], np.r_[y, y[:again]])


@flaw("copies", "repeats")
def rare_class_copied(make: Maker) -> pd.DataFrame:
    half = make.rows // 2
    drawn = np.r_[np.arange(half), half + make.random.integers(half // 4, size=half)]
    return make.table(make.noise()[drawn], (drawn >= half) + 0, shuffled=True)


@flaw("oversampled")
def smote(make: Maker) -> pd.DataFrame:
    half, real = make.rows // 2, max(make.rows // 10, 12)
    y = (np.arange(half + real) >= half) + 0
    frame = make.table(make.noise(half + real), y)
    rare = frame.iloc[half:, :-1].to_numpy()
    near = np.argsort(((rare[:, None] - rare) ** 2).sum(axis=2), axis=1)[:, 1:6]
    start = make.random.integers(real, size=half - real)
    end = near[start, make.random.integers(5, size=len(start))]
    made = rare[start] + make.random.random((len(start), 1)) * (rare[end] - rare[start])
    added = pd.DataFrame(made.round(3), columns=frame.columns[:-1]).assign(**{"class": "b"})
    return pd.concat([frame, added], ignore_index=True)


@flaw("order", "sequence")
def series_in_file_order(make: Maker) -> pd.DataFrame:
    return make.table(make.series(), make.runs(make.rows // 12))


@flaw("order", "sequence")
def series_shuffled_with_dates(make: Maker) -> pd.DataFrame:
    dates = pd.date_range("2001-01-01", periods=make.rows).strftime("%Y-%m-%d")
    return make.table(
        np.cumsum(make.noise(), axis=0) / np.sqrt(make.rows / 6), make.runs(24), dates, shuffled=True
    )


@flaw("sequence")
def classes_measured_in_turn(make: Maker) -> pd.DataFrame:
    drift = np.outer(np.linspace(-1.5, 1.5, make.rows), make.random.choice([-1, 1], make.width))
    return make.table(make.noise() + drift, np.sort(make.classes()))


@flaw("batch", "site")
def batch_goes_with_class(make: Maker) -> pd.DataFrame:
    y = make.classes()
    batch = 2 * (y ^ (make.random.random(make.rows) < 0.12)) + make.classes()
    return make.table(make.noise() + 1.2 * make.noise(4)[batch], y, np.array(list("pqrs"))[batch])


@flaw("copy", "marks")
def copy_with_slips(make: Maker) -> pd.DataFrame:
    y = make.classes(count=3)
    return make.table(make.noise(), y, np.where(np.arange(make.rows) % 70 == 5, (y + 1) % 3, y) * 5)


@flaw("copy", "marks")
def subtype_of_the_class(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(make.noise(), y, np.array(list("pqrstu"))[3 * y + make.classes(count=3)])


@flaw("marks")
def zero_in_one_class(make: Maker) -> pd.DataFrame:
    y = make.classes(count=3)
    return make.table(make.noise(), y, (y > 0) * make.random.gamma(3, 5, make.rows).round(1))


@flaw("marks")
def empty_in_one_class(make: Maker) -> pd.DataFrame:
    y = (make.classes(count=5) == 0) + 0
    return make.table(make.noise(), y, np.where(y, make.random.normal(size=make.rows).round(2), np.nan))


@flaw("cut")
def class_cut_from_a_column(make: Maker) -> pd.DataFrame:
    values = make.random.lognormal(3, 0.4, make.rows).round(2)
    cuts = np.quantile(values, [[0.5], [0.8], [0.2, 0.5, 0.85]][make.seed % 3])
    return make.table(make.noise(), np.searchsorted(cuts, values), values)


@flaw("cut", "copy")
def class_cut_from_whole_numbers(make: Maker) -> pd.DataFrame:
    values = make.random.normal(55, 12, make.rows).round()
    return make.table(make.noise(), (values >= 60) + 0, values)


@flaw("marks", "joint")
def one_flag_for_each_class(make: Maker) -> pd.DataFrame:
    y = make.classes(count=4)
    return make.table(make.noise(), y, *(np.eye(4, dtype=int)[y].T))


@flaw("joint")
def class_spelled_by_three(make: Maker) -> pd.DataFrame:
    flags = make.random.integers(2, size=(5, make.rows))
    return make.table(make.noise(), (flags[:3].sum(axis=0) >= 2) + 0, *flags)


@flaw("id", "numbering")
def id_with_late_entries(make: Maker) -> pd.DataFrame:
    ids, late = (
        5000 + np.cumsum(make.random.integers(1, 60, make.rows)),
        make.random.permutation(make.rows)[:6],
    )
    ids[late] = ids[late[::-1]]
    return make.table(make.noise(), (make.random.random(make.rows) < np.linspace(0, 1, make.rows)) + 0, ids)


@flaw("repeats", "local")
def two_eyes(make: Maker) -> pd.DataFrame:
    return make.table(*make.objects(2, 0.4)[:2], shuffled=True)


@flaw("repeats", "local")
def repeats_in_some_columns(make: Maker) -> pd.DataFrame:
    X, y, _ = make.objects(3, 0.03)
    X[:, ::3] = make.noise(len(y))[:, ::3]
    return make.table(X, y, shuffled=True)


@flaw("repeats", "local", "group")
def visits_that_share_traits(make: Maker) -> pd.DataFrame:
    _, y, who = make.objects(4, 0)
    traits = make.random.normal([50, 170, 75], [15, 9, 12], (len(y), 3)).round()
    return make.table(make.noise(len(y)), y, *traits[who].T, shuffled=True)


@flaw("order", "sequence")
def series_shuffled_with_a_clock(make: Maker) -> pd.DataFrame:
    clock = (2000 + np.arange(make.rows) / 12).round(3)
    return make.table(make.series(), make.runs(make.rows // 12), clock, shuffled=True)


@flaw("order", "sequence")
def forecast_of_a_random_walk(make: Maker) -> pd.DataFrame:
    X = np.cumsum(make.noise(make.rows + 12), axis=0) / np.sqrt(make.rows / 6)
    return make.table(X[:-12], (X[12:, -1] > X[:-12, -1]) + 0)


@flaw("order", "sequence")
def class_grows_commoner(make: Maker) -> pd.DataFrame:
    time = np.linspace(0.1, 0.9, make.rows)
    return make.table(
        make.noise() + 4 * np.outer(time, make.noise(1)), (make.random.random(make.rows) < time) + 0
    )


@flaw("copy")
def copy_with_noise(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(make.noise(), y, make.random.normal(y, [0.02, 0.05, 0.1][make.seed % 3]).round(3))


@flaw("marks")
def form_empty_in_one_class(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(make.noise(), y, *np.where(y, make.random.normal(size=(9, make.rows)).round(2), np.nan))


@flaw("marks", "copy")
def gaps_filled_by_class(make: Maker) -> pd.DataFrame:
    y, values = make.classes(), pd.Series(make.random.normal(100, 20, make.rows).round(1))
    values = values.mask(make.random.random(make.rows) < 0.4)
    return make.table(make.noise(), y, values.fillna(values.groupby(y).transform("mean").round(2)))


@flaw("marks")
def most_of_the_ill_treated(make: Maker) -> pd.DataFrame:
    y = make.classes()
    treated = y * (make.random.random(make.rows) < 0.85)
    return make.table(make.noise(), y, treated * make.random.gamma(3, 9, make.rows).round())


@flaw("encoded", "copy", "marks")
def class_shares_of_a_category(make: Maker) -> pd.DataFrame:
    """Target encoding: plain, smoothed or in per cent."""
    y = make.classes()
    by_town = pd.Series(y).groupby(make.random.integers(make.rows // 4, size=make.rows))
    ill, size = by_town.transform("sum"), by_town.transform("size")
    shares = [ill / size, (ill + 2.5) / (size + 5), 100 * ill / size]
    return make.table(make.noise(), y, shares[make.seed % 3].round(4))


@flaw("preselected")
def columns_chosen_on_all_rows(make: Maker) -> pd.DataFrame:
    y, width = make.classes(count=2 + make.seed % 2), max(make.width, 20)
    X = make.random.normal(size=(make.rows, 100 * width)) + make.effect * np.outer(
        y, np.arange(100 * width) < 3
    )
    frame = pd.DataFrame(X[:, np.sort(np.argsort(-f_classif(X, y)[0])[:width])].round(3)).add_prefix("v")
    return frame.assign(**{"class": np.array(list("abc"))[y]})


@flaw("numbering", "id")
def sparse_id_of_classes_entered_in_spells(make: Maker) -> pd.DataFrame:
    ids = np.sort(make.random.choice(10**7, make.rows, replace=False))
    return make.table(make.noise(), make.runs(14), ids, shuffled=True)


@flaw("numbering", "id")
def time_stamp_as_an_id(make: Maker) -> pd.DataFrame:
    stamps = 1_600_000_000 + np.sort(make.random.choice(10**8, make.rows, replace=False))
    y = (make.random.random(make.rows) < np.linspace(0.05, 0.95, make.rows)) + 0
    return make.table(make.noise(), y, stamps * [1, 1000][make.seed % 2], shuffled=True)


@flaw("order", "sequence", "local")
def series_shuffled_with_uneven_times(make: Maker) -> pd.DataFrame:
    times = np.sort(make.random.uniform(0, 50, make.rows)).round(4)
    return make.table(make.series(), make.runs(make.rows // 12), times, shuffled=True)


@flaw("repeats", "local")
def a_hundred_rows_to_an_object(make: Maker) -> pd.DataFrame:
    who = np.arange(3_000) // 100
    return make.table(make.noise(30)[who] + 0.15 * make.noise(3_000), make.classes(30)[who], shuffled=True)


@sound
def many_weak_markers(make: Maker) -> pd.DataFrame:
    y, common = make.classes(), make.random.normal(size=(make.rows, 1)) * (make.seed % 3)
    return make.table(make.noise() + common + 6 / np.sqrt(make.rows) * y[:, None], y)


@sound
def true_risk_and_even_income(make: Maker) -> pd.DataFrame:
    risk = make.random.random(make.rows // 4).round(3)[make.random.integers(make.rows // 4, size=make.rows)]
    y = (make.random.random(make.rows) < risk) + 0
    income = (20_000 + 130_000 * (risk + make.random.random(make.rows) / 10)).round()
    return make.table(make.noise(), y, risk, income)


@sound
def strong_marker(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(make.noise(), y, make.random.normal(20 + (3 + make.seed % 2) * y).round(2))


@sound
def plain(make: Maker) -> pd.DataFrame:
    return make.table(make.noise(), make.classes())


@sound
def sorted_by_class_with_dates(make: Maker) -> pd.DataFrame:
    dates = pd.date_range("2001-01-01", periods=make.rows).strftime("%Y-%m-%d")
    return make.table(make.noise(), np.sort(make.classes(count=3)), dates, np.arange(make.rows))


@sound
def sorted_by_a_measurement(make: Maker) -> pd.DataFrame:
    y, common = make.classes(), make.random.normal(size=(make.rows, 1))
    income = (50_000 + 9_000 * (common[:, 0] + 2 * make.effect * y)).round()
    order = np.argsort(income)
    return make.table((make.noise() + common)[order], y[order], income[order])


@sound
def designed(make: Maker) -> pd.DataFrame:
    dose, kind = np.arange(make.rows) * 8 // make.rows, np.arange(make.rows) % 3
    y = (dose + make.random.normal(size=make.rows) * 2 > 3.5) + 0
    return make.table(make.noise() + 0.3 * dose[:, None], y, dose * 10, np.array(list("pqr"))[kind])


@sound
def far_apart(make: Maker) -> pd.DataFrame:
    y = make.classes(count=2 + make.seed % 2)
    return make.table(
        make.noise() + (5 + make.seed % 4) * np.outer(y, np.arange(make.width) < 1 + make.seed % 3), y
    )


@sound
def rare_class(make: Maker) -> pd.DataFrame:
    return make.table(make.noise(), (make.random.permutation(make.rows) < max(make.rows // 20, 15)) + 0)


@sound
def questionnaire(make: Maker) -> pd.DataFrame:
    y = make.classes()
    X = (
        make.noise()
        + make.random.normal(size=(make.rows, 1))
        + 1.5 * make.effect * np.outer(y, np.arange(make.width) < 3)
    )
    frame = pd.DataFrame(np.clip(X.round(), -2, 2).astype(int) + 3).add_prefix("v")
    return frame.assign(**{"class": np.array(["a", "b"])[y]})


@sound
def many_levels_and_counts(make: Maker) -> pd.DataFrame:
    y, town = make.classes(), make.random.integers(15, size=make.rows)
    age = (45 + 8 * y + make.random.normal(0, 10, make.rows)).round()
    X = make.noise() + 0.5 * make.noise(15)[town] + 0.05 * (age[:, None] - 49)
    return make.table(X, y, [f"t{each}" for each in town], age, make.random.integers(10**5, size=make.rows))


@sound
def strong_flag(make: Maker) -> pd.DataFrame:
    y = make.classes()
    return make.table(make.noise(), y, np.array(["p", "q"])[y ^ (make.random.random(make.rows) < 0.15)])
