"""What pushed one prediction up and down: Shapley values, sampled against the training rows."""

from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats
from intan.data import Data
from intan.evaluation.effects.found import Push, Reasons
from intan.evaluation.effects.probing import leading, responses
from intan.evaluation.fitted import FittedModel
from intan.evaluation.pipeline import inputs
from intan.messages import Refusal, phrase
from intan.tables.new_rows import NewRows

WALKS = 200
FEWEST_WALKS = 20
WALK_CELLS = 250_000

NO_SUCH_ROW = phrase("reasons_no_row", "There is no row {row}: the rows are numbered from 1 to {count}.")


def reasons(model: FittedModel, data: Data, new: NewRows, row: int, seed: int = 0) -> Reasons:
    """For the new row with this number, from 1, and the class that it is given or its value.

    A walk turns a training row into the new one, a column at a time in a random order, and credits each
    column with the change of the answer. Each order is also walked backwards.
    """
    if not 1 <= row <= len(new.X):
        raise Refusal(NO_SUCH_ROW(row=row, count=len(new.X)), "row")
    random, x = np.random.default_rng(seed), new.X[row - 1]
    columns = leading(model, data)
    players = np.full(len(x), len(columns))  # The last player is all the other columns.
    players[columns] = np.arange(len(columns))
    count = int(np.clip(WALK_CELLS // len(x), FEWEST_WALKS, WALKS))
    starts = np.tile(inputs(model.candidate, data, random.permutation(model.rows)[:count]), (2, 1))
    turns = np.argsort(random.random((len(starts) // 2, players.max() + 1)), axis=1)
    turns = np.vstack([turns, players.max() - turns])

    def steps() -> Iterator[Floats]:
        by_column = turns[:, players]
        for done in range(players.max() + 2):
            yield np.where(by_column < done, x, starts)

    given = int(model.decide(x[None]).labels[0]) if model.classes else 0
    answers = responses(model, steps())[:, :, given]
    pushes = np.take_along_axis(np.diff(answers, axis=0).T, turns, axis=1).mean(axis=0).tolist()

    def cell(at: int) -> float | str | None:
        return None if np.isnan(x[at]) else data.levels[at][int(x[at])] if at in data.levels else float(x[at])

    items = [Push(data.feature_names[at], cell(at), push) for at, push in zip(columns, pushes, strict=False)]
    items.sort(key=lambda each: -abs(each.push))
    items += [Push(None, None, push) for push in pushes[len(columns) :]]
    towards = model.classes[given] if model.classes else None
    return Reasons(towards, float(answers[0].mean()), float(answers[-1].mean()), items)
