"""The holes, concavities, form, corners and marks of one character, after Shalymov (2009).

The *body* is the largest connected piece of ink, and every other piece is a *mark*.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from intan.arrays import Ints, Mask

SQUARE = (0.75, 1.33)  # Of width over height.
CORNER = 0.2  # Of each side.
LEAST_REGION = 0.01  # Of the body's box: a smaller concavity is a ragged edge.
HAMZA_FILL = 0.55  # Dots fill more of their box than a hooked stroke does.
TOUCHING = np.ones((3, 3), dtype=bool)
SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))  # Left, right, up and down, as steps in rows and columns.
DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class ShapeClass(NamedTuple):
    """The number of holes, and of concavities that open to each side."""

    holes: int
    left: int
    right: int
    up: int
    down: int


class Form(IntEnum):
    LONG = 1  # Wider than tall.
    SQUARE = 2
    COMPRESSED = 3


class Place(IntEnum):
    NONE = 0
    ABOVE = 1
    MIDDLE = 2
    BELOW = 3


HAMZA = 4


@dataclass(frozen=True)
class CharacterShape:
    shape_class: ShapeClass
    form: Form
    corners: tuple[bool, ...]  # Whether inked: top left, top right, bottom left, bottom right.
    marks: int  # 0 to 3 dots, or HAMZA.
    mark_place: Place

    @property
    def numbers(self) -> list[int]:
        """Holes; four concavities; form; four corners; dots; hamza; marks above, in the middle and below."""
        hamza = self.marks == HAMZA
        places = [self.mark_place == place for place in (Place.ABOVE, Place.MIDDLE, Place.BELOW)]
        return [*self.shape_class, self.form, *self.corners, 0 if hamza else self.marks, hamza, *places]


def describe(ink: Mask) -> CharacterShape:
    """Describe a picture in which True is ink. Margins do not matter, but there must be some ink."""
    body, marks = body_and_marks(ink)
    box = cropped(body)
    return CharacterShape(shape_class(box), form(box), corners(box), mark_count(marks), _place(body, marks))


def cropped(ink: Mask) -> Mask:
    return ink[ndimage.find_objects(ink.astype(np.int8))[0]]


def body_and_marks(ink: Mask) -> tuple[Mask, Mask]:
    pieces, _ = ndimage.label(ink, TOUCHING)
    body = pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()
    return body, ink & ~body


def shape_class(body: Mask) -> ShapeClass:
    holes, concavities = regions(body)
    return ShapeClass(ndimage.label(holes)[1], *(ndimage.label(side)[1] for side in concavities))


def regions(body: Mask) -> tuple[Mask, list[Mask]]:
    """The pixels of the holes, and of the concavities that open left, right, up and down.

    A concavity is a connected patch of paper that lies between two strokes of a row or column.
    It opens to the side by which most of its rays, eight from each pixel, escape.
    """
    holes = ndimage.binary_fill_holes(body) & ~body
    blocked = {step: _blocked(body, step) for step in SIDES + DIAGONALS}
    left, right, up, down = (blocked[step] for step in SIDES)
    patches, count = ndimage.label((left & right | up & down) & ~body & ~holes)
    votes = np.zeros((len(SIDES), count + 1))
    for step, stopped in blocked.items():
        escapes = np.bincount(patches[~stopped], minlength=count + 1)
        votes += np.outer(np.maximum(np.dot(SIDES, step), 0) / np.dot(step, step), escapes)
    large = np.bincount(patches.ravel()) >= LEAST_REGION * body.size
    large[0] = False
    opening = np.where(large, votes.argmax(axis=0), -1)[patches]
    return holes, [opening == side for side in range(len(SIDES))]


def form(body: Mask) -> Form:
    """Of a cropped body."""
    ratio = body.shape[1] / body.shape[0]
    return Form.LONG if ratio > SQUARE[1] else Form.COMPRESSED if ratio < SQUARE[0] else Form.SQUARE


def corners(body: Mask) -> tuple[bool, ...]:
    """Of a cropped body."""
    tall, wide = (max(1, round(CORNER * side)) for side in body.shape)
    return tuple(
        bool(body[rows, columns].any())
        for rows in (slice(tall), slice(-tall, None))
        for columns in (slice(wide), slice(-wide, None))
    )


def mark_count(marks: Mask) -> int:
    """Dots, up to three, or HAMZA. Two dots that have run together are known by their length."""
    pieces, _ = ndimage.label(marks, TOUCHING)
    dots = 0
    for number, box in enumerate(ndimage.find_objects(pieces), 1):
        piece = pieces[box] == number
        if piece.shape[1] >= 1.6 * piece.shape[0]:
            dots += 2
        elif min(piece.shape) > 3 and piece.mean() < HAMZA_FILL:
            return HAMZA
        else:
            dots += 1
    return min(dots, 3)


def _place(body: Mask, marks: Mask) -> Place:
    """Marks are in the middle when they lie within the middle third of the body's height."""
    if not marks.any():
        return Place.NONE
    rows: Ints = np.flatnonzero(body.any(axis=1))
    height = (np.nonzero(marks)[0].mean() + 0.5 - rows[0]) / (rows[-1] + 1 - rows[0])
    return Place.ABOVE if height < 1 / 3 else Place.BELOW if height > 2 / 3 else Place.MIDDLE


def _blocked(body: Mask, step: tuple[int, int]) -> Mask:
    """Where a ray in this direction meets ink. Each round doubles the distance looked over."""
    height, width = body.shape
    met = body.copy()
    if all(step):  # Thickened, or the ray would slip between the pixels of a thin diagonal stroke.
        met[1:] |= body[:-1]
    for power in range(max(body.shape).bit_length()):
        down, across = step[0] << power, step[1] << power
        if abs(down) < height and abs(across) < width:
            here = np.s_[max(-down, 0) : height - max(down, 0), max(-across, 0) : width - max(across, 0)]
            there = np.s_[max(down, 0) : height + min(down, 0), max(across, 0) : width + min(across, 0)]
            met[here] |= met[there]
    return met
