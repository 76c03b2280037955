"""Permutation importance on held-out rows, each column's direction, and partial dependence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special, stats

from intan.arrays import TIE, Floats, Ints
from intan.evaluation.effects.coefficients import linear_effects
from intan.evaluation.effects.found import Dependence, Direction, Effect, Effects, Importance
from intan.evaluation.effects.probing import ALL_UP_TO, changed, leading, responses, standard, truth_of
from intan.evaluation.fitted import FittedModel
from intan.evaluation.pipeline import inputs
from intan.evaluation.plan import LEAVING_OUT
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result
from intan.evaluation.splits import Split
from intan.evaluation.task import Task
from intan.notices import Progress, collected_notices

MOST_FITS = 5
MOST_ROWS = 2000
ENOUGH_DRAWS = 1200  # A smaller table is shuffled several times.
MOST_SHUFFLES = 4
WIDE = 2000
TWINS = 0.8
TWINS_NAMED = 5
BINS = 5
ONE_WAY = 0.5  # Three quarters of the mean answer's movement go one way.
CURVES = 6
CURVE_ROWS = 100
CURVE_CELLS = 250_000
CURVE_POINTS = np.array([0.01, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.99])
MOST_CURVE_LEVELS = 12

Columns = tuple[int, ...]


@dataclass(frozen=True)
class _OnRows(Resampling):
    """Has a task fit its model on one split's training rows."""

    rows: Ints

    @property
    def final_rows(self) -> Ints:
        return self.rows


@dataclass(frozen=True)
class _Shuffled:
    """What shuffling some columns did to each held-out row. It stays 0 in a fold that did not try them."""

    harm: Floats
    moves: Floats  # Shuffles × rows: the change of the followed answer.


