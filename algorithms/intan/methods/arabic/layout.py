"""Clean and straighten a page, and find its lines."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from intan.arrays import Floats, Mask
from intan.messages import Refusal, phrase

LEAST_CONTRAST = 0.1
GRAIN = 0.15  # Of the contrast: anything paler is paper.
SPECKLED = 2e-4  # Lone dark pixels, as a share of the page.
SLOPES = np.tan(np.radians(np.linspace(-5, 5, 201)))
LEAST_GAIN = 1.03  # In the sharpness of the rows, for which a page is turned.
LEAST_HEIGHT = 8
EDGE_BAND = 0.02  # Of the page: how near its side a scanner's shadow lies.
MOST_LINES = 100

Span = tuple[int, int]  # The first index, and one past the last.

NO_PRINT = phrase("arabic_no_print", "No lines of print were found on the page.")
TOO_MANY_LINES = phrase(
    "arabic_too_many_lines", "The page has more than {limit} lines. Cut it into parts and read each."
)


@dataclass(frozen=True)
class Page:
    grey: Floats  # As given, but straightened.
    ink: Floats  # From 0 to 1, and cleaned.
    despeckled: bool
    turned: float  # Degrees anticlockwise.


def cleaned(grey: Floats, despeckle: bool | None = None) -> Page:
    """By default only a speckled page gets the median filter, which harms thin print."""
    paper = float(np.median(grey))
    marks = np.where(_scanner_edges(np.abs(grey - paper)), 0, grey - paper)
    ink = _ink(-marks if marks.mean() <= 0 else marks)
    if despeckle is None:
        despeckle = _is_speckled(ink > 0.5)
    if despeckle:
        ink = ndimage.median_filter(ink, 3, mode="constant")
    if turned := _skew(ink > 0.5):
        grey, ink = ndimage.rotate(grey, turned, order=1, cval=paper), ndimage.rotate(ink, turned, order=1)
    return Page(grey, ink, despeckle, turned)


def lines(inked: Mask) -> list[Span]:
    """Runs of inked rows. A thin run is a row of dots, which joins the nearest line, or dirt."""
    weights = inked.sum(axis=1)
    found = runs(weights > 0)
    if not found:
        raise Refusal(NO_PRINT())
    typical = np.median(np.repeat(*zip(*((b - a, weights[a:b].sum()) for a, b in found), strict=True)))
    least = max(min(0.6 * typical, 4 * _pen_width(inked)), LEAST_HEIGHT)
    bodies = np.array([(top, bottom) for top, bottom in found if bottom - top >= least])
    if not len(bodies):
        raise Refusal(NO_PRINT())
    if len(bodies) > MOST_LINES:
        raise Refusal(TOO_MANY_LINES(limit=MOST_LINES))
    whole = bodies.tolist()
    for top, bottom in found:
        apart = np.maximum(bodies[:, 0] - bottom, top - bodies[:, 1])
        if apart.min() <= 0.6 * typical:
            line = whole[apart.argmin()]
            line[:] = min(line[0], top), max(line[1], bottom)
    return [(top, bottom) for top, bottom in whole]


def runs(flags: Mask) -> list[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _scanner_edges(contrast: Floats) -> Mask:
    """Whatever runs along a side of the page for far longer than a letter is high."""
    blots, count = ndimage.label(contrast > GRAIN * contrast.max(), np.ones((3, 3)))
    if count < 2:
        return np.zeros(contrast.shape, dtype=bool)
    heights = np.array([rows.stop - rows.start for rows, _ in ndimage.find_objects(blots)])
    solid = np.bincount(blots.ravel())[1:] >= LEAST_HEIGHT  # Specks are no measure of a letter.
    letter = np.percentile(heights[solid], 75) if solid.any() else 0
    edges = np.zeros(count + 1, dtype=bool)
    for turn in range(4):
        page = np.rot90(blots, turn)
        band = page[:, : max(round(EDGE_BAND * page.shape[1]), 1)]
        rows_met = np.unique(band * len(band) + np.arange(len(band))[:, None]) // len(band)
        edges |= np.bincount(rows_met, minlength=count + 1) > max(len(band) / 4, 4 * letter)
    edges[0] = False
    return ndimage.binary_dilation(edges[blots], iterations=2)


def _ink(darkness: Floats) -> Floats:
    if darkness.max() < LEAST_CONTRAST:
        raise Refusal(NO_PRINT())
    ink = np.minimum(darkness / np.percentile(darkness[darkness > darkness.max() / 3], 80), 1)
    return np.where(ink > GRAIN, ink, 0)


def _is_speckled(inked: Mask) -> bool:
    neighbours = ndimage.convolve(inked.astype(np.uint8), np.ones((3, 3), np.uint8), mode="constant")
    return bool((inked & (neighbours == 1)).mean() > SPECKLED)


def _pen_width(inked: Mask) -> int:
    """The commonest length of a vertical run of ink."""
    edges = np.flatnonzero(np.diff(inked.T, prepend=False, append=False))
    return int(np.bincount(edges[1::2] - edges[::2]).argmax())


def _skew(inked: Mask) -> float:
    """The angle at which the ink gathers into the fewest rows."""
    rows, columns = np.nonzero(inked)
    if not len(rows):
        return 0.0
    step = len(rows) // 50_000 + 1
    rows, columns = rows[::step] + inked.shape[1], columns[::step]
    sharpness = np.array(
        [np.square(np.bincount((rows - slope * columns).round().astype(int))).sum() for slope in SLOPES]
    )
    if sharpness.max() < LEAST_GAIN * sharpness[len(SLOPES) // 2]:
        return 0.0
    return round(float(np.degrees(np.arctan(SLOPES[sharpness.argmax()]))), 2)
