"""A picture of one character as a row of numbers, whatever its size, margins and colours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from intan.arrays import Floats, Mask
from intan.messages import Refusal, phrase
from intan.methods.pictures.shapes import TOUCHING, describe

SIDE = 16
ROOM = 1.15  # The square's side over the character's longer one.
BLUR = 0.8  # In pixels of the square, so that thin strokes which nearly coincide are near.
LEAST_CONTRAST = 0.05  # Of the range from black to white.
INKED = 0.4  # Below a half, so that the paler parts of a stroke do not break it.
SPECK = 0.015  # Of the largest piece of ink. A letter's dot is several times that.
PIECES_WEIGHT = 0.2  # Small, since a character may be in pieces too.
SHAPE_SIDES = (48, 128)  # Shapes are read at a size between these.

PIXEL_NAMES = [f"pixel {row + 1}:{column + 1}" for row in range(SIDE) for column in range(SIDE)]

BLANK = phrase("picture_blank", "The picture is blank.")

SHAPE_NAMES = [
    "holes",
    *(f"opens {side}" for side in ("left", "right", "up", "down")),
    "form",
    *(f"corner {corner}" for corner in ("top left", "top right", "bottom left", "bottom right")),
    "dots",
    "hamza",
    *(f"marks {place}" for place in ("above", "middle", "below")),
]


def character(grey: Floats, others: float = 0) -> Floats:
    """Greys from 0 to 1 as ink from 0 to 1, cropped and without specks. The ink may be dark or light.

    ``others`` is the ``usual_paper`` of the pictures that came with it. It counts if there is no margin.
    """
    lightness = light_paper(grey)
    ink = (grey - grey.min()) / np.ptp(grey)
    if lightness + others * (np.ptp(_border(ink)) > INKED) >= 0:
        ink = 1 - ink
    paper = np.median(ink[ink <= 0.5])
    ink = np.maximum(ink - paper, 0) / (1 - paper)
    pieces, _ = ndimage.label(ink > INKED, TOUCHING)
    sizes = np.bincount(pieces.ravel())
    sizes[0] = 0
    kept = (sizes >= SPECK * sizes.max())[pieces]
    ink[(pieces > 0) & ~kept] = 0
    return ink[ndimage.find_objects(kept.astype(np.int8))[0]]


def pixel_features(ink: Floats) -> Floats:
    """A cropped character, in a square of ``SIDE`` pixels with its proportions kept.

    It is centred by its mass, which one stray stroke moves far less than it moves the box.
    """
    centres, square = ndimage.center_of_mass(ink), ROOM * max(ink.shape)
    down, across = (
        _coverage(length, centre, square) for length, centre in zip(ink.shape, centres, strict=True)
    )
    scaled = ndimage.gaussian_filter(down @ ink @ across.T, BLUR, mode="constant")
    return (scaled / scaled.max()).ravel()


def shape_features(ink: Floats) -> Floats:
    """Of a cropped character, in the order of ``SHAPE_NAMES``."""
    return np.array(describe(_binary(ink)).numbers, dtype=np.float64)


def hand_traits(ink: Floats) -> Floats:
    """What tells who wrote, whatever the character: the width of the pen, and the slant."""
    outline = np.hypot(*np.gradient(np.pad(ink, 1))).sum()
    down, across = (
        np.arange(length) - centre
        for length, centre in zip(ink.shape, ndimage.center_of_mass(ink), strict=True)
    )
    return np.array([np.log(ink.sum() / outline), down @ ink @ across / (down**2 @ ink.sum(axis=1) + 1)])


def light_paper(grey: Floats) -> float:
    """Positive if the lighter shade seems to be the paper.

    Paper prevails, in the picture and along its border, and a character that reaches the border cuts it up.
    """
    if np.ptp(grey) < LEAST_CONTRAST:
        raise Refusal(BLANK())
    light = (grey - grey.min()) / np.ptp(grey) > 0.5
    cut_up = np.log2(_outer_pieces(light) / _outer_pieces(~light))
    return float(light.mean() + _border(light).mean() - 1 + PIECES_WEIGHT * cut_up)


def usual_paper(papers: list[float]) -> float:
    """From their ``light_paper``: ±1 if all pictures agree, and soon near 0 if they do not."""
    agreement = sum(papers) / (sum(map(abs, papers)) or 1)
    return agreement * abs(agreement)


def _outer_pieces(shade: Mask) -> int:
    pieces, _ = ndimage.label(shade, TOUCHING)
    sizes = np.bincount(pieces.ravel())[np.setdiff1d(_border(pieces), 0)]
    return max(int((sizes >= shade.size / 200).sum()), 1)


def _border(picture: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _coverage(length: int, centre: float, square: float) -> Floats:
    """``SIDE`` × ``length``: how much of each old pixel lies in each new one."""
    edges = centre + 0.5 + np.linspace(-square / 2, square / 2, SIDE + 1)
    return np.diff(np.clip(edges[:, None] - np.arange(length), 0, 1), axis=0)


def _binary(ink: Floats) -> Mask:
    least, most = SHAPE_SIDES
    if max(ink.shape) < least:  # Greys tell where the edge runs within a pixel.
        ink = ndimage.zoom(ink, least / max(ink.shape), order=1, mode="nearest", grid_mode=True)
        return ink > INKED * ink.max()
    step = -(-max(ink.shape) // most)
    for axis, length in enumerate(ink.shape):  # The darkest of each block, so that thin strokes survive.
        ink = np.maximum.reduceat(ink, np.arange(0, length, step), axis)
    return ink > INKED