def effects(task: Task, resampling: Resampling, result: Result, progress: Progress) -> Effects:
    """The candidate is fitted again on the first repeat's splits."""
    data, random = resampling.data, np.random.default_rng(resampling.plan.seed)
    splits = list(_splits(resampling))
    rows = np.sort(random.permutation(np.concatenate([each.test for each in splits]))[:MOST_ROWS])
    screened, scaled = data.X.shape[1] > ALL_UP_TO, standard(data.X)
    most = 1 if data.X.shape[1] > WIDE else min(MOST_SHUFFLES, len(resampling.fold))  # As the run repeats.
    shuffles = int(np.clip(ENOUGH_DRAWS // len(rows), 1, most))
    donors = np.array([random.permutation(len(rows)) for _ in range(shuffles)])  # Places in ``rows``.
    followed = list(range(len(data.classes))) or [0]
    followed = followed if resampling.positive is None else [resampling.positive]

    def fitted(training: Ints) -> FittedModel:
        on_rows = _OnRows(data, resampling.plan, resampling.splits, resampling.measures, training)
        with collected_notices():  # The run has given them already.
            return task.engine.fit_model(on_rows, result, result.candidate.entry.revision)

    found: dict[Columns, _Shuffled] = defaultdict(
        lambda: _Shuffled(np.zeros(len(rows)), np.zeros(donors.shape))
    )
    families: dict[int, Columns] = {}
    models = []
    for done, split in enumerate(splits):
        progress(done, len(splits) + 1)
        if not (held := np.isin(rows, split.test)).any():
            continue
        models.append((model := fitted(split.train), rows[held]))
        tried = leading(model, data, scaled)
        families |= _families(resampling, scaled, [at for at in tried if at not in families])
        sets = list(dict.fromkeys(each for at in tried for each in ((at,), families[at])))
        harms, moves = _shuffle(resampling, model, rows[held], rows[donors[:, held]], sets)
        for columns, harm, move in zip(sets, harms, moves[..., followed[0]], strict=True):
            found[columns].harm[held], found[columns].moves[:, held] = harm, move

    def effect(at: int) -> Effect:
        """A column that adds nothing to its twins goes their way: its own would be chance."""
        alone, together = found[at,], found[families[at]]
        importance = _importance(resampling, together.harm, rows, len(splits))
        has_way = importance.mean > 0 and len(followed) == 1 and at not in data.levels
        own = _importance(resampling, alone.harm, rows, len(splits))
        twins = sorted(set(families[at]) - {at}, key=lambda other: -abs(scaled[:, other] @ scaled[:, at]))
        return Effect(
            data.feature_names[at],
            importance,
            _direction(data.X[rows, at], donors, (alone if own.low > 0 else together).moves)
            if has_way
            else None,
            [data.feature_names[other] for other in twins[:TWINS_NAMED]],
            own,
        )

    items = {at: effect(at) for at in families}
    order = sorted(items, key=lambda at: (-items[at].importance.mean, -items[at].alone.mean))
    for at in order[:CURVES]:
        if items[at].importance.mean > 0:
            items[at] = replace(items[at], dependence=_dependence(resampling, models, at, followed))
    linear = linear_effects(
        resampling, models[0][0], lambda: fitted(resampling.final_rows), order[:ALL_UP_TO]
    )
    outputs = [data.classes[at] for at in followed] if data.classes else []
    return Effects([items[at] for at in order], outputs, len(rows), screened, linear)


def _splits(resampling: Resampling) -> Iterator[Split]:
    """Where one row or group is left out at a time, they are pooled into a few folds."""
    fold = resampling.fold[0]
    if resampling.folds > MOST_FITS and resampling.plan.protocol in LEAVING_OUT:
        for number in range(MOST_FITS):
            test = resampling.tested[fold[resampling.tested] % MOST_FITS == number]
            yield Split(0, resampling.data.training_rows(test), test)
    else:
        yield from map(resampling.split, range(resampling.folds))


def _families(resampling: Resampling, scaled: Floats, columns: list[int]) -> dict[int, Columns]:
    """Each column with all that are strongly correlated with it. The numbers of many levels mean nothing."""
    unordered = [at for at, levels in resampling.data.levels.items() if len(levels) > 2]
    close = np.abs(scaled[:, columns].T @ scaled) >= TWINS
    close[:, unordered] = close[np.isin(columns, unordered)] = False
    close[np.arange(len(columns)), columns] = True
    return {at: tuple(np.flatnonzero(own).tolist()) for at, own in zip(columns, close, strict=True)}


def _shuffle(
    resampling: Resampling, model: FittedModel, test: Ints, donors: Ints, sets: list[Columns]
) -> tuple[Floats, Floats]:
    """Give the test rows their donors' values, in one set of columns at a time.

    Returns the harm, sets × rows, and the answers' moves, sets × shuffles × rows × outputs.
    """
    data = resampling.data
    X, truth = inputs(model.candidate, data, test), truth_of(data, test)
    before = model.respond(X)
    variants = (changed(X, columns, data.X[np.ix_(own, columns)]) for columns in sets for own in donors)
    after = responses(model, variants).reshape(len(sets), len(donors), *before.shape)
    all_truth = truth_of(data, resampling.tested)
    unit = np.abs(all_truth).max() or 1.0  # So that no square overflows.
    variance = (all_truth / unit).var(axis=0).sum() or 1.0
    rise = (((after - truth) / unit) ** 2).mean(axis=1) - ((before - truth) / unit) ** 2
    return rise.sum(axis=2) / variance, (after - before) / unit


def _importance(resampling: Resampling, harm: Floats, rows: Ints, fits: int) -> Importance:
    """Its interval is over whole objects, wider by Nadeau and Bengio's factor for shared training rows."""
    drawn = resampling.drawn_units[np.searchsorted(resampling.tested, rows)]
    units = np.unique(drawn, return_inverse=True)[1]
    mean, sums = harm.mean(), np.bincount(units, harm - harm.mean())
    freedom, overlap = max(len(sums) - 1, 1), 1 + fits / (fits - 1) if fits > 1 else 1
    error = np.sqrt(overlap * (sums @ sums) * len(sums) / freedom) / len(rows)
    reach = special.stdtrit(freedom, 0.975) * error
    return Importance(*(round(float(each), 12) for each in (mean, mean - reach, mean + reach)))


def _direction(cells: Floats, donors: Ints, moves: Floats) -> Direction | None:
    """Of the mean answer in each fifth of the column's values, since one row's answer may jump about.

    A rise that is small beside those jumps, as in a pure interaction, goes both ways.
    """
    given, own = np.broadcast_arrays(donors, np.arange(len(cells)))
    known = ~np.isnan(cells[given] + cells[own])
    if not known.any() or (jump := np.abs(moves[known]).mean()) < TIE:
        return None
    ranks = stats.rankdata(cells, nan_policy="omit") - 0.5
    places = ranks[np.r_[given[known], own[known]]] / np.count_nonzero(~np.isnan(cells))
    bins = np.unique((BINS * places).astype(np.intp), return_inverse=True)[1]
    curve = np.bincount(bins, np.r_[moves[known], -moves[known]]) / np.bincount(bins)
    lean = (curve[-1] - curve[0]) / max(np.abs(np.diff(curve)).sum(), jump)
    return "up" if lean > ONE_WAY else "down" if lean < -ONE_WAY else "mixed"


def _dependence(
    resampling: Resampling, models: list[tuple[FittedModel, Ints]], at: int, followed: list[int]
) -> Dependence:
    data = resampling.data
    known = data.X[~np.isnan(data.X[:, at]), at]
    if levels := data.levels.get(at):
        codes, counts = np.unique(known, return_counts=True)
        values = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_CURVE_LEVELS]])
    else:
        values = np.unique(np.quantile(known, CURVE_POINTS, method="nearest"))
    each_fold = max(min(CURVE_ROWS, CURVE_CELLS // data.X.shape[1]) // len(models), 2)
    answers = []
    for model, test in models:
        X = inputs(model.candidate, data, np.random.default_rng(0).permutation(test)[:each_fold])
        answers.append(responses(model, (changed(X, [at], value) for value in values)))
    means = np.concatenate(answers, axis=1).mean(axis=1)[:, followed]
    return Dependence([levels[int(code)] for code in values] if levels else values.tolist(), means.T.tolist())
