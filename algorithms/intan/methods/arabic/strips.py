"""Bring each line of a page to the size and the baseline of the font's glyphs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from intan.arrays import Floats
from intan.methods.arabic.layout import Span
from intan.methods.arabic.matching import TemplateReader
from intan.methods.arabic.results import Box
from intan.methods.arabic.typeface import HEIGHT, SIZE

MARGIN = 12  # Blank columns at each end, for the side bearings of the outer glyphs.
LONGEST = 150 * SIZE
TRIED = 10 * SIZE  # Columns from the start of a line by which its size is judged.
LINE_HEIGHT = 1.1 * SIZE  # Of ink, as a first guess.
COARSE = 1.06 ** np.arange(-12, 8)
FINE = 1.01 ** np.arange(-3, 4)
GOOD_FIT = 0.12


@dataclass(frozen=True)
class Strip:
    """``HEIGHT`` rows of ink, and where on the page their top left corner lies."""

    ink: Floats
    left: float
    top: float
    scale: float
    misfit: float

    def box(self, left: int, right: int) -> Box:
        """Around the ink between two columns."""
        rows = np.flatnonzero(self.ink[:, left:right].max(axis=1) > 0.3)
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (0, HEIGHT)
        x, y = (max(round(edge), 0) for edge in (self.left + left / self.scale, self.top + top / self.scale))
        width, height = (max(round(side / self.scale), 1) for side in (right - left, bottom - top))
        return x, y, width, height


def strips(ink: Floats, lines: list[Span], reader: TemplateReader) -> Iterator[Strip]:
    """A line takes the size found for the fullest line, unless another suits it better, as for a heading."""
    fitters = [_Fitter(ink, line, reader) for line in lines]
    usual = max(fitters, key=lambda fitter: fitter.ink.sum()).search()
    for fitter in fitters:
        strip = fitter.strip(*fitter.best([usual[0]], (-1, 0, 1)))
        if strip.misfit > GOOD_FIT:
            strip = min(strip, fitter.strip(*fitter.search(usual[0])), key=lambda each: each.misfit)
        yield strip


class _Fitter:
    """Tries one line at scales, and at shifts in rows from where its densest row meets the joining stroke."""

    def __init__(self, page: Floats, line: Span, reader: TemplateReader) -> None:
        rows = page[line[0] : line[1]]
        columns = np.flatnonzero(rows.max(axis=0) > 0.5)
        self.ink, self.reader = rows[:, columns[0] : columns[-1] + 1], reader
        self.left, self.top = int(columns[0]), line[0]
        self.picture = Image.fromarray(self.ink.astype(np.float32))
        self.densest, self.stroke = _peak(self.ink.sum(axis=1)), _peak(reader.face.stroke)

    def search(self, likely: float | None = None) -> tuple[float, int]:
        scale, shift = self.best(COARSE * LINE_HEIGHT / len(self.ink), (-1, 0, 1))
        if likely:  # The densest row of a short line need not be its baseline.
            other = self.best([likely], range(-16, 17, 2))
            scale, shift = min((scale, shift), other, key=lambda pair: self._misfit(*pair))
        scale, shift = self.best(FINE[::3] * scale, (shift - 1, shift, shift + 1))
        return self.best(FINE * scale, [shift])

    def best(self, scales: Iterable[float], shifts: Iterable[int]) -> tuple[float, int]:
        pairs = [
            (float(min(scale, LONGEST / self.ink.shape[1])), shift) for scale in scales for shift in shifts
        ]
        return min(pairs, key=lambda pair: self._misfit(*pair))

    def strip(self, scale: float, shift: int) -> Strip:
        ink, left, top, _ = self._scaled(scale, shift, LONGEST)
        return Strip(ink, self.left + left, self.top + top, scale, self.reader.misfit(ink))

    def _misfit(self, scale: float, shift: int) -> float:
        ink, _, _, kept = self._scaled(scale, shift, TRIED)
        return 1 - kept * (1 - self.reader.misfit(ink))

    def _scaled(self, scale: float, shift: int, longest: int) -> tuple[Floats, float, float, float]:
        """The strip, its corner within the line, and the share of the ink that its rows hold."""
        height, width = self.ink.shape
        columns = max(min(round(width * scale), longest), 1)
        left, rows = max(width - columns / scale, 0), max(round(height * scale), 1)
        scaled = self.picture.resize((columns, rows), Image.Resampling.BICUBIC, (left, 0, width, height))
        down = round(self.stroke - self.densest * rows / height) + shift
        ink = np.zeros((HEIGHT, columns + 2 * MARGIN))
        whole = np.asarray(scaled).clip(0, 1)
        shown = whole[max(-down, 0) : max(HEIGHT - down, 0)]
        ink[max(down, 0) : max(down, 0) + len(shown), MARGIN:-MARGIN] = shown
        return ink, left - MARGIN / scale, -down / scale, float(shown.sum() / (whole.sum() or 1))


def _peak(profile: Floats) -> float:
    """The middle of the band of the densest rows."""
    bands, _ = ndimage.label(profile >= 0.7 * profile.max())
    return float(np.flatnonzero(bands == bands[profile.argmax()]).mean()) + 0.5
