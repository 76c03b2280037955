"""The template reader: the cheapest way to cover a strip with the font's glyphs, by dynamic programming."""

import numpy as np
from numba import njit
from scipy import ndimage

from intan.arrays import Floats, Ints, Singles
from intan.methods.arabic.results import Found
from intan.methods.arabic.typeface import SIGNS, Typeface

BLUR = 1.0
LETTER_COST, SIGN_COST = 1.0, 2.0  # In doubt, an upright stroke is an alef and not the digit one.
STRETCH_COST = 0.5
SKIP = -1


class TemplateReader:
    def __init__(self, face: Typeface) -> None:
        self.face = face
        templates = [_prepared(glyph.ink) for glyph in face.glyphs]
        self.columns = np.ascontiguousarray(np.hstack(templates).T)
        self.starts = np.cumsum([0, *(template.shape[1] for template in templates)])
        self.joins = np.array([(glyph.joins_right, glyph.joins_left) for glyph in face.glyphs], dtype=np.intp)
        fees = [SIGN_COST if glyph.text in SIGNS else LETTER_COST for glyph in face.glyphs]
        self.own_costs = np.array([np.square(template).sum() for template in templates]) + fees

    def misfit(self, strip: Floats) -> float:
        """The cost of the best cover for each unit of squared ink: 0 is perfect, and 1 explains nothing."""
        return self._cover(strip)[0]

    def read(self, strip: Floats) -> list[Found]:
        found: list[Found] = []
        for index, start, end in self._cover(strip)[1][::-1].tolist():
            glyph, right = self.face.glyphs[index], strip.shape[1] - start
            apart = not found or (not glyph.joins_right and found[-1].left - right >= self.face.space / 2)
            found.append(Found(glyph.text, strip.shape[1] - end, right, apart))
        return found

    def _cover(self, strip: Floats) -> tuple[float, Ints]:
        line = _prepared(strip)
        energy = np.square(line, dtype=np.float64).sum(axis=0)
        before = np.concatenate([[0], energy.cumsum()])
        differences = _differences(self.columns @ line, before, self.starts, self.own_costs)
        cost, path = _cheapest_path(differences, energy, np.diff(self.starts), self.joins)
        return (float(cost / energy.sum()) if energy.any() else 1.0), path


def _prepared(ink: Floats) -> Singles:
    """Blurred, and mirrored so that columns count in the direction of reading."""
    return ndimage.gaussian_filter(ink[:, ::-1].astype(np.float32), BLUR, mode="nearest")


@njit(cache=True)
def _differences(products: Singles, before: Floats, starts: Ints, own_costs: Floats) -> Floats:
    """The squared difference of each template from the line at each column, as t² − 2tl + l².

    ``before`` is the line's l² summed up to each column, and up to its end.
    """
    length = len(before) - 1
    costs = np.full((len(own_costs), length), np.inf)
    for glyph in range(len(own_costs)):
        width = starts[glyph + 1] - starts[glyph]
        cost = costs[glyph, : max(length - width + 1, 0)]
        for column in range(len(cost)):
            cost[column] = own_costs[glyph] + before[column + width] - before[column]
        for offset in range(width):
            product = products[starts[glyph] + offset, offset:]
            for column in range(len(cost)):
                cost[column] -= 2 * product[column]
    return costs


@njit(cache=True)
def _cheapest_path(costs: Floats, energy: Floats, widths: Ints, joins: Ints) -> tuple[float, Ints]:
    """Over the states (column, joined or not). Gives each glyph with its two columns, the last one first."""
    length = len(energy)
    best = np.full((length + 1, 2), np.inf)
    last_glyph = np.full((length + 1, 2), SKIP)
    came_from = np.zeros((length + 1, 2), np.intp)
    best[0, 0] = 0
    for column in range(length):
        for joined in range(2):
            cost = best[column, joined] + (energy[column] / 2 + STRETCH_COST if joined else energy[column])
            if cost < best[column + 1, joined]:
                best[column + 1, joined] = cost
                last_glyph[column + 1, joined], came_from[column + 1, joined] = SKIP, column
        for glyph in range(len(widths)):
            cost, joined = best[column, joins[glyph, 0]] + costs[glyph, column], joins[glyph, 1]
            for end in range(column + widths[glyph] - 1, min(column + widths[glyph], length) + 1):
                if cost < best[end, joined]:
                    best[end, joined], last_glyph[end, joined], came_from[end, joined] = cost, glyph, column

    path = np.empty((length, 3), np.intp)
    count, column, joined = 0, length, 0
    while column:
        glyph, start = last_glyph[column, joined], came_from[column, joined]
        if glyph != SKIP:
            path[count, 0], path[count, 1], path[count, 2] = glyph, start, column
            count, joined = count + 1, joins[glyph, 0]
        column = start
    return best[length, 0], path[:count]
