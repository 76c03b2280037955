"""The morphological reader, after Shalymov (2009): cut at the thin joins, then look up each cut's shape.

The rule also cuts inside some letters, such as between the teeth of a sin. So the font's glyphs are cut
by the same rule, and a letter is recognised as a run of cuts.
"""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Mask
from intan.methods.arabic.layout import runs
from intan.methods.arabic.results import Features, Found
from intan.methods.arabic.typeface import SIGNS, Glyph, Typeface
from intan.methods.pictures.shapes import HAMZA, CharacterShape, describe

THICK = 1.5  # Of the joining stroke: a letter has a column with more ink than this.
WORD_SPACE = 0.85  # Of a space.
# In the order of ``CharacterShape.numbers``.
WEIGHTS = np.array([3, 1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5, 1.5])
WRONG_JOIN, LEFT_OUT, RARE = 2.0, 8.0, 1.0


@dataclass(frozen=True)
class Cut:
    left: int
    right: int
    shape: CharacterShape
    joins_right: bool
    joins_left: bool
    space: int  # Blank columns on its right.


class MorphologicalReader:
    def __init__(self, face: Typeface) -> None:
        self.space = face.space
        rows = np.flatnonzero(face.stroke > face.stroke.max() / 2)
        self.stroke, self.band = len(rows), slice(max(rows[0] - 1, 0), rows[-1] + 2)
        self.known = [(glyph, _numbers(self.cuts(glyph.ink > 0.5))) for glyph in face.glyphs]

    def cuts(self, inked: Mask) -> list[Cut]:
        """From the right. Sub-words are runs of inked columns, and are cut where only the stroke remains."""
        thickness = inked.sum(axis=0)
        off_stroke = thickness > inked[self.band].sum(axis=0)
        cuts, previous = [], inked.shape[1]
        for start, end in reversed(runs(thickness > 0)):
            spans = [(start + left, start + right) for left, right in runs(off_stroke[start:end])]
            spans = [span for span in spans if thickness[slice(*span)].max() > THICK * self.stroke]
            for place, (left, right) in enumerate(reversed(spans or [(start, end)])):
                shape, space = describe(inked[:, left:right]), 0 if place else previous - end
                cuts.append(Cut(left, right, shape, place > 0, place < len(spans) - 1, space))
            previous = start
        return cuts

    def read(self, strip: Floats) -> list[Found]:
        cuts = self.cuts(strip > 0.5)
        found: list[Found] = []
        for glyph, parts in self._cheapest(cuts):
            apart = not found or parts[0].space >= WORD_SPACE * self.space
            found.append(Found(glyph.text, parts[-1].left, parts[0].right, apart, _features(parts)))
        return found

    def _cheapest(self, cuts: list[Cut]) -> list[tuple[Glyph, list[Cut]]]:
        """Group the cuts into glyphs so that their features differ least from the font's."""
        seen = _numbers(cuts)
        joins = np.array([(cut.joins_right, cut.joins_left) for cut in cuts])
        costs = np.array([_costs(glyph, known, seen, joins) for glyph, known in self.known])
        sizes = np.array([len(known) for _, known in self.known])
        best = np.full(len(cuts) + sizes.max() + 1, np.inf)
        best[len(cuts)] = 0
        chosen: dict[int, int] = {}
        for start in reversed(range(len(cuts))):
            totals = costs[:, start] + best[start + sizes]
            best[start] = min(totals.min(), best[start + 1] + LEFT_OUT)
            if best[start] == totals.min():
                chosen[start] = int(totals.argmin())
        groups, end = [], 0
        for start, index in sorted(chosen.items()):
            if start >= end:
                end = start + sizes[index]
                groups.append((self.known[index][0], cuts[start:end]))
        return groups


def _numbers(cuts: list[Cut]) -> Floats:
    return np.array([cut.shape.numbers for cut in cuts])


def _costs(glyph: Glyph, known: Floats, seen: Floats, joins: Mask) -> Floats:
    """Of the glyph, if it began at each cut."""
    costs = np.full(len(seen), np.inf)
    if (count := len(seen) - len(known) + 1) > 0:
        costs[:count] = sum(np.abs(seen[at : at + count] - row) @ WEIGHTS for at, row in enumerate(known))
        costs[:count] += WRONG_JOIN * (joins[:count, 0] != glyph.joins_right)
        costs[:count] += WRONG_JOIN * (joins[-count:, 1] != glyph.joins_left)
    return costs + RARE * (glyph.text in SIGNS)


def _features(parts: list[Cut]) -> Features:
    holes, left, right, up, down = np.sum([part.shape.shape_class for part in parts], axis=0).tolist()
    marks = [part.shape.marks for part in parts]
    return Features(holes, (left, right, up, down), sum(n for n in marks if n != HAMZA), HAMZA in marks)
