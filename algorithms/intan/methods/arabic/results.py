"""What reading a page gives. Everything is listed in the order in which it is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Reader = Literal["templates", "morphology"]
Box = tuple[int, int, int, int]  # Left, top, width and height, in pixels of the straightened page.


@dataclass(frozen=True)
class Features:
    """What the morphological reader saw in a letter."""

    holes: int
    concavities: tuple[int, int, int, int]  # That open left, right, up and down.
    dots: int
    hamza: bool


@dataclass(frozen=True)
class Found:
    """A glyph that a reader found between two columns of a strip."""

    text: str
    left: int
    right: int
    starts_word: bool
    features: Features | None = None


@dataclass(frozen=True)
class Letter:
    text: str  # More than one character for a ligature.
    box: Box
    features: Features | None = None


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    letters: list[Letter]


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    words: list[Word]


@dataclass(frozen=True)
class Transcript:
    reader: Reader
    lines: list[Line]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def around(boxes: Iterable[Box]) -> Box:
    edges = [(left, top, left + width, top + height) for left, top, width, height in boxes]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)
